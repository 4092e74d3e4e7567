// RoomPlan's walls are sheets with no thickness, and one sheet stands between two rooms.

import { boundsOf, clearance, type Outline, type Ring } from '../../../shared/geometry/polygon.js';
import { addScaled, scale, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import { areaOfPiece, piecesOf, union, without, withoutIdleCorners } from '../../../shared/room/outlines.js';
import { orientationOf, surfaceFrom } from '../../../shared/room/surface-frame.js';
import { pointOnWall, wallsOf } from '../../reconstruction/plan/walls.js';
import type { LabelledFlat } from './labelled-shapes.js';

type Segment = [Vec2, Vec2];

const SHEET_M = 0.0002;
const PARTITION_M = 0.1;
/** A shorter wall that juts into a room is the side of a niche, and only its front was seen. */
const MIN_PARTITION_M = 0.8;
const PROBE_M = 0.2;
const MIN_ROOM_M2 = 0.8;

const isUpright = ({ normal }: LabelledFlat): boolean => orientationOf(normal) === 'vertical';
const apart = (a: Vec2, b: Vec2): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Seen from above, each wall carried on to its corners. */
function segmentsOf(walls: LabelledFlat[]): Segment[] {
  return wallsOf(walls.map(({ normal, corners }) => surfaceFrom('wall', normal, [corners]))).map(
    (wall) => wall.span.map((u) => pointOnWall(wall, u)) as Segment,
  );
}

function thickened([from, to]: Segment, thickness: number): Ring {
  const [x, z] = [0, 1].map((axis) => ((to[axis] - from[axis]) * thickness) / 2 / (apart(from, to) || 1));
  return [
    [from[0] - x + z, from[1] - z - x],
    [to[0] + x + z, to[1] + z - x],
    [to[0] + x - z, to[1] + z + x],
    [from[0] - x - z, from[1] - z + x],
  ];
}

/** What the walls enclose, whichever way they face. Where they leave the room open, the nearest loose ends are joined. */
export function footprintOfWalls(walls: LabelledFlat[]): Ring[] {
  const segments = segmentsOf(walls.filter(isUpright));
  const loose = segments.flatMap((segment) =>
    segment
      .filter((end) => segments.every((other) => other === segment || -clearance([other], end) > SHEET_M / 4))
      .map((end) => ({ end, segment })),
  );
  const pairs = loose
    .flatMap((a, i) => loose.slice(i + 1).flatMap((b) => (a.segment === b.segment ? [] : [[a.end, b.end] as Segment])))
    .sort((a, b) => apart(...a) - apart(...b));
  const joined = new Set<Vec2>();
  const bridges = pairs.filter((pair) => !pair.some((end) => joined.has(end)) && joined.add(pair[0]).add(pair[1]));
  const sheets = union([...segments, ...bridges].map((segment) => [thickened(segment, SHEET_M)]));
  const solid = union(piecesOf(sheets).map(([outer]) => [outer]));
  return solid.map((ring) => withoutIdleCorners(ring, 10 * SHEET_M)).filter((ring) => ring.length >= 3);
}

/** Cuts a footprint into rooms along the walls inside it, and gives each wall, door and window a face for each room. */
export function roomsBetweenWalls(
  footprint: Ring[],
  walls: LabelledFlat[],
  openings: LabelledFlat[],
): { outlines: Outline[]; faces: LabelledFlat[] } {
  const floor = union(footprint.map((ring) => [ring]));
  const sidesOf = ({ corners, normal }: LabelledFlat): number[] => {
    const { min, max } = boundsOf([corners.map(([x, , z]) => [x, z])]);
    const middle: Vec3 = [(min[0] + max[0]) / 2, 0, (min[1] + max[1]) / 2];
    const sides = [1, -1].filter((side) => {
      const [x, , z] = addScaled(middle, normal, side * PROBE_M);
      return clearance(floor, [x, z]) > 0;
    });
    return apart(min, max) < MIN_PARTITION_M ? sides.slice(0, 1) : sides;
  };
  const upright = walls.filter(isUpright);
  const cuts = segmentsOf(upright).flatMap((segment, i) =>
    sidesOf(upright[i]).length === 2 ? [thickened(segment, PARTITION_M)] : [],
  );
  const outlines = piecesOf(without(floor, cuts))
    .filter((piece) => areaOfPiece(piece) >= MIN_ROOM_M2)
    .sort((a, b) => areaOfPiece(b) - areaOfPiece(a));
  const faces = [...walls, ...openings].flatMap((flat) => {
    const sides = isUpright(flat) ? sidesOf(flat) : [];
    const offset = sides.length === 2 ? PARTITION_M / 2 : 0;
    return (sides.length > 0 ? sides : [1]).map((side) => ({
      ...flat,
      normal: scale(flat.normal, side),
      corners: flat.corners.map((corner) => addScaled(corner, flat.normal, side * offset)),
    }));
  });
  return { outlines, faces };
}
