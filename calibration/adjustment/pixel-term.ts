import type { PointCloud } from '../../shared/geometry/depth-image.js';
import { compose } from '../../shared/math/rigid.js';
import { COLOR_TERMS } from '../color/correction.js';
import { Slide } from '../color/slide.js';
import {
  BIAS_TERMS,
  COLOR_AT,
  LENS_TERMS,
  PROJECTOR_UNKNOWNS,
  type ProjectorState,
  SENSOR_UNKNOWNS,
  type SensorState,
} from './state.js';

export const PIXEL_TERM_UNKNOWNS = SENSOR_UNKNOWNS + PROJECTOR_UNKNOWNS;

const SHIFT_AT = 9;
const BIAS_AT = 12;
const LENS_AT = 15;

/** The projector pixel that lights a point which a sensor measured, with its analytic derivatives. */
export class PixelTerm {
  u = 0;
  v = 0;
  /** How the pixel moves per metre of the reading, along the sensor's ray. */
  uPerDepth = 0;
  vPerDepth = 0;
  /** By the sensor's unknowns, then the projector's. */
  readonly uJacobian = new Float64Array(PIXEL_TERM_UNKNOWNS);
  readonly vJacobian = new Float64Array(PIXEL_TERM_UNKNOWNS);
  /** The rotation, the translation, the bias and the lens. One flat array keeps `evaluate` compiled, whatever they came in. */
  private readonly numbers: Float64Array;
  /** Holds the point that the last code belongs to, as the sensor would measure it. */
  readonly slide: Slide;

  constructor(sensor: SensorState, { projectorFromWorld, lens }: ProjectorState) {
    const { rotation, translation } = compose(projectorFromWorld, sensor.worldFromSensor);
    const [bias, optics] = [BIAS_TERMS.map((term) => sensor[term]), LENS_TERMS.map((term) => lens[term])];
    this.numbers = Float64Array.of(...rotation, ...translation, ...bias, ...optics);
    this.slide = new Slide(sensor.color);
  }

  /**
   * For point `i`; false when it is behind the projector. `extraDepth` is added to its reading before the bias is, so that a
   * smaller room cannot excuse larger errors.
   */
  evaluate({ points, normals }: PointCloud, i: number, extraDepth: number, withJacobians: boolean): boolean {
    this.slide.from(points, normals, i);
    const { x, y, z, perTerm } = this.slide;
    const r = this.numbers;
    const offset = r[BIAS_AT];
    const scale = r[BIAS_AT + 1];
    const spread = r[BIAS_AT + 2];
    const fx = r[LENS_AT];
    const fy = r[LENS_AT + 1];
    const k1 = r[LENS_AT + 4];
    const k2 = r[LENS_AT + 5];
    const rayX = (spread * x) / z;
    const rayY = (spread * y) / z;
    const sz = scale * (z + extraDepth) + offset;
    const sx = rayX * sz;
    const sy = rayY * sz;
    const px = r[0] * sx + r[1] * sy + r[2] * sz + r[SHIFT_AT];
    const py = r[3] * sx + r[4] * sy + r[5] * sz + r[SHIFT_AT + 1];
    const pz = r[6] * sx + r[7] * sy + r[8] * sz + r[SHIFT_AT + 2];
    if (!(pz > 1e-3)) return false;
    const a = px / pz;
    const b = py / pz;
    const r2 = a * a + b * b;
    const gain = 1 + r2 * (k1 + r2 * k2);
    const gainSlope = 2 * (k1 + 2 * r2 * k2);
    this.u = fx * a * gain + r[LENS_AT + 2];
    this.v = fy * b * gain + r[LENS_AT + 3];

    for (let axis = 0; axis < 2; axis++) {
      const isU = axis === 0;
      const focal = isU ? fx : fy;
      const own = isU ? a : b;
      // The gradient by the point in the projector's frame (g), and in the sensor's (h).
      const gx = (focal * ((isU ? gain : 0) + own * a * gainSlope)) / pz;
      const gy = (focal * ((isU ? 0 : gain) + own * b * gainSlope)) / pz;
      const gz = -(gx * a + gy * b);
      const hx = gx * r[0] + gy * r[3] + gz * r[6];
      const hy = gx * r[1] + gy * r[4] + gz * r[7];
      const hz = gx * r[2] + gy * r[5] + gz * r[8];
      const perDepth = hx * rayX + hy * rayY + hz;
      if (isU) this.uPerDepth = scale * perDepth;
      else this.vPerDepth = scale * perDepth;
      if (!withJacobians) continue;

      const row = isU ? this.uJacobian : this.vJacobian;
      writeTwistGradient(row, 0, sx, sy, sz, hx, hy, hz);
      row[6] = perDepth;
      row[7] = perDepth * (z + extraDepth);
      row[8] = (hx * sx + hy * sy) / spread;
      const perAcross = (spread * sz) / z;
      const perMeasuredDepth = scale * perDepth - (hx * sx + hy * sy) / z;
      for (let term = 0, at = 0; term < COLOR_TERMS; term++, at += 3)
        row[COLOR_AT + term] =
          perAcross * (hx * perTerm[at] + hy * perTerm[at + 1]) + perMeasuredDepth * perTerm[at + 2];
      writeTwistGradient(row, SENSOR_UNKNOWNS, px, py, pz, gx, gy, gz);
      const lensAt = SENSOR_UNKNOWNS + 6;
      row[lensAt + axis] = own * gain;
      row[lensAt + 2 + axis] = 1;
      row[lensAt + 4] = focal * own * r2;
      row[lensAt + 5] = focal * own * r2 * r2;
    }
    return true;
  }
}

/** The gradient by a twist of the point (x, y, z), given the gradient g by the point itself. */
export function writeTwistGradient(
  row: Float64Array,
  at: number,
  x: number,
  y: number,
  z: number,
  gx: number,
  gy: number,
  gz: number,
): void {
  row[at] = y * gz - z * gy;
  row[at + 1] = z * gx - x * gz;
  row[at + 2] = x * gy - y * gx;
  row[at + 3] = gx;
  row[at + 4] = gy;
  row[at + 5] = gz;
}
