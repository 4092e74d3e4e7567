import { Color, DoubleSide, type IUniform, ShaderMaterial, type Texture, type Vector2, type Vector3 } from 'three';
import { SILHOUETTES } from './silhouettes.js';

/** Shared by every procedural material. The page sets it before it draws. */
export const GAME_TIME: IUniform<number> = { value: 0 };

/** A string is a CSS colour. */
export type ShaderValue = number | string | Color | Vector2 | Vector3 | Texture;

const VERTEX = /* glsl */ `
  varying vec2 paintUv;
  varying vec3 point, normal_;
  void main() {
    mat4 worldFromLocal = modelMatrix;
    #ifdef USE_INSTANCING
      worldFromLocal *= instanceMatrix;
    #endif
    paintUv = uv;
    point = (worldFromLocal * vec4(position, 1.0)).xyz;
    normal_ = mat3(worldFromLocal) * normal;
    gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
  }
`;

// The hash is of whole numbers, so that every graphics card gives the same picture.
const LIBRARY = /* glsl */ `
  varying vec2 paintUv;
  varying vec3 point, normal_;
  uniform float time;

  float hash(vec2 cell) {
    uvec2 whole = uvec2(ivec2(floor(cell)));
    uint mixed = whole.x * 0x9e3779b9u + whole.y * 0x85ebca6bu + 0x51ed270bu;
    mixed = (mixed ^ (mixed >> 15u)) * 0xc2b2ae35u;
    return float((mixed ^ (mixed >> 13u)) & 0xffffu) / 65535.0;
  }

  float noise(vec2 at) {
    vec2 within = smoothstep(0.0, 1.0, fract(at));
    vec2 cell = floor(at) + 0.5;
    return mix(
      mix(hash(cell), hash(cell + vec2(1.0, 0.0)), within.x),
      mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), within.x),
      within.y
    );
  }

  float clouds(vec2 at) {
    return (4.0 * noise(at) + 2.0 * noise(2.1 * at + 17.0) + noise(4.3 * at + 41.0)) / 7.0;
  }
`;

const SILHOUETTE_AT = /* glsl */ `
  float silhouetteAt(vec3 place) {
    return texture2D(silhouettes_, (place.xz - silhouettesCorner_) / silhouettesSize_).r;
  }
`;

function typeOf(value: Exclude<ShaderValue, string>): string {
  if (typeof value === 'number') return 'float';
  if ('isTexture' in value) return 'sampler2D';
  return 'isVector2' in value ? 'vec2' : 'vec3';
}

/**
 * A material from the body of a GLSL function that returns a colour in linear light, as a `vec3`, or a `vec4` with
 * opacity. It can use `uv` (metres, on a real surface), `point` and `normal` (in the world), `time`, the functions
 * `hash`, `noise` and `clouds` (each from a `vec2` to 0…1), `silhouetteAt(point)` (1 under a player, and else 0), and each
 * of `values` by its name. Change one later through `material.uniforms.NAME.value`.
 *
 * `procedural('return mix(deep, foam, clouds(3.0 * uv + time));', { deep: 'navy', foam: 'aqua' })`
 */
export function procedural(body: string, values: Record<string, ShaderValue> = {}): ShaderMaterial {
  const hasSilhouettes = /\bsilhouetteAt\s*\(/.test(body);
  const silhouettes = hasSilhouettes && {
    silhouettes_: SILHOUETTES.texture,
    silhouettesCorner_: SILHOUETTES.corner,
    silhouettesSize_: SILHOUETTES.size,
  };
  const entries = Object.entries<ShaderValue>({ ...values, ...silhouettes }).map(
    ([name, value]) => [name, typeof value === 'string' ? new Color(value) : value] as const,
  );
  const hasOpacity = /return\s+vec4\b/.test(body);
  const fragmentShader = /* glsl */ `${LIBRARY}
    ${entries.map(([name, value]) => `uniform ${typeOf(value)} ${name};`).join('\n')}
    ${hasSilhouettes ? SILHOUETTE_AT : ''}
    ${hasOpacity ? 'vec4' : 'vec3'} paint(vec2 uv, vec3 normal) {
      ${body}
    }
    void main() {
      gl_FragColor = vec4(paint(paintUv, normalize(normal_))${hasOpacity ? '' : ', 1.0'});
      #include <colorspace_fragment>
    }`;
  const uniforms = { ...Object.fromEntries(entries.map(([name, value]) => [name, { value }])), time: GAME_TIME };
  return new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader,
    uniforms,
    transparent: hasOpacity,
    side: DoubleSide,
    forceSinglePass: true,
  });
}
