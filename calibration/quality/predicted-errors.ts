import type { Matrix } from 'ml-matrix';
import { depthToCloud } from '../../shared/geometry/depth-image.js';
import { isInImage } from '../../shared/geometry/lens.js';
import { compose, invert } from '../../shared/math/rigid.js';
import { dot, length, pointAt, subtract } from '../../shared/math/vec3.js';
import { PixelTerm } from '../adjustment/pixel-term.js';
import type { ProjectorState, SensorState } from '../adjustment/state.js';
import type { CapturedSensor } from '../capture.js';
import { MEDIAN_PER_RMS, MIN_INCIDENCE_COSINE } from './held-out-errors.js';

const COLUMNS = 24;

/**
 * How far light is expected to miss because lenses and poses are known only so well, in millimetres, over all that a
 * sensor measures inside a picture. Held-out points cannot show this for the parts where no stripe was read.
 */
export function predictedErrors(
  { model, scan }: CapturedSensor,
  sensor: SensorState,
  projector: ProjectorState,
  covariance: Matrix,
): number[] {
  const cloud = depthToCloud(model.depthLens, scan.depth, Math.ceil(model.depthLens.width / COLUMNS));
  const lamp = invert(compose(projector.projectorFromWorld, sensor.worldFromSensor)).translation;
  const term = new PixelTerm(sensor, projector);
  const rows = covariance.to2DArray();
  const varianceOf = (slopes: Float64Array): number =>
    rows.reduce(
      (total, row, j) => total + slopes[j] * row.reduce((inner, value, k) => inner + value * slopes[k], 0),
      0,
    );
  return [...cloud.pixels.keys()].flatMap((i) => {
    if (!term.evaluate(cloud, i, 0, true) || !isInImage(projector.lens, term.u, term.v)) return [];
    const toLamp = subtract(lamp, pointAt(cloud.points, i));
    const incidence = dot(toLamp, pointAt(cloud.normals, i)) / length(toLamp);
    const px = MEDIAN_PER_RMS * Math.sqrt(varianceOf(term.uJacobian) + varianceOf(term.vJacobian));
    return incidence > MIN_INCIDENCE_COSINE
      ? (1000 * px * length(toLamp)) / projector.lens.fx / Math.sqrt(incidence)
      : [];
  });
}
