import type { Vec3 } from '../math/vec3.js';

export interface Joint {
  name: string;
  /** Its parent's index, or -1 for the root. */
  parent: number;
  /** Where it is when the body stands at the origin with its arms down, facing -Z. */
  rest: Vec3;
}

export interface Skeleton {
  joints: Joint[];
}

const arm = (side: string, x: number): [string, string, Vec3][] => [
  [`shoulder${side}`, 'spineShoulder', [0.18 * x, 1.38, 0]],
  [`elbow${side}`, `shoulder${side}`, [0.25 * x, 1.12, 0]],
  [`wrist${side}`, `elbow${side}`, [0.29 * x, 0.88, -0.03]],
  [`hand${side}`, `wrist${side}`, [0.3 * x, 0.81, -0.04]],
];
const leg = (side: string, x: number): [string, string, Vec3][] => [
  [`hip${side}`, 'spineBase', [0.08 * x, 0.9, 0]],
  [`knee${side}`, `hip${side}`, [0.1 * x, 0.5, -0.02]],
  [`ankle${side}`, `knee${side}`, [0.11 * x, 0.1, 0.02]],
  [`foot${side}`, `ankle${side}`, [0.12 * x, 0.04, -0.1]],
];
const fingers = (side: string, x: number): [string, string, Vec3][] => [
  [`handTip${side}`, `hand${side}`, [0.3 * x, 0.74, -0.05]],
  [`thumb${side}`, `wrist${side}`, [0.28 * x, 0.81, -0.08]],
];

const KINECT_JOINTS: [name: string, parent: string, rest: Vec3][] = [
  ['spineBase', '', [0, 0.92, 0]],
  ['spineMid', 'spineBase', [0, 1.2, 0]],
  ['neck', 'spineShoulder', [0, 1.49, 0]],
  ['head', 'neck', [0, 1.63, 0]],
  ...arm('Left', -1),
  ...arm('Right', 1),
  ...leg('Left', -1),
  ...leg('Right', 1),
  ['spineShoulder', 'spineMid', [0, 1.42, 0]],
  ...fingers('Left', -1),
  ...fingers('Right', 1),
];

/** The Kinect v2's 25 joints, in the order of its SDK. */
export const KINECT_SKELETON: Skeleton = {
  joints: KINECT_JOINTS.map(([name, parent, rest]) => ({
    name,
    parent: KINECT_JOINTS.findIndex(([each]) => each === parent),
    rest,
  })),
};

/** -1 when the skeleton has no such joint. */
export function jointIndex({ joints }: Skeleton, name: string): number {
  return joints.findIndex((joint) => joint.name === name);
}

/** Every joint that leads to the root, each after its parent. */
export function parentsFirst({ joints }: Skeleton): number[] {
  const order = [-1];
  for (const parent of order)
    for (const [index, joint] of joints.entries()) if (joint.parent === parent) order.push(index);
  return order.slice(1);
}

/** For each joint, the same one on the other side of the body. */
export function oppositeJoints(skeleton: Skeleton): number[] {
  return skeleton.joints.map(({ name }, index) => {
    const opposite = jointIndex(
      skeleton,
      name.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left')),
    );
    return opposite < 0 ? index : opposite;
  });
}
