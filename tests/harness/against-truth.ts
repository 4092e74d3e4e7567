import { project, unproject } from '../../shared/geometry/lens.js';
import { fitRigid } from '../../shared/math/fit-rigid.js';
import { invert, type Rigid, transform } from '../../shared/math/rigid.js';
import { fromColumns } from '../../shared/math/rotation.js';
import { degrees } from '../../shared/math/scalar.js';
import { distance, scale, type Vec3 } from '../../shared/math/vec3.js';
import type { Rig } from '../../shared/rig/rig.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { type Installation, TRULY_STATED } from '../../simulator/optics/true-devices.js';
import { isTrulyLit, sensedPoints, traceLight } from '../../simulator/truth.js';
import type { Stance } from '../../simulator/vectors.js';
import { RecentResults } from './recent-results.js';

const poseOf = ({ right, down, forward, origin }: Stance): Rigid => ({
  rotation: fromColumns(right, down, forward),
  translation: origin,
});

/** The rig of a perfect calibration, in the simulator's own frame, for testing what comes after calibration. */
export function trueRig({ units }: Installation): Rig {
  return {
    sensors: units.map(({ name, sensor }) => ({
      name,
      unit: name,
      model: factoryData({ ...sensor, ...TRULY_STATED }).model,
      depthBias: { offset: -sensor.bias.offset / sensor.bias.scale, scale: 1 / sensor.bias.scale },
      worldFromSensor: poseOf(sensor.depth.stance),
    })),
    projectors: units.map(({ name, projector: { optics } }) => {
      const { width, height, focalX, focalY, centreX, centreY, radial } = optics;
      const lens = { width, height, fx: focalX, fy: focalY, cx: centreX, cy: centreY, k1: radial[0], k2: radial[1] };
      return { name, unit: name, lens, worldFromProjector: poseOf(optics.stance) };
    }),
  };
}

/** A point of the real room, and where the calibrated sensor puts it. */
interface Target {
  real: Vec3;
  sensed: Vec3;
}

const TARGET_STRIDE = 16;
const pointsSensed = new RecentResults<ReturnType<typeof sensedPoints>>();

function targetsOf(installation: Installation, rig: Rig): Target[] {
  return rig.sensors.flatMap(({ name, model, depthBias, worldFromSensor }) => {
    const unit = installation.units.findIndex((each) => each.name === name);
    const key = [installation.units[unit].sensor, installation.room.solids];
    const points = pointsSensed.of(key, () => sensedPoints(installation, unit, TARGET_STRIDE));
    return points.flatMap(({ column, row, reading, point }) => {
      const ray = unproject(model.depthLens, column, row);
      return ray
        ? [
            {
              real: point,
              sensed: transform(worldFromSensor, scale(ray, depthBias.scale * reading + depthBias.offset)),
            },
          ]
        : [];
    });
  });
}

/** The rigid motion that best lays the calibrated world over the real room. */
export function realFromWorld(installation: Installation, rig: Rig, targets = targetsOf(installation, rig)): Rigid {
  return fitRigid(
    targets.map(({ sensed }) => sensed),
    targets.map(({ real }) => real),
  );
}

/** The angle between the calibrated world's up and the real one. */
export function tiltDegrees(installation: Installation, rig: Rig): number {
  return degrees(Math.acos(Math.min(1, realFromWorld(installation, rig).rotation[4])));
}

/** In millimetres, over the points that a sensor sees and a projector reaches. */
export interface LightErrors {
  /** Aimed at a real point by its place in the calibrated world, with that world laid rigidly over the room. */
  absolute: number[];
  /** Aimed at a real point as a sensor measures it, which is how content meets furniture and hands. By projector. */
  asSensed: number[][];
  /** Between two projectors that aim at the same sensed point. */
  doubleImage: number[];
}

const LOST_MM = 1000;

/** Sends light through the true projectors at targets that the rig computes. */
export function lightErrors(installation: Installation, rig: Rig): LightErrors {
  const targets = targetsOf(installation, rig);
  const worldFromReal = invert(realFromWorld(installation, rig, targets));
  const errors: LightErrors = { absolute: [], asSensed: rig.projectors.map(() => []), doubleImage: [] };
  const gapMm = (a: Vec3 | undefined, b: Vec3 | undefined): number => (a && b ? 1000 * distance(a, b) : LOST_MM);
  for (const { real, sensed } of targets) {
    const landings = rig.projectors.flatMap(({ name, lens, worldFromProjector }, i) => {
      const unit = installation.units.findIndex((each) => each.name === name);
      if (!isTrulyLit(installation, unit, real)) return [];
      const land = (aim: Vec3): Vec3 | undefined => {
        const pixel = project(lens, transform(invert(worldFromProjector), aim));
        return pixel ? traceLight(installation, unit, ...pixel)?.point : undefined;
      };
      const landing = land(sensed);
      errors.asSensed[i].push(gapMm(landing, real));
      errors.absolute.push(gapMm(land(transform(worldFromReal, real)), real));
      return [landing];
    });
    errors.doubleImage.push(...landings.flatMap((a, i) => landings.slice(0, i).map((b) => gapMm(a, b))));
  }
  return errors;
}
