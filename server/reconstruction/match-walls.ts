import { heightAbove } from '../../shared/geometry/plane.js';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { IDENTITY, type Rigid, transform } from '../../shared/math/rigid.js';
import { fromRotationVector, rotate } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import { add, cross, dot, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { Room } from '../../shared/room/room.js';

export interface SeenPlane {
  normal: Vec3;
  centre: Vec3;
  areaM2: number;
}

/** Further than this, a wall could be taken for the next one. */
const SEARCH = { angle: radians(30), gapM: 0.25 };
const USUAL_SHIFT_M = 0.05;
const SAME_WALL = { angle: radians(2), gapM: 0.04 };
/** Less than this is noise, and a room whose units stayed put must not creep. */
const WORTH_MOVING = { angle: radians(0.4), shiftM: 0.02 };
/** In square metres of wall: how firmly a direction that no wall faces stays as it is. */
const INERTIA_M2 = 0.05;

/** The turn about an upright axis through `pivot`, and the shift along the floor, that lay planes on a room's upright faces. */
export function matchWalls(planes: SeenPlane[], pivot: Vec3, { surfaces }: Room): Rigid {
  const walls = surfaces.filter(({ orientation }) => orientation === 'vertical');
  const moveBy = (angle: number, shift: Vec3 = [0, 0, 0]): Rigid => {
    const rotation = fromRotationVector([0, angle, 0]);
    return { rotation, translation: add(shift, subtract(pivot, rotate(rotation, pivot))) };
  };
  const pairs = planes.flatMap((plane) =>
    walls
      .filter((wall) => dot(wall.normal, plane.normal) > Math.cos(SEARCH.angle))
      .map((wall) => {
        const angle = Math.atan2(cross(plane.normal, wall.normal)[1], dot(plane.normal, wall.normal));
        const gap = -heightAbove(wall, transform(moveBy(angle), plane.centre));
        // A knock turns a sensor far more often than it carries it off.
        const weight = Math.min(plane.areaM2, wall.areaM2) / (1 + (gap / USUAL_SHIFT_M) ** 2);
        return { normal: wall.normal, angle, gap, weight };
      })
      .filter(({ gap }) => Math.abs(gap) < SEARCH.gapM),
  );
  type Pair = (typeof pairs)[number];
  const weightOf = (some: Pair[]): number => sum(some.map(({ weight }) => weight));
  const commonest = (among: Pair[], areAlike: (a: Pair, b: Pair) => boolean): Pair[] =>
    maxBy(
      among.map((a) => among.filter((b) => areAlike(a, b))),
      weightOf,
    ) ?? [];
  const turned = commonest(pairs, (a, b) => Math.abs(a.angle - b.angle) < SAME_WALL.angle);
  // The front of a cupboard is parallel to its wall, so only the commonest gap in each direction counts.
  const agreeing = turned.filter((pair) =>
    commonest(
      turned.filter(({ normal }) => dot(normal, pair.normal) > Math.cos(SEARCH.angle)),
      (a, b) => Math.abs(a.gap - b.gap) < SAME_WALL.gapM,
    ).includes(pair),
  );
  if (agreeing.length === 0) return IDENTITY;

  const angle = sum(agreeing.map((pair) => pair.weight * pair.angle)) / weightOf(agreeing);
  const equations = new NormalEquations(2);
  for (const axis of [0, 1]) equations.addPrior(axis, 0, INERTIA_M2);
  for (const { normal, gap, weight } of agreeing) equations.add([normal[0], normal[2]], -gap, weight);
  const [x, z] = equations.solve() ?? [0, 0];
  const hasMoved = Math.abs(angle) > WORTH_MOVING.angle || Math.hypot(x, z) > WORTH_MOVING.shiftM;
  return hasMoved ? moveBy(angle, [x, 0, z]) : IDENTITY;
}
