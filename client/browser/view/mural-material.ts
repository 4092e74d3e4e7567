import { DoubleSide, Matrix3, ShaderMaterial, type Texture } from 'three';
import { MOST_MASK_CORNERS } from '../../../shared/shows/placement.js';

const VERTEX = /* glsl */ `
  attribute vec2 flatPlace;
  attribute vec3 boxPlace;
  varying vec2 place;
  varying vec3 inBox;
  void main() {
    place = flatPlace;
    inBox = boxPlace;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const FRAGMENT = /* glsl */ `
  varying vec2 place;
  varying vec3 inBox;
  uniform sampler2D picture;
  uniform mat3 pictureFromFlat;
  uniform vec2 mask[${MOST_MASK_CORNERS}];
  uniform int maskCorners;
  uniform float strength, feather;
  uniform bool isTiled, hidesInside;

  // In metres, and negative outside.
  float depthInMask() {
    float nearest = 1e9, side = -1.0;
    for (int i = 0; i < maskCorners; i++) {
      vec2 from = mask[i] - place, along = mask[i + 1 == maskCorners ? 0 : i + 1] - mask[i];
      nearest = min(nearest, length(from + along * clamp(-dot(from, along) / max(dot(along, along), 1e-9), 0.0, 1.0)));
      if ((from.y > 0.0) != (from.y + along.y > 0.0) && from.x - from.y * along.x / along.y > 0.0) side = -side;
    }
    return side * nearest;
  }

  void main() {
    vec2 uv = (pictureFromFlat * vec3(place, 1.0)).xy;
    vec2 across = dFdx(uv), down = dFdy(uv);
    float pixel = length(fwidth(place));
    gl_FragColor = textureGrad(picture, isTiled ? fract(uv) : uv, across, down);
    vec2 within = clamp(1.0 + min(uv, 1.0 - uv) / max(abs(across) + abs(down), 1e-9), 0.0, 1.0);
    float shown = isTiled ? 1.0 : within.x * within.y;
    if (maskCorners > 0) shown *= smoothstep(0.0, max(feather, pixel), (hidesInside ? -1.0 : 1.0) * depthInMask());
    gl_FragColor.a *= strength * shown * step(max(abs(inBox.x), max(abs(inBox.y), abs(inBox.z))), 1.0);
    #include <colorspace_fragment>
  }`;

/** Lays a picture on triangles of the real room that know their places in the unfolded plane. */
export class MuralMaterial extends ShaderMaterial {
  override uniforms = {
    picture: { value: null as Texture | null },
    pictureFromFlat: { value: new Matrix3() },
    mask: { value: new Float32Array(2 * MOST_MASK_CORNERS) },
    maskCorners: { value: 0 },
    strength: { value: 1 },
    feather: { value: 0 },
    isTiled: { value: false },
    hidesInside: { value: false },
  };

  constructor() {
    super({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      // Its triangles are the room's own, so it needs no more than this to win. More would show through convex corners.
      polygonOffset: true,
      polygonOffsetFactor: -0.25,
      polygonOffsetUnits: -4,
    });
  }
}
