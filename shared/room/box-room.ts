import type { Vec3 } from '../math/vec3.js';
import { generateRoom } from './generate.js';
import { rectangle } from './outlines.js';
import type { Room } from './room.js';

/** An empty room with a floor, four walls and a ceiling, centred on the origin. */
export function boxRoom([width, height, depth]: Vec3): Room {
  const outline = [rectangle({ min: [-width / 2, -depth / 2], max: [width / 2, depth / 2] })];
  return generateRoom({ rooms: [{ id: 'room-1', outline, floorY: 0, ceilingY: height }], openings: [] });
}
