import { between, heading, inner, limit, minus, norm, outer, plus, times, unit, type Vector } from '../vectors.js';

export type BodyPart = 'skin' | 'hair' | 'shirt' | 'trousers' | 'shoe' | 'ball';

export interface Capsule {
  from: Vector;
  to: Vector;
  radius: number;
  part: BodyPart;
}

/** A person at one instant. */
export interface Body {
  /** The centre of the head. */
  head: Vector;
  /** Where they look. */
  gaze: Vector;
  capsules: Capsule[];
  /** The Kinect skeleton's, in its order. */
  joints: Vector[];
}

/** What sets one person apart from another. */
export interface Build {
  /** 1 is an adult of 1.74 m. */
  size: number;
  /** Such hair returns no infrared, and so gives no depth. */
  hasDarkHair: boolean;
  /** How far loose clothes stand off the trunk and the arms. */
  looseness: number;
}

export const ADULT: Build = { size: 1, hasDarkHair: false, looseness: 0 };

/** Moves a hand's centre towards `point` by `share`, against a surface with that normal. */
export interface Reach {
  point: Vector;
  normal: Vector;
  share: number;
  isFist?: boolean;
}

export interface Posture {
  /** On the floor, between the feet. */
  position: Vector;
  yaw: number;
  /** Radians through the walking cycle, and how fully they stride: 1 is a walk, and 1.5 a run. */
  gait: number;
  stride: number;
  lean: number;
  /** How far the hips have sunk. */
  crouch: number;
  /** The right one. */
  hand?: Reach;
  leftHand?: Reach;
  /** Moves the right sole towards `point` by `share`. */
  foot?: { point: Vector; share: number };
  gaze?: Vector;
}

export const HIP_HEIGHT = 0.92;
export const TORSO_LENGTH = 0.5;
export const PALM_RADIUS = 0.014;
export const FIST_RADIUS = 0.042;
export const SHOULDER_HALF_WIDTH = 0.19;
const SHOE_RADIUS = 0.042;
const UP: Vector = [0, 1, 0];

export function poseBody(posture: Posture, { size, hasDarkHair, looseness }: Build = ADULT): Body {
  const sized = (point: Vector, factor = size): Vector => between(posture.position, point, factor);
  const asAdult = <T extends { point: Vector }>(goal?: T): T | undefined =>
    goal && { ...goal, point: sized(goal.point, 1 / size) };
  const { hand, leftHand, foot } = posture;
  const adult = poseAdult({ ...posture, hand: asAdult(hand), leftHand: asAdult(leftHand), foot: asAdult(foot) });
  const capsules = adult.capsules.map(({ from, to, radius, part }, i) => ({
    from: sized(from),
    to: sized(to),
    // A child's head is large for its body.
    radius: i === 0 ? radius * size ** 0.4 : radius * size + (part === 'shirt' ? looseness : 0),
    part,
  }));
  const head = sized(adult.head);
  if (hasDarkHair) {
    const crown = plus(plus(head, UP, 0.02), heading(posture.yaw), -0.015);
    capsules.push({ from: crown, to: plus(crown, UP, 0.005), radius: capsules[0].radius, part: 'hair' });
  }
  return { head, gaze: adult.gaze, capsules, joints: adult.joints.map((joint) => sized(joint)) };
}

function poseAdult(posture: Posture): Body {
  const { position, yaw, gait, stride, lean, crouch } = posture;
  const ahead = heading(yaw);
  const right = heading(yaw - Math.PI / 2);
  const hips = plus(position, UP, HIP_HEIGHT - crouch - 0.025 * stride * Math.sin(gait) ** 2);
  const spine = plus(times(UP, Math.cos(lean)), ahead, Math.sin(lean));
  const neck = plus(hips, spine, TORSO_LENGTH);
  const head = plus(neck, unit(plus(spine, UP)), 0.21);
  const capsules: Capsule[] = [
    { from: plus(head, UP, -0.015), to: plus(head, UP, 0.015), radius: 0.095, part: 'skin' },
    { from: neck, to: head, radius: 0.048, part: 'skin' },
    { from: plus(hips, right, -0.06), to: plus(hips, right, 0.06), radius: 0.115, part: 'trousers' },
  ];
  const sides: { arm: Capsule[]; leg: Capsule[] }[] = [];
  for (const side of [-1, 1]) {
    const swing = side * stride * Math.sin(gait);
    const shoulder = plus(neck, right, side * SHOULDER_HALF_WIDTH);
    const restingPalm = plus(
      plus(plus(shoulder, UP, -0.62 + 0.4 * crouch), right, side * 0.07),
      ahead,
      0.06 - 0.2 * swing,
    );
    const lift = 0.07 * stride ** 2 * Math.max(0, side * Math.cos(gait));
    const restingSole = plus(plus(plus(position, right, side * 0.1), ahead, 0.3 * swing), UP, lift);
    const sole = side > 0 && posture.foot ? between(restingSole, posture.foot.point, posture.foot.share) : restingSole;
    const limbs = {
      arm: arm(shoulder, restingPalm, times(right, -side), side > 0 ? posture.hand : posture.leftHand),
      leg: leg(plus(hips, right, side * 0.09), sole, ahead),
    };
    sides.push(limbs);
    capsules.push(
      {
        from: plus(plus(hips, spine, 0.1), right, side * 0.045),
        to: plus(plus(neck, spine, -0.07), right, side * 0.075),
        radius: 0.11,
        part: 'shirt',
      },
      ...limbs.arm,
      ...limbs.leg,
    );
  }
  const joints = [
    hips,
    between(hips, neck, 0.55),
    between(neck, head, 0.35),
    head,
    ...sides.flatMap(({ arm: [upper, lower, , palm] }) => [
      upper.from,
      upper.to,
      lower.to,
      between(palm.from, palm.to, 0.5),
    ]),
    ...sides.flatMap(({ leg: [thigh, shin, shoe] }) => [thigh.from, thigh.to, shin.to, shoe.to]),
    neck,
    ...sides.flatMap(({ arm: [, , edge, palm] }) => [palm.to, between(edge.from, edge.to, 0.5)]),
  ];
  return { head, gaze: posture.gaze ?? plus(head, plus(ahead, UP, -0.35), 3), capsules, joints };
}

function arm(shoulder: Vector, restingPalm: Vector, inwards: Vector, reach?: Reach): Capsule[] {
  const palm = reach ? between(restingPalm, reach.point, reach.share) : restingPalm;
  const back = unit(reach ? between(times(inwards, -1), reach.normal, reach.share) : times(inwards, -1));
  const outwards = plus(minus(palm, shoulder), UP, 0.3 * (reach?.share ?? 0) * (1 - Math.abs(back[1])));
  const fingers = unit(plus(outwards, back, -inner(outwards, back)));
  const wrist = plus(plus(palm, fingers, -0.085), back, 0.022);
  const elbow = bend(shoulder, wrist, 0.29, plus(plus(back, inwards, -0.7), UP, -0.5));
  const across = outer(fingers, back);
  const hand = [-0.028, 0, 0.028].map((offset): Capsule => {
    const middle = plus(palm, across, reach?.isFist ? offset / 4 : offset);
    if (reach?.isFist) return { from: plus(middle, fingers, -0.01), to: middle, radius: FIST_RADIUS, part: 'skin' };
    return { from: plus(middle, fingers, -0.06), to: plus(middle, fingers, 0.07), radius: PALM_RADIUS, part: 'skin' };
  });
  return [
    { from: shoulder, to: elbow, radius: 0.048, part: 'shirt' },
    { from: elbow, to: wrist, radius: 0.033, part: 'skin' },
    ...hand,
  ];
}

function leg(hip: Vector, sole: Vector, ahead: Vector): Capsule[] {
  const middle = plus(sole, UP, SHOE_RADIUS);
  const ankle = plus(plus(middle, ahead, -0.06), UP, 0.07);
  const knee = bend(hip, ankle, 0.41, ahead);
  return [
    { from: hip, to: knee, radius: 0.075, part: 'trousers' },
    { from: knee, to: ankle, radius: 0.052, part: 'trousers' },
    { from: plus(middle, ahead, -0.08), to: plus(middle, ahead, 0.09), radius: SHOE_RADIUS, part: 'shoe' },
  ];
}

/** The joint between two bones of equal length, bent towards `pole`. Out of reach, they stretch. */
function bend(from: Vector, to: Vector, bone: number, pole: Vector): Vector {
  const span = minus(to, from);
  const sideways = plus(pole, span, -inner(pole, span) / inner(span, span));
  const offset = Math.sqrt(limit(bone ** 2 - inner(span, span) / 4, 0, 1));
  return plus(between(from, to, 0.5), sideways, offset / (norm(sideways) || 1));
}

/** How far a point is from a capsule's surface. */
export function gapToCapsule({ from, to, radius }: Capsule, point: Vector): number {
  const axis = minus(to, from);
  return (
    norm(minus(point, plus(from, axis, limit(inner(minus(point, from), axis) / inner(axis, axis), 0, 1)))) - radius
  );
}
