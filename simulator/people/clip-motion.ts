import { InputError } from '../../shared/errors.js';
import { durationOf } from '../../shared/motion/clip.js';
import { type BodyClip, poseAt } from '../../shared/motion/pose.js';
import { jointIndex, KINECT_SKELETON } from '../../shared/motion/skeleton.js';
import type { Body, BodyPart, Capsule, Posture } from '../scene/body.js';
import { between, heading, minus, plus, unit, type Vector } from '../vectors.js';
import type { Motion } from './gestures.js';

const LIMBS: [from: string, to: string, radius: number, part: BodyPart][] = [
  ['shoulder', 'elbow', 0.048, 'shirt'],
  ['elbow', 'wrist', 0.033, 'skin'],
  ['wrist', 'handTip', 0.026, 'skin'],
  ['hip', 'knee', 0.075, 'trousers'],
  ['knee', 'ankle', 0.052, 'trousers'],
  ['ankle', 'foot', 0.042, 'shoe'],
];
const UP: Vector = [0, 1, 0];

/** Performs a clip of the Kinect skeleton, starting where and how `stance` stands. */
export function perform(stance: Posture, clip: BodyClip): Motion {
  const indices = KINECT_SKELETON.joints.map(({ name }) => jointIndex(clip.header, name));
  if (indices.includes(-1))
    throw new InputError('A simulated person needs a clip with all joints of the Kinect skeleton.');
  const [right, back] = [heading(stance.yaw - Math.PI / 2), heading(stance.yaw + Math.PI)];
  return {
    duration: durationOf(clip),
    at: () => stance,
    bodyAt(time) {
      const pose = poseAt(clip, time);
      const inRoom = ([x, y, z]: Vector): Vector => plus(plus(plus(stance.position, right, x), UP, y), back, z);
      return flesh(
        indices.map((index) => inRoom(pose[index].position)),
        heading(stance.yaw),
      );
    },
  };
}

function flesh(joints: Vector[], ahead: Vector): Body {
  const at = (name: string): Vector => joints[jointIndex(KINECT_SKELETON, name)];
  const head = at('head');
  const spine = unit(minus(at('spineShoulder'), at('spineBase')));
  const capsules: Capsule[] = [
    { from: plus(head, UP, -0.015), to: plus(head, UP, 0.015), radius: 0.095, part: 'skin' },
    { from: at('spineShoulder'), to: head, radius: 0.048, part: 'skin' },
    { from: at('hipLeft'), to: at('hipRight'), radius: 0.11, part: 'trousers' },
  ];
  for (const side of ['Left', 'Right']) {
    const chest = plus(between(at('spineShoulder'), at(`shoulder${side}`), 0.4), spine, -0.07);
    capsules.push(
      { from: between(at('spineBase'), at(`hip${side}`), 0.5), to: chest, radius: 0.11, part: 'shirt' },
      ...LIMBS.map(([from, to, radius, part]) => ({ from: at(from + side), to: at(to + side), radius, part })),
    );
  }
  return { head, gaze: plus(head, ahead, 3), capsules, joints };
}
