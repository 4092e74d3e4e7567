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
  /** An arm that hangs by its side meets things by accident. */
  isHanging: boolean;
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
const REACH = { leastM: 0.25, stoopingM: 0.9, share: 0.75 };
/** As shares of the head's height. */
const HANGING = { drop: 0.4, aside: 0.3 };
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
  if (by === 'stomp') return { body, isSeen, isHanging: false };
  if (near.some((cell) => isThick(view, foreground, cell, press))) return null;

  const { head, isWhole } = body.sighting;
  if (isWhole) {
    const reach = distance(head, position);
    if (reach < REACH.leastM || reach > Math.max(REACH.stoopingM, REACH.share * head[1])) return null;
    const isLow = head[1] - position[1] > HANGING.drop * head[1];
    return { body, isSeen, isHanging: isLow && apartOnFloor(head, position) < HANGING.aside * head[1] };
  }
  const forearm = near.filter((cell) => !foreground.isNear(cell, position, WRIST_M));
  if (forearm.length === 0) return { body, isSeen, isHanging: position[1] < 1 };
  const [, rise] = normalize(subtract(foreground.centroidOf(forearm), position));
  return { body, isSeen, isHanging: rise > FOREARM.steepestSine };
}

function isThick(view: SensorView, foreground: Foreground, cell: number, { position, normal }: Press): boolean {
  return (
    foreground.inset[cell] * view.cellSize(foreground.depthMm[cell]) > THICK.radiusM &&
    foreground.isNear(cell, position, THICK.withinM) &&
    dot(subtract(foreground.pointOf(cell), position), normal) > THICK.overSurfaceM
  );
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
