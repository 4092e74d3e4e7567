import { maxBy } from '../../../shared/math/statistics.js';
import { apartOnFloor, distance, dot, normalize, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { Body } from './bodies.js';
import type { Press } from './contacts.js';
import type { Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** What leads to a press. */
export interface Limb {
  body: Body;
  /** False when the body itself is in the way of its wrist or ankle. */
  isSeen: boolean;
  /** A limb that is not `reaching` meets things by accident: one that is `close` to its body in passing, and one that is `hanging` at any time. */
  pose: 'reaching' | 'close' | 'hanging';
}

/** Depth fails on a forearm that points at the sensor, which parts the palm from what is seen of the arm. */
const WRIST_M = 0.2;
const FOREARM = { toM: 0.36, steepestSine: 0.85 };
const LONGEST_HIDDEN_M = 0.7;
/** Between a hand and the body that hides its arm there is no more bare room than this in the image. */
const BESIDE_M = 0.16;
/** A trunk, a hip or a head is thicker than this radius, and no part of a hand or forearm is. */
const THICK = { radiusM: 0.07, withinM: 0.13, overSurfaceM: 0.06 };
/** From the head to a hand, in metres and as a share of the head's height. Knees and feet are further. */
const REACH = { leastM: 0.25, stoopingM: 1, share: 0.66 };
/** As shares of the head's height. */
const HANGING = { drop: 0.4, aside: 0.3 };
const CLOSE = { drop: 0.08, aside: 0.27 };
/** Where the head does not show, a hand is close when the trunk is this near along the floor. */
const TRUNK_WITHIN_M = 0.33;
/** Nobody puts a hand lower than the first without bending below the second. */
const STOOP_M = { hand: 0.5, body: 0.95 };
const SHIN_M = 0.3;
const ANKLE = { heightM: 0.15, withinM: 0.3 };

/** The arm or leg whose end a press is, or null if it is a thing, or a part of a body that is no hand or foot. */
export function limbOf(view: SensorView, foreground: Foreground, bodies: Body[], press: Press): Limb | null {
  const { by, position } = press;
  const gaps = bodies.map((body) => ({ body, gap: foreground.gapTo(body.cells, position) }));
  const nearest = maxBy(gaps, ({ gap }) => -gap);
  if (!nearest || nearest.gap > LONGEST_HIDDEN_M) return null;
  const { body, gap } = nearest;
  const { points } = foreground;
  const near = body.cells.filter((cell) => foreground.isNear(cell, position, FOREARM.toM));
  const isSeen =
    by === 'touch'
      ? gap < WRIST_M
      : near.some((cell) => points[3 * cell + 1] > ANKLE.heightM && foreground.isNear(cell, position, ANKLE.withinM));
  if (!isSeen && !isBeside(view, foreground, press)) return null;
  if (by === 'stomp') return { body, isSeen, pose: 'reaching' };
  const isOnPress = (cell: number): boolean =>
    foreground.isNear(cell, position, THICK.withinM) &&
    dot(subtract(foreground.pointOf(cell), position), press.normal) > THICK.overSurfaceM;
  if (near.some((cell) => isThick(view, foreground, cell) && isOnPress(cell))) return null;

  const pose = body.sighting.isWhole ? poseByHead(body, position) : poseByArm(view, foreground, body, near, position);
  return pose && { body, isSeen, pose };
}

/** Null if no hand can be there. */
function poseByHead({ sighting: { head, position = head } }: Body, hand: Vec3): Limb['pose'] | null {
  const reach = distance(head, hand);
  if (reach < REACH.leastM || reach > Math.max(REACH.stoopingM, REACH.share * head[1])) return null;
  const drop = 1 - hand[1] / head[1];
  if (drop > HANGING.drop && apartOnFloor(head, hand) < HANGING.aside * head[1]) return 'hanging';
  return drop > CLOSE.drop && apartOnFloor(position, hand) < CLOSE.aside * head[1] ? 'close' : 'reaching';
}

function poseByArm(
  view: SensorView,
  foreground: Foreground,
  body: Body,
  near: number[],
  hand: Vec3,
): Limb['pose'] | null {
  const [, top] = body.sighting.head;
  const forearm = near.filter((cell) => !foreground.isNear(cell, hand, WRIST_M));
  if (forearm.length === 0) return hand[1] < STOOP_M.hand ? 'hanging' : 'close';
  const [, rise] = normalize(subtract(foreground.centroidOf(forearm), hand));
  if (hand[1] < STOOP_M.hand && top > STOOP_M.body && (rise > 0.5 || hand[1] < SHIN_M)) return null;
  if (rise > FOREARM.steepestSine) return 'hanging';
  const isTrunk = (cell: number): boolean =>
    isThick(view, foreground, cell) && apartOnFloor(foreground.pointOf(cell), hand) < TRUNK_WITHIN_M;
  return hand[1] < STOOP_M.hand || body.cells.some(isTrunk) ? 'close' : 'reaching';
}

function isThick(view: SensorView, { inset, depthMm }: Foreground, cell: number): boolean {
  return inset[cell] * view.cellSize(depthMm[cell]) > THICK.radiusM;
}

/** Whether something that could hide a limb is next to the press in the image. */
function isBeside(view: SensorView, { depthMm }: Foreground, { position }: { position: Vec3 }): boolean {
  const seen = view.imageOf(position);
  if (!seen || seen.pixel < 0) return false;
  const reach = Math.ceil(BESIDE_M / view.cellSize(seen.mm));
  const cell = view.cellOf(seen.pixel);
  for (let down = -reach; down <= reach; down++)
    for (let right = -reach; right <= reach; right++) {
      const mm = depthMm[cell + down * view.columns + right];
      if (mm > 0 && mm < seen.mm - 100) return true;
    }
  return false;
}
