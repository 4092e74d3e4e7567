import { CURVE_SIGNALS } from '../../../shared/light/signal-curve.js';
import { GAMUT_KNEE } from '../../../shared/light/white-level.js';
import { MAX_EYE_VIEWS } from './eye-views.js';

export const MAX_HEADS = 12;
/** Over this distance beyond a head's radius, the light comes back. */
const HEAD_FADE_M = 0.06;

/** For a mesh over the picture, whose vertices know their ray through the lens. */
export const OUTPUT_VERTEX = /* glsl */ `
  attribute vec2 vertexRay;
  varying vec2 place, ray;
  void main() {
    place = vec2(uv.x, 1.0 - uv.y);
    ray = vertexRay;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }
`;

const unrolled = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const SEGMENTS = CURVE_SIGNALS.length - 1;

/** Steps that a rig or a frame does not need are left out by defines. */
export const OUTPUT_FRAGMENT = /* glsl */ `
  varying vec2 place, ray;
  uniform sampler2D surfaceImage, eyeImage, blendMap, compensationMap;
  uniform vec4 pinhole;
  uniform float level, frontReach;
  uniform int headCount;
  uniform mat4 cubeFromProjector;
  uniform vec4 faceMappings[${MAX_EYE_VIEWS}], faceTiles[${MAX_EYE_VIEWS}];
  uniform vec4 heads[${MAX_HEADS}];
  uniform vec3 curveLogLights[${SEGMENTS}], curveSlopes[${SEGMENTS}];

  // The point is homogeneous, in the projector's frame. The result's alpha is premultiplied.
  vec4 seenFromEye(vec4 point) {
    vec3 way = (cubeFromProjector * point).xyz;
    vec3 size = abs(way);
    bool isZ = size.z * frontReach >= max(size.x, size.y);
    bool isX = size.x >= size.y;
    int face = isZ ? (way.z < 0.0 ? 0 : 5) : isX ? (way.x < 0.0 ? 1 : 2) : (way.y > 0.0 ? 3 : 4);
    vec3 onFace = isZ ? way : isX ? way.zyx : way.xzy;
    vec4 mapping = faceMappings[face];
    vec4 tile = faceTiles[face];
    vec2 source = mapping.xy * onFace.xy / max(abs(onFace.z), 1e-9) + mapping.zw;
    vec2 inside = step(tile.xy, source) * step(source, tile.zw);
    return inside.x * inside.y * textureLod(eyeImage, source, 0.0);
  }

  float outsideHeads() {
    float open = 1.0;
    for (int i = 0; i < headCount; i++) {
      vec3 along = normalize(vec3(ray, 1.0));
      float miss = distance(heads[i].xyz, along * max(0.0, dot(heads[i].xyz, along)));
      open *= smoothstep(heads[i].w, heads[i].w + ${HEAD_FADE_M}, miss);
    }
    return open;
  }

  vec3 eased(vec3 drive) {
    vec3 over = max(drive - ${GAMUT_KNEE}, 0.0);
    return drive - over * over / (over + ${1 - GAMUT_KNEE});
  }

  // Easing each channel keeps brightness and loses hue, and easing them together does the opposite.
  vec3 intoGamut(vec3 drive) {
    vec3 each = eased(drive);
    float strongest = max(max(drive.r, drive.g), max(drive.b, 1e-6));
    return 0.5 * (each + drive * max(max(each.r, each.g), each.b) / strongest);
  }

  vec3 signalFor(vec3 light) {
    vec3 logLight = log2(max(light, 1e-12));
    vec3 logSignal = ${Math.log2(CURVE_SIGNALS[0]).toFixed(6)} + curveSlopes[0] * (logLight - curveLogLights[0]);
    ${unrolled(SEGMENTS - 1, (i) => `logSignal += (curveSlopes[${i + 1}] - curveSlopes[${i}]) * max(logLight - curveLogLights[${i + 1}], 0.0);`)}
    return exp2(logSignal);
  }

  void main() {
    vec2 blend = textureLod(blendMap, place, 0.0).xy;
    vec2 source = ray * pinhole.xy + pinhole.zw;
    vec4 seen = seenFromEye(vec4(ray, 1.0, blend.y));
    vec3 color = seen.rgb + (1.0 - seen.a) * textureLod(surfaceImage, vec2(source.x, 1.0 - source.y), 0.0).rgb;
    vec3 drive = level * min(color, 1.0);
    #ifdef COMPENSATED
      vec4 compensation = textureLod(compensationMap, place, 0.0);
      drive = intoGamut(max(drive * compensation.rgb - compensation.a, 0.0));
    #endif
    gl_FragColor = vec4(drive * blend.x, 1.0);
    #ifdef MASKS_FACES
      gl_FragColor.rgb *= outsideHeads();
    #endif
    #ifdef MEASURED_CURVE
      gl_FragColor.rgb = signalFor(gl_FragColor.rgb);
      #ifdef TO_SRGB_TARGET
        gl_FragColor = sRGBTransferEOTF(gl_FragColor);
      #endif
    #else
      #include <colorspace_fragment>
    #endif
  }
`;
