import { type Material, Matrix4, type Texture, Vector4 } from 'three';
import { MAX_EYE_VIEWS } from './eye-views.js';

const FRAGMENT_HEAD = /* glsl */ `
  varying vec3 roomPoint;
  uniform sampler2D eyeImage;
  uniform int eyeViewCount;
  uniform mat4 eyeClipFromWorld[${MAX_EYE_VIEWS}];
  uniform vec4 eyeTiles[${MAX_EYE_VIEWS}];

  vec4 seenFromEye() {
    for (int i = 0; i < eyeViewCount; i++) {
      vec4 clip = eyeClipFromWorld[i] * vec4(roomPoint, 1.0);
      if (max(abs(clip.x), abs(clip.y)) < 0.995 * clip.w) {
        return textureLod(eyeImage, eyeTiles[i].xy + eyeTiles[i].zw * (0.5 + 0.5 * clip.xy / clip.w), 0.0);
      }
    }
    return vec4(0.0);
  }
`;

/** The second pass: paints each point of the real room with what the eye should see in that direction. */
export class EyeOverlay {
  readonly uniforms = {
    eyeImage: { value: null as Texture | null },
    eyeViewCount: { value: 0 },
    eyeClipFromWorld: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Matrix4()) },
    /** Where each view is in the image: x, y, width and height, from 0 to 1. */
    eyeTiles: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Vector4()) },
  };

  /** Lays the eye's image, whose alpha is premultiplied, over a room material's own colour. */
  applyTo<M extends Material>(material: M): M {
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = `varying vec3 roomPoint;\n${shader.vertexShader.replace('#include <begin_vertex>', '$&\nroomPoint = position;')}`;
      shader.fragmentShader =
        FRAGMENT_HEAD +
        shader.fragmentShader.replace(
          '#include <opaque_fragment>',
          '$&\nvec4 seen = seenFromEye();\ngl_FragColor.rgb = seen.rgb + (1.0 - seen.a) * gl_FragColor.rgb;',
        );
    };
    return material;
  }
}
