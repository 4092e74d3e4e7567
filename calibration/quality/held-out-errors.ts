import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { unproject } from '../../shared/geometry/lens.js';
import { compose, invert } from '../../shared/math/rigid.js';
import { rotate } from '../../shared/math/rotation.js';
import { median } from '../../shared/math/statistics.js';
import { addScaled, dot, length, pointAt, subtract } from '../../shared/math/vec3.js';
import { blockOf, foldOf, type IndexedView } from '../adjustment/evidence.js';
import { PixelTerm } from '../adjustment/pixel-term.js';
import { type RigState, unbias } from '../adjustment/state.js';
import { countOf } from '../correspondences.js';
import { cellsOf } from '../registration/landmarks.js';

/** Stands for any miss too large to measure, so that statistics stay finite. */
const WILD_MISS = 1e4;
/** A noisy normal at a grazing angle would turn a small miss into metres. */
export const MIN_INCIDENCE_COSINE = 0.2;
const MIN_POINTS_TO_SMOOTH = 5;
/** As a share of the image's width. */
const GROSS_MISS = 0.01;

/** What no correction of six terms can take out of two real lenses: about a quarter of a Kinect v2's colour pixel. */
const UNMODELLED_ANGLE = 0.00025;
/** Of the length of a normally distributed vector in a plane. */
export const MEDIAN_PER_RMS = Math.sqrt(Math.LN2);

export interface ViewErrors extends IndexedView {
  px: Float32Array;
  /** Against where the sensor measures each point. */
  mm: Float32Array;
  /** How far that place may itself be from the real one, because the sensor's colour model is known only so well. */
  doubtMm: Float32Array;
  /** From each point to where the calibration thinks its light lands, in the sensor's frame. */
  misses: Float32Array;
  blocks: Uint8Array;
}

/** The error at every point of a view, each under the fit that did not see it. */
export function heldOutErrors(
  view: IndexedView,
  withoutFold: [RigState, RigState],
  colorCovariance: number[][],
): ViewErrors {
  const { normals, pixels } = view.correspondences;
  const count = countOf(view.correspondences);
  const fits = withoutFold.map((state) => {
    const sensor = state.sensors[view.sensor];
    const projector = state.projectors[view.projector];
    const sensorFromProjector = invert(compose(projector.projectorFromWorld, sensor.worldFromSensor));
    return { sensor, lens: projector.lens, sensorFromProjector, term: new PixelTerm(sensor, projector) };
  });
  const px = new Float32Array(count).fill(WILD_MISS);
  const misses = new Float32Array(3 * count).fill(WILD_MISS);
  const doubtMm = new Float32Array(count);
  const blocks = new Uint8Array(count);
  for (let i = 0; i < count; i++) {
    blocks[i] = blockOf(view.size, view.correspondences, i);
    const { sensor, lens, sensorFromProjector, term } = fits[foldOf(blocks[i])];
    const ray = unproject(lens, pixels[2 * i], pixels[2 * i + 1]);
    if (!ray || !term.evaluate(view.correspondences, i, 0, false)) continue;
    const { slide } = term;
    doubtMm[i] =
      1000 * MEDIAN_PER_RMS * Math.sqrt(slide.rmsUnder(colorCovariance) ** 2 + (UNMODELLED_ANGLE * slide.z) ** 2);
    px[i] = Math.min(WILD_MISS, Math.sqrt((term.u - pixels[2 * i]) ** 2 + (term.v - pixels[2 * i + 1]) ** 2));

    const direction = rotate(sensorFromProjector.rotation, ray);
    const fromPoint = subtract(sensorFromProjector.translation, unbias(sensor, [slide.x, slide.y, slide.z]));
    const closest = addScaled(fromPoint, direction, -dot(fromPoint, direction) / dot(direction, direction));
    const normal = pointAt(normals, i);
    const approach = Math.min(dot(direction, normal), -MIN_INCIDENCE_COSINE * length(direction));
    const miss = addScaled(closest, direction, -dot(closest, normal) / approach);
    for (let axis = 0; axis < 3; axis++) misses[3 * i + axis] = miss[axis];
  }
  removeReadingNoise(view, px, misses);
  const mm = new Float32Array(count);
  for (let i = 0; i < count; i++) mm[i] = Math.min(WILD_MISS, 1000 * length(pointAt(misses, i)));
  return { ...view, px, mm, doubtMm, misses, blocks };
}

export const isStray = (px: number, { width }: ProjectorInfo): boolean => px > GROSS_MISS * width;

/** Each reading is noisy, but the projector's light is not, so every miss becomes the median of its small patch of picture. */
function removeReadingNoise({ correspondences, size }: IndexedView, px: Float32Array, misses: Float32Array): void {
  const typicalOf = (points: number[]): number[] =>
    [0, 1, 2].map((axis) => median(points.map((i) => misses[3 * i + axis])));
  for (const members of cellsOf(correspondences, size).values()) {
    if (members.length < MIN_POINTS_TO_SMOOTH) continue;
    // Reflections of a patch can outnumber its direct light, which must not inherit their miss.
    const direct = members.filter((i) => !isStray(px[i], size));
    const smoothed = 2 * direct.length > members.length ? members : direct;
    const typical = typicalOf(direct);
    for (const i of smoothed) for (let axis = 0; axis < 3; axis++) misses[3 * i + axis] = typical[axis];
  }
}
