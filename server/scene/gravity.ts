import { column, rotate } from '../../shared/math/rotation.js';
import { clamp, degrees, radians } from '../../shared/math/scalar.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import { add, addScaled, cross, dot, length, normalize, scale, type Vec3 } from '../../shared/math/vec3.js';
import type { DepthView } from './depth-view.js';
import type { Floor } from './find-floor.js';
import type { FoundPlane } from './planes.js';

export const ALIGNED_SINE = Math.sin(radians(6));
const ACCELEROMETER_COSINE = Math.cos(radians(8));
const SAME_UP_COSINE = Math.cos(radians(4));
/** Where the planes leave it open, sensors are taken to be tilted down by about this much. */
const USUAL_PITCH = radians(25);
const MAX_PLANES = 12;
const MAX_FINALISTS = 8;
/** How much each circumstance multiplies the odds of a direction. */
const ODDS = { noFloor: 0.55, asBefore: 6, onItsSide: 0.35, straightDown: 0.5, unlikely: 0.1 };

/**
 * Accelerometers say roughly where up is, and the planes then say exactly. Without them, each of the room's axes is
 * weighed by how sensors are usually hung, whether it gives a floor, and whether the site had it before.
 */
export function findUp(
  views: DepthView[],
  planes: FoundPlane[],
  floorFor: (up: Vec3) => Floor,
  earlierUps: Vec3[],
): Vec3 {
  const measured = views.flatMap(({ scan, worldFromSensor }) =>
    scan.gravity ? [rotate(worldFromSensor.rotation, scale(scan.gravity, -1))] : [],
  );
  const assumed = views.map(({ worldFromSensor }) =>
    rotate(worldFromSensor.rotation, [0, -Math.cos(USUAL_PITCH), -Math.sin(USUAL_PITCH)]),
  );
  const rough = normalize((measured.length > 0 ? measured : assumed).reduce(add, [0, 1e-9, 0]));
  const largest = planes.slice(0, MAX_PLANES);
  const normals = largest.map(({ normal }) => normal);
  const candidates = [
    ...normals,
    ...normals.flatMap((a, i) => normals.slice(0, i).map((b) => cross(a, b))),
    ...[rough, ...earlierUps].flatMap((guess) =>
      normals.map((normal) => addScaled(guess, normal, -dot(guess, normal))),
    ),
  ]
    .filter((direction) => length(direction) > 0.5)
    .flatMap((direction) => [normalize(direction), normalize(scale(direction, -1))]);
  const support = (up: Vec3): number =>
    sum(largest.filter(({ normal }) => tiltOf(normal, up) < ALIGNED_SINE).map(({ areaM2 }) => areaM2));
  const wasBefore = (up: Vec3): boolean => earlierUps.some((earlier) => dot(earlier, up) > SAME_UP_COSINE);
  const odds = (up: Vec3): number => {
    if (measured.length > 0) return dot(up, rough) > ACCELEROMETER_COSINE ? 3 + dot(up, rough) : 0;
    const hanging = views.reduce((product, view) => product * oddsOfHanging(view, up), 1);
    return hanging * (wasBefore(up) ? ODDS.asBefore : 1);
  };

  const finalists: { up: Vec3; score: number }[] = [];
  const ranked = candidates.map((up) => ({ up, score: support(up) * odds(up) })).sort((a, b) => b.score - a.score);
  for (const { up, score } of ranked) {
    const isNew = finalists.every((other) => dot(other.up, up) < SAME_UP_COSINE);
    if (isNew && score > ODDS.noFloor * ranked[0].score && finalists.length < MAX_FINALISTS)
      finalists.push({ up: refineUp(up, largest), score });
  }
  return maxBy(finalists, ({ up, score }) => score * (floorFor(up).isSeen ? 1 : ODDS.noFloor))?.up ?? rough;
}

/** Sensors hang with their rows level, and look anywhere from a little up to straight down. */
function oddsOfHanging({ worldFromSensor: { rotation } }: DepthView, up: Vec3): number {
  const roll = Math.abs(dot(column(rotation, 0), up));
  const pitch = degrees(Math.atan2(-dot(column(rotation, 2), up), -dot(column(rotation, 1), up)));
  const lookingUp = clamp(1 + pitch / 35, ODDS.unlikely, 1);
  const lookingDown = clamp(1 - ((1 - ODDS.straightDown) * (pitch - 60)) / 30, ODDS.unlikely, 1);
  return lookingUp * lookingDown * (1 - (1 - ODDS.onItsSide) * roll);
}

/** The sine of the angle by which a plane misses being level or plumb. */
function tiltOf(normal: Vec3, up: Vec3): number {
  return Math.min(Math.abs(dot(normal, up)), length(cross(normal, up)));
}

function refineUp(start: Vec3, planes: FoundPlane[]): Vec3 {
  const aligned = planes.filter(({ normal }) => tiltOf(normal, start) < ALIGNED_SINE);
  // A large plane's normal is far better known than a small one's.
  const weightOf = ({ areaM2 }: FoundPlane): number => areaM2 ** 2;
  const total = sum(aligned.map(weightOf));
  let up = start;
  for (let iteration = 0; iteration < 200 && total > 0; iteration++) {
    for (const plane of aligned) {
      const along = dot(plane.normal, up);
      const pull = Math.abs(along) > 0.5 ? Math.sign(along) : -along;
      up = normalize(addScaled(up, plane.normal, (0.2 * pull * weightOf(plane)) / total));
    }
  }
  return up;
}
