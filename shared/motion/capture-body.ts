import { InputError } from '../errors.js';
import {
  fromColumns,
  fromQuaternion,
  fromRotationVector,
  type Mat3,
  multiply,
  rotate,
  toQuaternion,
} from '../math/rotation.js';
import { median } from '../math/statistics.js';
import { add, cross, dot, length, lerp, normalize, subtract, UP, type Vec3 } from '../math/vec3.js';
import type { BodyCapture, Pose } from './pose.js';
import { jointIndex, KINECT_SKELETON, parentsFirst } from './skeleton.js';

/** The Kinect skeleton at one moment, in any right-handed space with +Y up. */
export interface JointSample {
  time: number;
  positions: Vec3[];
  /** 0 where the position means nothing. */
  confidences: number[];
}

const { joints: JOINTS } = KINECT_SKELETON;
const ORDER = parentsFirst(KINECT_SKELETON);
const at = (name: string): number => jointIndex(KINECT_SKELETON, name);
const [ROOT, HEAD, LEFT, RIGHT] = ['spineBase', 'head', 'shoulderLeft', 'shoulderRight'].map(at);
const FEET = ['footLeft', 'footRight'].map(at);
/** A skeleton whose feet are less than this far below its hips is sitting, or has its legs out of view. */
const MIN_LEG_DROP_M = 0.55;

/** A capture of these samples, with lost joints filled in, moved to stand over the origin and face -Z. */
export function captureBody(samples: JointSample[]): BodyCapture {
  const seen = samples.filter(({ confidences }) => confidences.some((confidence) => confidence > 0));
  if (seen.length < 2) throw new InputError('A clip needs at least two frames in which someone is tracked.');
  const filled = fillLostJoints(seen);
  const [first] = filled;
  const soles = filled.map((positions) => Math.min(...FEET.map((foot) => positions[foot][1])));
  const hips = median(filled.map((positions) => positions[ROOT][1]));
  const floor =
    hips - median(soles) > MIN_LEG_DROP_M ? median(soles) - JOINTS[FEET[0]].rest[1] : hips - JOINTS[ROOT].rest[1];
  const origin: Vec3 = [first[ROOT][0], floor, first[ROOT][2]];
  const across = subtract(first[RIGHT], first[LEFT]);
  const turn = fromRotationVector([0, Math.atan2(across[2], across[0]), 0]);
  return {
    header: KINECT_SKELETON,
    times: seen.map(({ time }) => time - seen[0].time),
    frames: filled.map((positions, frame) =>
      posed(
        positions.map((position) => rotate(turn, subtract(position, origin))),
        seen[frame].confidences,
      ),
    ),
  };
}

/** A lost joint keeps its place beside its parent, between where it was last and next seen, or as at rest if it never was. */
function fillLostJoints(samples: JointSample[]): Vec3[][] {
  const filled = samples.map(({ positions }) => [...positions]);
  // The root has no parent, so it hangs from the head, or else from whatever is seen.
  const anchors = samples.map(({ confidences }) =>
    confidences[HEAD] > 0 ? HEAD : confidences.findIndex((confidence) => confidence > 0),
  );
  for (const joint of ORDER) {
    const known = [...samples.keys()].filter((frame) => samples[frame].confidences[joint] > 0);
    let next = 0;
    for (const [frame, { time, confidences }] of samples.entries()) {
      if (known[next] === frame) next++;
      if (confidences[joint] > 0) continue;
      const base = joint === ROOT ? anchors[frame] : JOINTS[joint].parent;
      const offsetIn = (other: number): Vec3 => subtract(filled[other][joint], filled[other][base]);
      const [before, after] = [known[next - 1] ?? known[next], known[next] ?? known[next - 1]];
      const isKnown =
        known.length > 0 && (joint !== ROOT || [before, after].every((other) => samples[other].confidences[base] > 0));
      const share = before === after ? 0 : (time - samples[before].time) / (samples[after].time - samples[before].time);
      const offset = isKnown
        ? lerp(offsetIn(before), offsetIn(after), share)
        : subtract(JOINTS[joint].rest, JOINTS[base].rest);
      filled[frame][joint] = add(filled[frame][base], offset);
    }
  }
  return filled;
}

/** Positions alone give no twist, so each bone turns with its parent and then by the shortest way. */
function posed(positions: Vec3[], confidences: number[]): Pose {
  const turns: Mat3[] = [];
  for (const joint of ORDER) {
    const { parent, rest } = JOINTS[joint];
    if (parent < 0) {
      const [x, , z] = subtract(positions[RIGHT], positions[LEFT]);
      const right: Vec3 = x === 0 && z === 0 ? [1, 0, 0] : normalize([x, 0, z]);
      turns[joint] = fromColumns(right, UP, cross(right, UP));
      continue;
    }
    const carried = rotate(turns[parent], subtract(rest, JOINTS[parent].rest));
    turns[joint] = multiply(shortestTurn(carried, subtract(positions[joint], positions[parent])), turns[parent]);
  }
  return positions.map((position, joint) => ({
    position,
    quaternion: toQuaternion(turns[joint]),
    confidence: confidences[joint],
  }));
}

function shortestTurn(from: Vec3, to: Vec3): Mat3 {
  const [x, y, z] = cross(from, to);
  const w = length(from) * length(to) + dot(from, to);
  const norm = Math.hypot(x, y, z, w);
  return fromQuaternion(
    norm > 1e-12 ? [x / norm, y / norm, z / norm, w / norm] : length(to) > 0 ? [1, 0, 0, 0] : [0, 0, 0, 1],
  );
}
