import { expect, test } from 'vitest';
import { markOutline, OUTLINE_BYTES } from '../../../shared/game/outline.js';
import { procedural } from './procedural.js';
import { SILHOUETTES } from './silhouettes.js';

const bounds = { min: [-3, 0, -2], max: [5, 3, 2] };
function greyAt(x, z) {
  const { texture, corner, size } = SILHOUETTES;
  const { data, width, height } = texture.image;
  const [column, row] = [((x - corner.x) / size.x) * width, ((z - corner.y) / size.y) * height].map(Math.floor);
  return data[4 * (row * width + column)];
}

test('a silhouette shows an outstretched arm, a bot is a disc, and both go when they leave', () => {
  const [position, outline] = [[2, 0, -1], new Uint8Array(OUTLINE_BYTES)];
  for (let x = 2; x < 2.7; x += 0.02) markOutline(outline, position, x, -1);
  const players = [
    { id: 1, head: [2, 1.6, -1], position, outline },
    { id: 2, head: [-1, 1.6, 1] },
  ];
  SILHOUETTES.follow(players, bounds);
  expect([greyAt(2.6, -0.97), greyAt(-1.1, 1.1)]).toEqual([255, 255]);
  expect([greyAt(1.7, -1), greyAt(2.6, -0.7), greyAt(-1.4, 1)]).toEqual([0, 0, 0]);
  SILHOUETTES.follow([], bounds);
  expect(greyAt(2.6, -0.97)).toBe(0);
});

test('a shader gets the silhouettes only if it calls for them', () => {
  const texturesOf = ({ uniforms }) => Object.values(uniforms).filter(({ value }) => value === SILHOUETTES.texture);
  expect(texturesOf(procedural('return vec3(silhouetteAt(point));'))).toHaveLength(1);
  expect(texturesOf(procedural('return vec3(silhouetteAt);', { silhouetteAt: 1 }))).toHaveLength(0);
});
