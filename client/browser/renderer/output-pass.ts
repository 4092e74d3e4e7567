import { ShaderMaterial, type Texture, Vector2, Vector4 } from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import type { Lens } from '../../../shared/geometry/lens.js';

const VERTEX = /* glsl */ `
  varying vec2 place;
  void main() {
    place = vec2(uv.x, 1.0 - uv.y);
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  varying vec2 place;
  uniform sampler2D pinholeImage, blendMask;
  uniform vec4 lens, pinhole;
  uniform vec2 radial;

  void main() {
    vec2 distorted = (place - lens.zw) / lens.xy;
    float factor = 1.0;
    for (int step = 0; step < 3; step++) {
      float r2 = dot(distorted, distorted) * factor * factor;
      factor -= (factor * (1.0 + r2 * (radial.x + r2 * radial.y)) - 1.0) / (1.0 + r2 * (3.0 * radial.x + 5.0 * r2 * radial.y));
    }
    vec2 source = distorted * factor * pinhole.xy + pinhole.zw;
    gl_FragColor = vec4(texture(pinholeImage, vec2(source.x, 1.0 - source.y)).rgb * texture(blendMask, place).r, 1.0);
    #include <colorspace_fragment>
  }
`;

/** fx, fy, cx and cy for an image that runs from 0 to 1, top down. */
export function unitIntrinsics({ width, height, fx, fy, cx, cy }: Lens): Vector4 {
  return new Vector4(fx / width, fy / height, (cx + 0.5) / width, (cy + 0.5) / height);
}

/** The last step to a projector's pixels: its lens distortion, then its share of each overlap in linear light. */
export function outputPass(lens: Lens, pinhole: Lens, pinholeImage: Texture, blendMask: Texture): FullScreenQuad {
  const uniforms = {
    pinholeImage: { value: pinholeImage },
    blendMask: { value: blendMask },
    lens: { value: unitIntrinsics(lens) },
    pinhole: { value: unitIntrinsics(pinhole) },
    radial: { value: new Vector2(lens.k1, lens.k2) },
  };
  return new FullScreenQuad(
    new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, depthTest: false }),
  );
}
