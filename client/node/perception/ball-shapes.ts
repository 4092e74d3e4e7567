import { isInImage } from '../../../shared/geometry/lens.js';
import { addScaled, distance, normalize, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { Blob, Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** Something round that touches nobody. */
export interface BallShape {
  centre: Vec3;
  radius: number;
  blob: Blob;
  /** Whether it is large and has free air all round it, as flicker and the pieces of a half-hidden body do not. */
  isPlain: boolean;
}

const RADIUS_M = { least: 0.045, plain: 0.06, most: 0.2 };
/** A fast ball is smeared, and an emitter's shadow cuts into it. */
const OUTLINE = { mostElongation: 1.9, leastFill: 0.5 };
/** A head, a hand or a shoe has the rest of its body this near. */
const CLEAR_M = 0.13;
/** The ring round a ball in which the sensor must see past it. Its radius is in the ball's. */
const RING = { samples: 16, radius: 1.5, leastPast: 10, mostInTheWay: 1 };

/** A ball that turns up where one is `expected` is in flight, however near it passes to somebody. */
export function findBallShapes(
  view: SensorView,
  foreground: Foreground,
  image: Uint16Array,
  expected: Vec3[],
): BallShape[] {
  const { columns } = view;
  return foreground.blobs.flatMap((blob) => {
    const { cells, areaM2, isCut } = blob;
    if (isCut || areaM2 > 2 * Math.PI * RADIUS_M.most ** 2) return [];
    const seen = foreground.centroidOf(cells);
    const range = distance(seen, view.origin);
    // Off the axis, a sphere's image is stretched.
    const radius = Math.sqrt((areaM2 * foreground.depthMm[cells[0]]) / (1000 * range) / Math.PI);
    const extent = (values: number[]): number => Math.max(...values) - Math.min(...values) + 1;
    const wide = extent(cells.map((cell) => cell % columns));
    const tall = extent(cells.map((cell) => Math.floor(cell / columns)));
    const isRound =
      Math.max(wide, tall) <= OUTLINE.mostElongation * Math.min(wide, tall) &&
      cells.length >= OUTLINE.leastFill * wide * tall;
    if (!isRound || radius < RADIUS_M.least || radius > RADIUS_M.most) return [];
    // The mean of the half that is seen lies two thirds of a radius before the centre.
    const centre = addScaled(seen, normalize(subtract(seen, view.origin)), (2 / 3) * radius);
    const isHeld = foreground.blobs.some(
      (other) => other !== blob && foreground.comesNear(other.cells, centre, radius + CLEAR_M),
    );
    // A head shows over someone else's shoulder.
    const { depthMm } = foreground;
    const isOverNearer = (cell: number): boolean =>
      depthMm[cell + 2 * columns] > 0 && depthMm[cell + 2 * columns] < depthMm[cell] - 2000 * radius;
    const isPlain =
      radius > RADIUS_M.plain && blob.hidingAreaM2 > areaM2 / 2 && isInFreeAir(view, image, centre, radius);
    const isExpected = expected.some((place) => distance(place, centre) < radius);
    return !isExpected && (isHeld || cells.some(isOverNearer)) ? [] : [{ centre, radius, blob, isPlain }];
  });
}

function isInFreeAir(view: SensorView, image: Uint16Array, centre: Vec3, radius: number): boolean {
  const seen = view.imageOf(centre);
  if (!seen) return false;
  const reach = (1000 * RING.radius * radius * view.lens.fx) / seen.mm + view.stride;
  const readings = Array.from({ length: RING.samples }, (_, k) => {
    const angle = (2 * Math.PI * k) / RING.samples;
    const [column, row] = [seen.column + reach * Math.cos(angle), seen.row + reach * Math.sin(angle)].map(Math.round);
    return isInImage(view.lens, column, row) ? image[row * view.lens.width + column] : 0;
  }).filter((mm) => mm > 0);
  const past = readings.filter((mm) => mm > seen.mm + 1000 * radius).length;
  return past >= RING.leastPast && readings.length - past <= RING.mostInTheWay;
}
