import {
  DataTexture,
  FloatType,
  LinearFilter,
  Matrix4,
  RGBAFormat,
  ShaderMaterial,
  type Texture,
  Vector2,
  Vector4,
  type WebGLRenderer,
} from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import type { Lens } from '../../../shared/geometry/lens.js';
import type { RigProjector } from '../../../shared/rig/rig.js';
import { MAX_EYE_VIEWS } from './eye-views.js';
import { rigidToMatrix } from './lens-camera.js';
import type { LightMap } from './light-plan.js';

const VERTEX = /* glsl */ `
  varying vec2 place;
  void main() {
    place = vec2(uv.x, 1.0 - uv.y);
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  varying vec2 place;
  uniform sampler2D surfaceImage, eyeImage, blendMap;
  uniform vec4 lens, pinhole;
  uniform vec2 radial;
  uniform mat4 worldFromProjector;
  uniform int eyeViewCount;
  uniform mat4 eyeClipFromWorld[${MAX_EYE_VIEWS}];
  uniform vec4 eyeTiles[${MAX_EYE_VIEWS}];

  vec2 rayOf(vec2 place) {
    vec2 distorted = (place - lens.zw) / lens.xy;
    float factor = 1.0;
    for (int step = 0; step < 3; step++) {
      float r2 = dot(distorted, distorted) * factor * factor;
      factor -= (factor * (1.0 + r2 * (radial.x + r2 * radial.y)) - 1.0) / (1.0 + r2 * (3.0 * radial.x + 5.0 * r2 * radial.y));
    }
    return distorted * factor;
  }

  vec4 seenFromEye(vec3 point) {
    for (int i = 0; i < eyeViewCount; i++) {
      vec4 clip = eyeClipFromWorld[i] * vec4(point, 1.0);
      if (max(abs(clip.x), abs(clip.y)) < 0.995 * clip.w) {
        return textureLod(eyeImage, eyeTiles[i].xy + eyeTiles[i].zw * (0.5 + 0.5 * clip.xy / clip.w), 0.0);
      }
    }
    return vec4(0.0);
  }

  void main() {
    vec2 ray = rayOf(place);
    vec4 blend = texture(blendMap, place);
    vec2 source = ray * pinhole.xy + pinhole.zw;
    vec4 seen = seenFromEye((worldFromProjector * vec4(vec3(ray, 1.0) / max(blend.y, 1e-3), 1.0)).xyz);
    vec3 color = seen.rgb + (1.0 - seen.a) * texture(surfaceImage, vec2(source.x, 1.0 - source.y)).rgb;
    gl_FragColor = vec4(color * blend.x, 1.0);
    #include <colorspace_fragment>
  }
`;

/** fx, fy, cx and cy for an image that runs from 0 to 1, top down. */
export function unitIntrinsics({ width, height, fx, fy, cx, cy }: Lens): Vector4 {
  return new Vector4(fx / width, fy / height, (cx + 0.5) / width, (cy + 0.5) / height);
}

/** The last step to a projector's pixels: its lens distortion, the eye's image over the paint, and its share of the light. */
export class OutputPass {
  readonly eye = {
    eyeViewCount: { value: 0 },
    eyeClipFromWorld: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Matrix4()) },
    /** Where each view is in the image: x, y, width and height, from 0 to 1. */
    eyeTiles: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Vector4()) },
  };
  private readonly blendMap: Texture;
  private readonly quad: FullScreenQuad;

  constructor(projector: RigProjector, pinhole: Lens, images: { surfaces: Texture; eye: Texture }, map: LightMap) {
    const { lens, worldFromProjector } = projector;
    this.blendMap = Object.assign(new DataTexture(map.blend, map.width, map.height, RGBAFormat, FloatType), {
      minFilter: LinearFilter,
      magFilter: LinearFilter,
      needsUpdate: true,
    });
    const uniforms = {
      ...this.eye,
      surfaceImage: { value: images.surfaces },
      eyeImage: { value: images.eye },
      blendMap: { value: this.blendMap },
      lens: { value: unitIntrinsics(lens) },
      pinhole: { value: unitIntrinsics(pinhole) },
      radial: { value: new Vector2(lens.k1, lens.k2) },
      worldFromProjector: { value: rigidToMatrix(worldFromProjector) },
    };
    this.quad = new FullScreenQuad(
      new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, depthTest: false }),
    );
  }

  render(renderer: WebGLRenderer): void {
    this.quad.render(renderer);
  }

  dispose(): void {
    this.blendMap.dispose();
    this.quad.material.dispose();
  }
}
