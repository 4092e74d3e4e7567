import { defineView, procedural } from 'roomlight/view';
import type game from './game.js';

/** Slices the world every 25 cm, and more boldly every metre. A line that two projectors disagree on shows double. */
const grid = procedural(
  `vec3 pixel = fwidth(point);
  vec3 crossing = step(abs(normal), vec3(0.8));
  vec3 fine = crossing * (1.0 - smoothstep(vec3(0.002), 0.002 + pixel, 0.25 * abs(fract(4.0 * point + 0.5) - 0.5)));
  vec3 bold = crossing * (1.0 - smoothstep(vec3(0.006), 0.006 + pixel, abs(fract(point + 0.5) - 0.5)));
  return mix(mix(ground, vec3(1.0), max(fine.x, max(fine.y, fine.z))), metre, max(bold.x, max(bold.y, bold.z)));`,
  { ground: '#1c2a4a', metre: '#ffc861' },
);

export default defineView<typeof game>({ surfaces: { all: grid } });
