import { InputError } from '../errors.js';
import type { Outline, Ring } from '../geometry/polygon.js';
import { radians } from '../math/scalar.js';
import { addScaled, type Vec2, type Vec3 } from '../math/vec3.js';
import { boxRoom } from './box-room.js';
import { type Block, generateRoom } from './generate.js';
import { rectangle } from './outlines.js';
import type { Opening, Room, SurfaceLabel } from './room.js';
import { levelAxesOf } from './tags.js';

const OAK: Vec3 = [186, 156, 120];
const PAINT: Vec3 = [230, 230, 226];
const LINEN: Vec3 = [200, 204, 212];
const BLUE: Vec3 = [148, 172, 196];

/** A box by the middle of its underside. */
function block([x, y, z]: Vec3, size: Vec3, color: Vec3, top: SurfaceLabel = 'other'): Block {
  return { centre: [x, y + size[1] / 2, z], size, yaw: 0, top, color };
}

/** Puts a piece, built around the origin with its front towards +Z, at (x, z). */
function at(x: number, z: number, turnDegrees: number, piece: Block[]): Block[] {
  return piece.map((part) => {
    const turned = { ...part, yaw: radians(turnDegrees) };
    const [right, front] = levelAxesOf(turned);
    return {
      ...turned,
      centre: addScaled(addScaled([x, part.centre[1], z], right, part.centre[0]), front, part.centre[2]),
    };
  });
}

function table(width: number, height: number, depth: number): Block[] {
  const legs = rectangle({ min: [-1, -1], max: [1, 1] }).map(([x, z]) =>
    block([x * (width / 2 - 0.06), 0, z * (depth / 2 - 0.06)], [0.05, height - 0.04, 0.05], OAK),
  );
  return [block([0, height - 0.04, 0], [width, 0.04, depth], OAK, 'table'), ...legs];
}

function sofa(width: number, cloth: Vec3): Block[] {
  return [
    block([0, 0, 0.1], [width - 0.32, 0.44, 0.66], cloth, 'seat'),
    block([0, 0, -0.33], [width - 0.32, 0.84, 0.2], cloth),
    ...[-1, 1].map((side) => block([(side * (width - 0.16)) / 2, 0, 0], [0.16, 0.6, 0.86], cloth)),
  ];
}

const cabinet = (...size: Vec3): Block[] => [block([0, 0, 0], size, PAINT, size[1] < 1.2 ? 'table' : 'other')];
const bench = (width: number): Block[] => [block([0, 0, 0], [width, 0.45, 0.4], OAK, 'seat')];

function opening(kind: Opening['kind'], [x, z]: Vec2, [inX, inZ]: Vec2, width: number): Opening {
  const [sill, height] = kind === 'door' ? [0, 2] : [0.95, 1.15];
  return { kind, centre: [x, sill + height / 2, z], normal: [inX, 0, inZ], width, height, source: 'label' };
}

const around = (x: number, z: number, width: number, depth: number): Ring =>
  rectangle({ min: [x - width / 2, z - depth / 2], max: [x + width / 2, z + depth / 2] });

function furnished(outline: Outline, ceilingY: number, openings: Opening[], furniture: Block[][]): Room {
  return generateRoom({ rooms: [{ id: 'room-1', outline, floorY: 0, ceilingY }], openings }, furniture.flat());
}

const L_SHAPE: Ring = [
  [-3, -2.5],
  [3, -2.5],
  [3, 0.3],
  [0.2, 0.3],
  [0.2, 3],
  [-2.2, 3],
  [-3, 2.2],
];

const SAMPLES: Record<string, () => Room> = {
  'living-room': () =>
    furnished(
      [around(0, 0, 5.5, 3.7)],
      2.6,
      [opening('door', [1.6, 1.85], [0, -1], 0.9), opening('window', [0.4, -1.85], [0, 1], 1.4)],
      [
        at(-2.3, 0.25, 90, sofa(1.9, LINEN)),
        at(-1.1, 0.25, 90, table(1, 0.42, 0.55)),
        at(2.52, 0.3, -90, cabinet(1.5, 0.62, 0.42)),
        at(-1.55, -1.69, 0, cabinet(0.8, 1.55, 0.3)),
        at(1.95, -1.15, -35, sofa(0.86, BLUE)),
      ],
    ),
  'l-shape': () =>
    furnished(
      [L_SHAPE],
      2.6,
      [
        opening('door', [3, -0.5], [-1, 0], 0.9),
        opening('door', [-0.6, 3], [0, -1], 0.8),
        opening('window', [1.3, -2.5], [0, 1], 1.6),
        opening('window', [-3, 1], [1, 0], 1.2),
      ],
      [
        at(-1.6, -2.05, 0, sofa(2, BLUE)),
        at(-1.6, -0.9, 0, table(1, 0.42, 0.55)),
        at(1.3, -2.08, 0, table(1.5, 0.74, 0.8)),
        at(-0.02, 1.3, -90, cabinet(1.2, 0.85, 0.4)),
      ],
    ),
  'tiny-bedroom': () =>
    furnished(
      [around(0, 0, 2.6, 2.4)],
      2.4,
      [opening('door', [0.3, 1.2], [0, -1], 0.75), opening('window', [0.3, -1.2], [0, 1], 0.9)],
      [
        [block([-0.84, 0, -0.19], [0.9, 0.5, 2], LINEN, 'seat')],
        at(0.78, -0.93, 0, table(1, 0.74, 0.5)),
        at(1.06, 0.1, -90, cabinet(0.6, 1.8, 0.45)),
      ],
    ),
  'pillared-hall': () =>
    furnished(
      [around(0, 0, 12, 8), ...[-2.4, 2.4].flatMap((x) => [-1.6, 1.6].map((z) => around(x, z, 0.5, 0.5)))],
      3.6,
      [
        opening('door', [-6, 0], [1, 0], 1.8),
        opening('door', [4.5, 4], [0, -1], 0.9),
        ...[-3.6, 0, 3.6].map((x) => opening('window', [x, -4], [0, 1], 1.8)),
      ],
      [
        at(5, 0, 90, table(2.4, 0.74, 0.9)),
        at(-3, 3.78, 180, bench(2)),
        at(0.5, 3.78, 180, bench(2)),
        at(-5.75, -2.8, 90, cabinet(1.4, 0.9, 0.45)),
      ],
    ),
  'bare-box': () => boxRoom([4.5, 2.6, 3.6]),
};

export const SAMPLE_ROOM_NAMES = Object.keys(SAMPLES);

/** A generated room, for designing and testing without hardware. */
export function sampleRoom(name: string): Room {
  if (!Object.hasOwn(SAMPLES, name))
    throw new InputError(`There is no sample room "${name}". Choose from: ${SAMPLE_ROOM_NAMES.join(', ')}.`);
  return SAMPLES[name]();
}
