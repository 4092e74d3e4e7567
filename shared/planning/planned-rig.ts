import { z } from 'zod';
import type { Rigid } from '../math/rigid.js';
import { column, fromColumns } from '../math/rotation.js';
import { addScaled, cross, UP, type Vec3 } from '../math/vec3.js';
import { NO_DEPTH_BIAS, type Rig } from '../rig/rig.js';
import { SENSOR_MAKES } from '../room/sensor-makes.js';
import { vec3Schema } from '../validation.js';
import { lensOfProjector } from './hardware.js';
import { MAX_UNITS, planRequestSchema } from './request.js';

/** The sensor hangs this far under its projector's lens. */
export const SENSOR_DROP_M = 0.12;

/** How well a data sheet gives a focal length. It is too rough for a later calibration to lean on. */
const DATA_SHEET_PERCENT = 5;

const tilt = z
  .number()
  .min(-Math.PI / 2)
  .max(Math.PI / 2);

/** Where a unit hangs and how it is aimed. Both of its devices have level rows, and face the same way from above. */
const poseSchema = z.object({
  /** Of the projector's lens. */
  position: vec3Schema,
  /** 0 is towards -Z, and it grows to the left. */
  yaw: z.number(),
  /** Down from level, of the projector and of the sensor. */
  pitch: tilt,
  sensorPitch: tilt,
});
export type UnitPose = z.infer<typeof poseSchema>;

/** Some units, and what they were planned for. */
export const draftSchema = z.object({ request: planRequestSchema, poses: z.array(poseSchema).min(1).max(MAX_UNITS) });
export type PlanDraft = z.infer<typeof draftSchema>;

export const unitName = (index: number): string => `unit-${index + 1}`;

function aimed(translation: Vec3, yaw: number, pitch: number): Rigid {
  const forward: Vec3 = [-Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
  const right: Vec3 = [Math.cos(yaw), 0, -Math.sin(yaw)];
  return { rotation: fromColumns(right, cross(forward, right), forward), translation };
}

export const projectorPoseOf = ({ position, yaw, pitch }: UnitPose): Rigid => aimed(position, yaw, pitch);
export const sensorPoseOf = ({ position, yaw, sensorPitch }: UnitPose): Rigid =>
  aimed(addScaled(position, UP, -SENSOR_DROP_M), yaw, sensorPitch);

export function rigOf({ poses, request }: PlanDraft): Rig {
  const { sensor, projector } = request;
  const model = { depthLens: SENSOR_MAKES[sensor].depthLens, color: null };
  const lens = lensOfProjector(projector);
  const named = (index: number): { name: string; unit: string } => ({ name: unitName(index), unit: unitName(index) });
  return {
    sensors: poses.map((pose, i) => ({
      ...named(i),
      model,
      depthBias: NO_DEPTH_BIAS,
      worldFromSensor: sensorPoseOf(pose),
    })),
    projectors: poses.map((pose, i) => ({
      ...named(i),
      lens,
      worldFromProjector: projectorPoseOf(pose),
      focalSigmaPercent: DATA_SHEET_PERCENT,
    })),
    planned: request,
  };
}

/** The reverse of `rigOf`. Null for a rig that was not planned, or not in a way that this release knows. */
export function draftOf(rig: Rig | null): PlanDraft | null {
  if (!rig?.planned || rig.sensors.length !== rig.projectors.length) return null;
  const pitchOf = ({ rotation }: Rigid): number => Math.atan2(-column(rotation, 2)[1], -column(rotation, 1)[1]);
  const poses = rig.projectors.map(({ worldFromProjector: pose }, i) => {
    const [x, , z] = column(pose.rotation, 0);
    return {
      position: pose.translation,
      yaw: Math.atan2(-z, x),
      pitch: pitchOf(pose),
      sensorPitch: pitchOf(rig.sensors[i].worldFromSensor),
    };
  });
  return draftSchema.safeParse({ request: rig.planned, poses }).data ?? null;
}
