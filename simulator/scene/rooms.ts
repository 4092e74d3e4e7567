import { InputError } from '../../shared/errors.js';
import { DEGREE } from '../vectors.js';
import {
  bed,
  bookcase,
  box,
  cabinet,
  cylinder,
  floorLamp,
  luggage,
  MATERIALS,
  oddments,
  placed,
  plant,
  shell,
  sofa,
  table,
  television,
} from './furniture.js';
import type { Mount, RoomLayout, Solid } from './solids.js';

const QUARTER_TURN = Math.PI / 2;

/** Six ceiling mounts, each overlapping an earlier one: the far wall, the left, the right, then the near half of the room. */
function ceilingMounts(width: number, depth: number, height: number): Mount[] {
  const mount = (x: number, z: number, yaw: number, pitch: number): Mount => ({
    position: [(x * width) / 2, height - 0.16, (z * depth) / 2],
    yaw: yaw * DEGREE,
    pitch: pitch * DEGREE,
  });
  return [
    mount(0, 0.82, 0, 8),
    mount(0.24, 0.42, 68, 12),
    mount(-0.24, 0.42, -68, 12),
    mount(0, -0.72, 180, 22),
    mount(0.2, -0.4, 118, 12),
    mount(-0.2, -0.4, -118, 12),
  ];
}

export function rectangularRoom(
  name: string,
  width: number,
  depth: number,
  height: number,
  furniture: Solid[],
): RoomLayout {
  const [x, z] = [width / 2, depth / 2];
  const footprint: RoomLayout['footprint'] = [
    [-x, -z],
    [x, -z],
    [x, z],
    [-x, z],
  ];
  return {
    name,
    footprint,
    height,
    solids: [...shell(footprint, height), ...furniture],
    mounts: ceilingMounts(width, depth, height),
  };
}

const ROOMS: Record<string, () => RoomLayout> = {
  // The size of the room in the RoomAlive paper.
  'living-room': () =>
    rectangularRoom('living-room', 5.5, 3.7, 2.6, [
      box([-0.1, 0, 0.1], [2.6, 0.006, 1.8], MATERIALS.rug, 'floor'),
      ...placed(sofa(1.9, MATERIALS.linen), -2.3, 0.25, QUARTER_TURN),
      ...placed(table(1, 0.42, 0.55), -1.2, 0.25, QUARTER_TURN),
      ...placed([...cabinet(1.5, 0.62, 0.42), ...television(0.62)], 2.52, 0.55, -QUARTER_TURN),
      ...placed(bookcase(0.8, 1.55), -1.55, -1.69),
      ...placed(sofa(0.86, MATERIALS.blueCloth), 1.95, -1.15, -35 * DEGREE),
      ...placed([cylinder([0, 0, 0], 0.46, 0.38, MATERIALS.ochreCloth, 'seat')], 0.85, -1.3),
      ...placed(plant(), -2.42, -1.5),
      ...placed(floorLamp(), -2.48, 1.52),
      ...placed(oddments(0.62), 2.52, 1.12),
      ...placed(oddments(1.55), -1.4, -1.69),
      ...placed(luggage(), -0.88, -1.62, 0.25),
    ]),
  bedroom: () =>
    rectangularRoom('bedroom', 4, 3.4, 2.5, [
      ...placed(bed(1.4), -0.6, -0.69),
      ...placed(cabinet(0.45, 0.6, 0.4), 0.45, -1.48),
      ...placed(table(1.2, 0.74, 0.6, MATERIALS.oak), 1.68, -0.3, -QUARTER_TURN),
      ...placed(cabinet(1, 1.9, 0.55), -1.71, 1.1, QUARTER_TURN),
      ...placed(plant(), 1.65, -1.38),
      ...placed(oddments(0.74), 1.78, -0.68),
      ...placed(luggage(), 1, -1.48, -0.2),
    ]),
  'bare-box': () => rectangularRoom('bare-box', 4.5, 3.6, 2.6, []),
};

export const ROOM_NAMES = Object.keys(ROOMS);

export function roomNamed(name: string): RoomLayout {
  if (!Object.hasOwn(ROOMS, name))
    throw new InputError(`There is no simulated room "${name}". Choose from: ${ROOM_NAMES.join(', ')}.`);
  return ROOMS[name]();
}
