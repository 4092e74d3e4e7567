// Each theme's paint, by the label of the surface.
import { procedural } from 'roomlight/view';
import { type ShaderMaterial, type Texture, Vector2, Vector3 } from 'three';
import { corals, craters, fish, forest, lilyPads, pines } from './backdrops.js';
import { cells } from './brushes.js';
import type { Theme } from './rules.js';

/** A new theme spreads from `origin` behind a bright rim. `reach.x` is how far it has come. Both change in each frame. */
export const sweep = { origin: new Vector3(), reach: new Vector2() };

/** Lifts dark colours, and keeps their hue, so that they show in a room with some daylight. */
const DAYLIGHT_LIFT = 0.625;

/** `glsl` sets `color`. `scenery` is where a backdrop is at this point of a wall. */
const look = (glsl: string, maps: Record<string, Texture> = {}): ShaderMaterial =>
  procedural(
    `vec3 color;
     vec2 scenery = uv / vec2(6.0, 3.0);
     ${glsl}
     float behind = reach.x - distance(point, origin);
     return behind < 0.0 ? vec3(0.0) : color * pow(max(max(color.r, color.g), max(color.b, 1e-4)), ${DAYLIGHT_LIFT - 1}) + 0.7 * exp(-6.0 * behind);`,
    { cells, ...maps, ...sweep },
  );

const over = (picture: string): string => `{ vec4 top = ${picture}; color = mix(color, top.rgb, top.a); }`;

const RIPPLES = `
  vec2 wavy = uv + 0.05 * sin(5.0 * uv.yx + time);
  float net = min(texture2D(cells, 0.4 * wavy + 0.015 * time).r, 0.06 + texture2D(cells, 0.53 * wavy.yx - 0.02 * time).r);
  float caustic = pow(1.0 - min(1.0, 3.0 * net), 3.0);`;
const SHAFTS = `
  float slant = uv.x + 0.35 * uv.y;
  float shaft = (0.5 + 0.5 * sin(4.0 * slant + 0.4 * time)) * (0.5 + 0.5 * sin(6.7 * slant - 0.3 * time)) * smoothstep(0.0, 2.0, uv.y);`;

const moss = (dark: string, light: string): ShaderMaterial =>
  look(`vec3 cell = texture2D(cells, 2.2 * uv).rgb;
        color = mix(${dark}, ${light}, 0.5 * texture2D(cells, 0.5 * uv).b + 0.5 * cell.g) * (0.6 + cell.r);`);

const crust = (scale: number, gap: number): ShaderMaterial =>
  look(`vec3 cell = texture2D(cells, ${scale} * (uv + 0.015 * sin(17.0 * uv.yx))).rgb;
        float swell = texture2D(cells, 0.17 * uv + 0.02 * time).b;
        float heat = 1.0 - min(1.0, cell.r / (${gap} * (0.3 + 1.4 * swell)));
        color = vec3(0.05, 0.022, 0.025) * (0.4 + cell.g + cell.r) + vec3(1.0, 0.09, 0.0) * heat * heat + vec3(0.0, 0.55, 0.05) * pow(heat, 6.0);`);

const snow = (shade: string, light: string): ShaderMaterial =>
  look(`float glint = hash(45.0 * uv);
        color = mix(${shade}, ${light}, texture2D(cells, vec2(0.2, 0.35) * uv).b);
        color += step(0.988, glint) * max(0.0, sin(2.0 * time + 4000.0 * glint)) * smoothstep(0.5, 0.2, length(fract(45.0 * uv) - 0.5));`);

export const LOOKS: Record<Theme, Record<'floor' | 'wall' | 'table' | 'other', ShaderMaterial>> = {
  rainforest: {
    floor: look(
      `${RIPPLES}
       color = mix(vec3(0.005, 0.07, 0.1), vec3(0.015, 0.2, 0.22), texture2D(cells, 0.15 * uv).b) + caustic * vec3(0.03, 0.11, 0.11);
       ${over('texture2D(lilyPads, (uv + 0.015 * sin(time + uv.yx)) / 2.4)')}`,
      { lilyPads },
    ),
    wall: look(
      `${SHAFTS}
       color = mix(vec3(0.03, 0.25, 0.24), vec3(0.2, 0.55, 0.42), smoothstep(0.3, 1.7, uv.y));
       ${over('texture2D(forest, scenery + vec2(0.0012 * sin(1.3 * time + 3.0 * uv.y + uv.x), 0.0))')}
       color += shaft * vec3(0.12, 0.15, 0.05);`,
      { forest },
    ),
    table: look(`float grain = sin(55.0 * uv.y + 14.0 * texture2D(cells, vec2(0.15, 0.4) * uv).b);
                 color = mix(vec3(0.2, 0.085, 0.03), vec3(0.38, 0.19, 0.07), 0.5 + 0.5 * grain);`),
    other: moss('vec3(0.015, 0.1, 0.02)', 'vec3(0.16, 0.42, 0.04)'),
  },
  volcano: {
    floor: crust(0.3, 0.5),
    wall: look(
      `float smoke = texture2D(cells, vec2(0.12, 0.3) * uv - vec2(0.006, 0.02) * time).b;
       color = mix(vec3(0.95, 0.22, 0.015), vec3(0.09, 0.008, 0.03), smoothstep(0.2, 2.1, uv.y + 0.9 * smoke - 0.3));
       ${over('texture2D(craters, scenery) * vec4(vec3(0.9 + 0.2 * sin(9.0 * uv.y + 3.0 * time)), 1.0)')}
       color += vec3(0.5, 0.06, 0.0) * exp(-7.0 * max(0.0, uv.y));`,
      { craters },
    ),
    table: look(`vec3 cell = texture2D(cells, 0.9 * uv).rgb;
                 color = mix(vec3(0.07, 0.02, 0.12), vec3(0.3, 0.1, 0.36), cell.g) + vec3(0.6, 0.2, 0.1) * smoothstep(0.06, 0.0, cell.r);`),
    other: crust(0.8, 0.22),
  },
  reef: {
    floor: look(`${RIPPLES}
                 float dune = sin(26.0 * uv.x + 9.0 * texture2D(cells, 0.25 * uv).b);
                 color = vec3(0.24, 0.36, 0.3) * (0.9 + 0.1 * dune) + caustic * vec3(0.4, 0.5, 0.5);`),
    wall: look(
      `${SHAFTS}
       color = mix(vec3(0.0, 0.07, 0.3), vec3(0.02, 0.48, 0.75), smoothstep(0.2, 2.4, uv.y)) + shaft * vec3(0.12, 0.25, 0.22);
       ${over('texture2D(fish, scenery - vec2(0.025 * time, 0.006 * sin(3.0 * uv.x)))')}
       ${over('texture2D(corals, scenery + vec2(0.006 * max(0.0, uv.y - 0.3) * sin(1.4 * time + 4.0 * uv.y + uv.x), 0.0))')}`,
      { corals, fish },
    ),
    table: look(`${RIPPLES}
                 color = vec3(0.5, 0.3, 0.08) * (0.8 + 0.2 * sin(45.0 * uv.y)) + 0.4 * caustic;`),
    other: moss('vec3(0.2, 0.05, 0.35)', 'vec3(0.85, 0.2, 0.3)'),
  },
  winter: {
    floor: snow('vec3(0.24, 0.36, 0.7)', 'vec3(0.55, 0.68, 0.92)'),
    wall: look(
      `float above = uv.y - 1.4 - 0.16 * sin(1.3 * uv.x + 0.35 * time) - 0.07 * sin(3.1 * uv.x - 0.5 * time);
       float curtain = 0.35 + texture2D(cells, vec2(0.9 * uv.x + 0.03 * time, 0.02 * time)).b;
       float star = hash(28.0 * uv);
       color = mix(vec3(0.03, 0.08, 0.3), vec3(0.006, 0.01, 0.07), smoothstep(0.8, 2.0, uv.y));
       color += step(0.975, star) * smoothstep(0.4, 0.1, length(fract(28.0 * uv) - 0.5)) * (0.7 + 0.3 * sin(2.0 * time + 900.0 * star));
       color += mix(vec3(0.03, 0.8, 0.3), vec3(0.5, 0.08, 0.8), smoothstep(0.1, 0.7, above)) * curtain * smoothstep(-0.08, 0.04, above) * exp(-2.8 * max(0.0, above));
       ${over('texture2D(pines, scenery)')}`,
      { pines },
    ),
    table: snow('vec3(0.55, 0.68, 0.92)', 'vec3(0.9, 0.95, 1.0)'),
    other: look(`vec3 cell = texture2D(cells, 0.8 * uv).rgb;
                 color = mix(vec3(0.08, 0.3, 0.6), vec3(0.3, 0.65, 0.85), cell.g) + 0.45 * smoothstep(0.07, 0.0, cell.r);`),
  },
};
