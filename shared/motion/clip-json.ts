import { InputError } from '../errors.js';
import type { Quaternion } from '../math/rotation.js';
import { MAX_FRAMES, resample } from './clip.js';
import { type BodyCapture, type BodyClip, blendPoses, type Pose } from './pose.js';
import { type Joint, parentsFirst } from './skeleton.js';

export const CLIP_FORMAT = { name: 'roomlight-clip', version: 1 };
const DEFAULT_INTERVAL = 1 / 30;
export const MAX_JOINTS = 128;
/** A position, a quaternion and a confidence. */
const NUMBERS_PER_JOINT = 8;
const MAX_COORDINATE_M = 32;

export type BodyMotion = BodyClip | BodyCapture;

/** Each frame is one flat list, to a tenth of a millimetre. */
export function motionToJson(motion: BodyMotion): object {
  const { header, frames, ...timing } = motion;
  const flat = (pose: Pose): number[] =>
    pose
      .flatMap(({ position, quaternion, confidence }) => [...position, ...quaternion, confidence])
      .map((value) => Math.round(1e4 * value) / 1e4 + 0);
  return {
    format: CLIP_FORMAT.name,
    version: CLIP_FORMAT.version,
    joints: header.joints,
    ...timing,
    frames: frames.map(flat),
  };
}

const isNumbers = (value: unknown, count: number): value is number[] =>
  Array.isArray(value) && value.length === count && value.every(Number.isFinite);

// Checked by hand, since games bundle this file and a schema library would be most of their size.
export function motionFromJson(json: unknown, source: string): BodyMotion {
  const { format, version, joints, interval, times, frames } = (json ?? {}) as Record<string, unknown>;
  const damaged = (problem: string): InputError => new InputError(`${source} is damaged: ${problem}.`);
  if (format !== CLIP_FORMAT.name || !Number.isInteger(version))
    throw new InputError(`${source} is not a Roomlight clip.`);
  if (Number(version) > CLIP_FORMAT.version)
    throw new InputError(
      `${source} has format version ${version}, and this Roomlight reads up to ${CLIP_FORMAT.version}. Update Roomlight.`,
    );
  const isJoint = (joint: Partial<Joint> | null): boolean =>
    typeof joint?.name === 'string' && Number.isInteger(joint.parent) && isNumbers(joint.rest, 3);
  if (!Array.isArray(joints) || joints.length === 0 || joints.length > MAX_JOINTS || !joints.every(isJoint))
    throw damaged(`it needs 1 to ${MAX_JOINTS} joints, each with a name, a parent and a rest position`);
  const header = { joints: (joints as Joint[]).map(({ name, parent, rest }) => ({ name, parent, rest })) };
  if (parentsFirst(header).length !== joints.length) throw damaged('some joints do not lead to a root');
  if (!Array.isArray(frames) || frames.length === 0 || frames.length > MAX_FRAMES)
    throw damaged(`it needs 1 to ${MAX_FRAMES} frames`);

  const poses = frames.map((values: unknown, frame): Pose => {
    if (!isNumbers(values, NUMBERS_PER_JOINT * joints.length))
      throw damaged(`frame ${frame} is not ${NUMBERS_PER_JOINT} numbers for each joint`);
    return joints.map((_, joint) => {
      const [x, y, z, ...rest] = values.slice(NUMBERS_PER_JOINT * joint, NUMBERS_PER_JOINT * (joint + 1));
      const [quaternion, confidence] = [rest.slice(0, 4), rest[4]];
      const norm = Math.hypot(...quaternion);
      if (Math.hypot(x, y, z) > MAX_COORDINATE_M || Math.abs(norm - 1) > 0.1 || confidence < 0 || confidence > 1)
        throw damaged(`joint ${joint} of frame ${frame} is out of range`);
      return { position: [x, y, z], quaternion: quaternion.map((value) => value / norm) as Quaternion, confidence };
    });
  });
  if (typeof interval === 'number' && interval > 0 && Number.isFinite(interval))
    return { header, interval, frames: poses };
  if (isNumbers(times, poses.length) && times.every((time, k) => (k === 0 ? time === 0 : time > times[k - 1])))
    return { header, times, frames: poses };
  throw damaged('it needs a positive interval, or times that rise from 0');
}

/** A raw capture is resampled to 30 frames a second. */
export function asClip(motion: BodyMotion): BodyClip {
  return 'times' in motion ? resample(motion, DEFAULT_INTERVAL, blendPoses) : motion;
}

/** Takes what importing a clip's JSON file gives. */
export function readClip(json: unknown): BodyClip {
  return asClip(motionFromJson(json, 'The clip'));
}
