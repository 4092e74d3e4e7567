import type { Quaternion } from '../math/rotation.js';
import { lerp, type Vec3 } from '../math/vec3.js';
import { type Capture, type Clip, frameAt, type Playback } from './clip.js';
import { oppositeJoints, type Skeleton } from './skeleton.js';

/** In the clip's own space: the floor is y = 0, and the body starts over the origin, facing -Z. */
export interface JointPose {
  position: Vec3;
  /** Turns the bone that ends at this joint from its rest pose. */
  quaternion: Quaternion;
  /** 1 tracked, 0.5 inferred by the sensor, 0 lost and filled in. */
  confidence: number;
}

/** One for each joint of the skeleton. */
export type Pose = JointPose[];
export type BodyClip = Clip<Skeleton, Pose>;
export type BodyCapture = Capture<Skeleton, Pose>;

export function slerp(from: Quaternion, to: Quaternion, share: number): Quaternion {
  const cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const weight = (part: number): number => (angle < 1e-4 ? part : Math.sin(part * angle) / Math.sin(angle));
  // A quaternion and its negative are one rotation, so the nearer of the two is taken.
  const [a, b] = [weight(1 - share), weight(share) * (cosine < 0 ? -1 : 1)];
  return from.map((value, i) => a * value + b * to[i]) as Quaternion;
}

export function blendPoses(from: Pose, to: Pose, share: number): Pose {
  return from.map(({ position, quaternion, confidence }, joint) => ({
    position: lerp(position, to[joint].position, share),
    quaternion: slerp(quaternion, to[joint].quaternion, share),
    confidence: share < 0.5 ? confidence : to[joint].confidence,
  }));
}

function mirrorPose(pose: Pose, opposites: number[]): Pose {
  return opposites.map((opposite) => {
    const { position: p, quaternion: q, confidence } = pose[opposite];
    return { position: [0 - p[0], p[1], p[2]], quaternion: [q[0], 0 - q[1], 0 - q[2], q[3]], confidence };
  });
}

/** Swaps left and right. */
export function mirror<Motion extends BodyClip | BodyCapture>(motion: Motion): Motion {
  const opposites = oppositeJoints(motion.header);
  return { ...motion, frames: motion.frames.map((pose) => mirrorPose(pose, opposites)) };
}

/** A clip's pose `time` seconds into playing it, with one entry for each of `clip.header.joints`. */
export function poseAt(clip: BodyClip, time: number, playback: Playback & { mirror?: boolean } = {}): Pose {
  const pose = frameAt(clip, time, blendPoses, playback);
  return playback.mirror ? mirrorPose(pose, oppositeJoints(clip.header)) : pose;
}
