import { boxAround } from '../geometry/mesh.js';
import { clamp } from '../math/scalar.js';
import type { Vec3 } from '../math/vec3.js';
import { metres } from '../words.js';
import type { Room, Tag } from './room.js';
import { distanceToBox } from './tags.js';

/** A scan often ends short of what is tagged, such as a window or a loudspeaker. */
const BEYOND_SCAN_M = 1;

/** A test that says what is wrong with a tag that lies outside the room, and gives null for any other. */
export function strayTagTest({ mesh }: Pick<Room, 'mesh'>): (tag: Tag) => string | null {
  const { min, max } = boxAround(mesh.positions);
  return (tag) => {
    const gapM = distanceToBox(tag, tag.centre.map((at, axis) => clamp(at, min[axis], max[axis])) as Vec3);
    return gapM > BEYOND_SCAN_M ? `The tag "${tag.name}" is ${metres(gapM)} outside the room.` : null;
  };
}

export const strayTagsOf = (room: Room): string[] => room.tags.map(strayTagTest(room)).filter((each) => each !== null);
