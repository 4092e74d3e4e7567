// The simulator has its own geometry, so that a sign error in the product's cannot cancel out.

export type Vector = [x: number, y: number, z: number];

export const plus = (a: Vector, b: Vector, times = 1): Vector => [
  a[0] + times * b[0],
  a[1] + times * b[1],
  a[2] + times * b[2],
];
export const minus = (a: Vector, b: Vector): Vector => plus(a, b, -1);
export const times = (a: Vector, factor: number): Vector => plus([0, 0, 0], a, factor);
export const inner = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const outer = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const norm = (a: Vector): number => Math.sqrt(inner(a, a));
export const unit = (a: Vector): Vector => times(a, 1 / norm(a));
export const between = (a: Vector, b: Vector, share: number): Vector => plus(a, minus(b, a), share);
export const limit = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
export const DEGREE = Math.PI / 180;

/** Where a device is and how it is turned, as its own axes in the room. */
export interface Stance {
  origin: Vector;
  right: Vector;
  down: Vector;
  forward: Vector;
}

/** The level direction at `yaw`, which is 0 towards -Z and grows to the left. */
export const heading = (yaw: number): Vector => [-Math.sin(yaw), 0, -Math.cos(yaw)];

/** `pitch` grows downwards. */
export function aim(origin: Vector, yaw: number, pitch: number, roll = 0): Stance {
  const forward = plus(times(heading(yaw), Math.cos(pitch)), [0, -Math.sin(pitch), 0]);
  const level = heading(yaw - Math.PI / 2);
  const right = plus(times(level, Math.cos(roll)), outer(forward, level), Math.sin(roll));
  return { origin, right, down: outer(forward, right), forward };
}

export function intoRoom({ right, down, forward }: Stance, [x, y, z]: Vector): Vector {
  return plus(plus(times(right, x), down, y), forward, z);
}

export function intoDevice({ right, down, forward }: Stance, direction: Vector): Vector {
  return [inner(direction, right), inner(direction, down), inner(direction, forward)];
}

/** After a small turn about the device's own three axes. */
export function turned(stance: Stance, turn: Vector): Stance {
  const axis = intoRoom(stance, turn);
  const forward = unit(plus(stance.forward, outer(axis, stance.forward)));
  const down = unit(outer(forward, plus(stance.right, outer(axis, stance.right))));
  return { origin: stance.origin, right: outer(down, forward), down, forward };
}
