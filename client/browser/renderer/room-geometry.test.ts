import { expect, test } from 'vitest';
import { boxRoom } from '../../../shared/room/box-room.js';
import { generateRoom } from '../../../shared/room/generate.js';
import { surfaceGeometries } from './room-geometry.js';

test.each([0, -1.4, 10])('a wall’s texture starts at a floor that is %d m high', (floorY) => {
  const [space] = boxRoom([4, 2.5, 3]).plan.rooms;
  const room = generateRoom({ rooms: [{ ...space, floorY, ceilingY: floorY + 2.5 }], openings: [] });
  const walls = surfaceGeometries(room).filter((_, i) => room.surfaces[i]?.label === 'wall');
  expect(walls).toHaveLength(4);
  for (const wall of walls) {
    const heights = wall.getAttribute('uv').array.filter((_, i) => i % 2 === 1);
    expect(Math.min(...heights)).toBeCloseTo(0);
    expect(Math.max(...heights)).toBeCloseTo(2.5);
  }
});
