import type { BufferGeometry } from 'three';
import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { LightPlan } from '../../../shared/light/light-plan.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { type Room, withGapsClosed } from '../../../shared/room/room.js';
import { type ViewRoom, viewRoom } from '../view/view-room.js';
import { roomGeometry, surfaceGeometries } from './room-geometry.js';

/** All that follows from a rig and a room. It takes a while to work out, so it outlives a change of experience. */
export class Setting {
  /** What each of the rig's projectors reaches. */
  readonly reaches: DepthBuffer[];
  readonly light: LightPlan;
  readonly viewRoom: ViewRoom;
  /** Without guessed surface, which must hide no object. */
  readonly shape: BufferGeometry;
  readonly surfaceShapes: BufferGeometry[];

  constructor(
    readonly rig: Rig,
    readonly room: Room,
  ) {
    const whole = withGapsClosed(room);
    this.light = new LightPlan(rig.projectors, whole);
    this.reaches = this.light.reaches;
    this.viewRoom = viewRoom(room);
    this.shape = roomGeometry(room);
    this.surfaceShapes = surfaceGeometries(whole);
  }

  isOf(rig: Rig, room: Room): boolean {
    return isSame(rig, this.rig) && isSame(room, this.room);
  }
}

/** For plain data and typed arrays. */
function isSame(a: unknown, b: unknown): boolean {
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return Object.is(a, b);
  if (ArrayBuffer.isView(a)) {
    const [left, right] = [a, b] as Float32Array[];
    return left.length === right.length && left.every((value, i) => value === right[i]);
  }
  const [left, right] = [a, b] as Record<string, unknown>[];
  return Object.keys({ ...left, ...right }).every((key) => isSame(left[key], right[key]));
}
