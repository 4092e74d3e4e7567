import type { SensorModel } from '../../shared/devices/sensor.js';
import { compose } from '../../shared/math/rigid.js';
import { fromRotationVector, multiply, toQuaternion, transpose } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import type { EdgeSighting } from '../../shared/rig/observations.js';

/**
 * How a sensor's colour camera differs from what its factory model says: a rotation vector, the share by which its focal
 * length is longer, and the shift of its centre in focal lengths.
 */
export type ColorCorrection = number[];

export const COLOR_TERMS = 6;
export const ZOOM_TERM = 3;
export const NO_CORRECTION: ColorCorrection = Array(COLOR_TERMS).fill(0);

/**
 * One deviation of each term as sensors leave the factory. Eight recorded Kinect v2s were 0.03° to 0.12° off across, and
 * the edges of three of them show focal lengths up to 0.35% off.
 */
export const FACTORY_SIGMAS = [radians(0.09), radians(0.09), radians(0.1), 0.0025, 0.0007, 0.0007];

/** What is known of a correction: its likeliest value, and the inverse of its covariance, row by row. */
export interface ColorBelief {
  correction: ColorCorrection;
  information: number[][];
}

/** Smooth errors of depth bend stripes much as a wrong colour model does, so beside outlines they count only this much. */
const STRIPES_SHARE = 0.5;
const overShare = (rows: number[][]): number[][] => rows.map((row) => row.map((value) => value / STRIPES_SHARE));

/** The prior that gives the outlines their due against an adjustment's stripes, which keep their weight for all else. */
export const priorAgainstStripes = ({ correction, information }: ColorBelief): ColorBelief => ({
  correction,
  information: overShare(information),
});

/** What is left in doubt after an adjustment with that prior, from the covariance that it gives. */
export const covarianceAfterStripes = overShare;

/** Writes how far each term moves the image of the direction (a, b, 1), in focal lengths. */
export function writeShiftsPerTerm(a: number, b: number, across: Float64Array, down: Float64Array): void {
  across[0] = -a * b;
  across[1] = 1 + a * a;
  across[2] = -b;
  across[3] = a;
  across[4] = 1;
  across[5] = 0;
  down[0] = -1 - b * b;
  down[1] = a * b;
  down[2] = a;
  down[3] = b;
  down[4] = 0;
  down[5] = 1;
}

/** How far each term moves the image of an edge outwards, in focal lengths. */
export function outwardsPerTerm({ point: [x, y, z], outwards: [nx, ny] }: EdgeSighting): number[] {
  const [across, down] = [new Float64Array(COLOR_TERMS), new Float64Array(COLOR_TERMS)];
  writeShiftsPerTerm(x / z, y / z, across, down);
  return Array.from(across, (_, term) => nx * across[term] + ny * down[term]);
}

export function correctedModel({ depthLens, color }: SensorModel, correction: ColorCorrection): SensorModel {
  if (!color) return { depthLens, color };
  const [pitch, yaw, roll, zoom, across, down] = correction;
  const { fx, fy, cx, cy } = color.lens;
  const turn = fromRotationVector([pitch, yaw, roll]);
  return {
    depthLens,
    color: {
      lens: { ...color.lens, fx: fx * (1 + zoom), fy: fy * (1 + zoom), cx: cx + fx * across, cy: cy + fy * down },
      colorFromDepth: compose(color.colorFromDepth, { rotation: turn, translation: [0, 0, 0] }),
    },
  };
}

/** The correction that a rig's model holds. Widening both lenses alike is no part of it. */
export function correctionBetween(factory: SensorModel, refined: SensorModel): ColorCorrection {
  if (!factory.color || !refined.color) return NO_CORRECTION;
  const [from, to] = [factory.color, refined.color];
  const [x, y, z] = toQuaternion(multiply(transpose(from.colorFromDepth.rotation), to.colorFromDepth.rotation));
  const zoom = (to.lens.fx / from.lens.fx) * (factory.depthLens.fx / refined.depthLens.fx) - 1;
  const centre = [(to.lens.cx - from.lens.cx) / from.lens.fx, (to.lens.cy - from.lens.cy) / from.lens.fy];
  return [2 * x, 2 * y, 2 * z, zoom, ...centre];
}
