import type { Lens } from '../../shared/geometry/lens.js';
import { compose, fromTwist, type Rigid } from '../../shared/math/rigid.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { COLOR_TERMS, type ColorCorrection, NO_CORRECTION } from '../color/correction.js';

export interface SensorState {
  worldFromSensor: Rigid;
  /** True depth = scale × reading + offset. */
  offset: number;
  scale: number;
  /** How much wider the true field of view is than the factory lens says. */
  spread: number;
  color: ColorCorrection;
}

export interface ProjectorState {
  projectorFromWorld: Rigid;
  lens: Lens;
}

export interface RigState {
  sensors: SensorState[];
  projectors: ProjectorState[];
}

export const UNBIASED = { offset: 0, scale: 1, spread: 1, color: NO_CORRECTION };

/** A device's unknowns are a twist, and then these. A sensor's end with its colour correction. */
export const BIAS_TERMS = ['offset', 'scale', 'spread'] as const;
export const LENS_TERMS = ['fx', 'fy', 'cx', 'cy', 'k1', 'k2'] as const;
export const TWIST_SIZE = 6;
export const COLOR_AT = TWIST_SIZE + BIAS_TERMS.length;
export const SENSOR_UNKNOWNS = COLOR_AT + COLOR_TERMS;
export const PROJECTOR_UNKNOWNS = TWIST_SIZE + LENS_TERMS.length;

/** Both twists act in the device's own frame. */
export function stepSensor(sensor: SensorState, delta: number[]): SensorState {
  const color = sensor.color.map((value, term) => value + delta[COLOR_AT + term]);
  const next = { ...sensor, color, worldFromSensor: compose(sensor.worldFromSensor, fromTwist(delta)) };
  for (const [i, term] of BIAS_TERMS.entries()) next[term] += delta[TWIST_SIZE + i];
  return next;
}

export function stepProjector(projector: ProjectorState, delta: number[]): ProjectorState {
  const lens = { ...projector.lens };
  for (const [i, term] of LENS_TERMS.entries()) lens[term] += delta[TWIST_SIZE + i];
  return { lens, projectorFromWorld: compose(fromTwist(delta), projector.projectorFromWorld) };
}

/** Where a measured point really is in the sensor's frame. */
export function unbias({ offset, scale, spread }: SensorState, [x, y, z]: Vec3): Vec3 {
  const depth = scale * z + offset;
  return [(spread * x * depth) / z, (spread * y * depth) / z, depth];
}
