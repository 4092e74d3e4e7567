import { hostname } from 'node:os';
import type { OscArgInput, OscMessageInput } from 'osc-min';
import type { Vec2 } from '../../shared/math/vec3.js';
import { int, text } from './osc-sockets.js';

export const CURSORS = '/tuio/2Dcur';
/** By this a master knows its own frames if they come back to it. */
export const OWN_SOURCE = `roomlight-${process.pid}@${hostname()}`;

/** The reference tracker repeats its state this often, for a client that has just joined or has lost a packet. */
const REFRESH_SECONDS = 1;
const REFRESH_FRAME = -1;
const LAST_FRAME = 2 ** 31 - 1;
/** Two sensors may report one hand within a moment, which says nothing of its speed. */
const SHORTEST_STEP_SECONDS = 0.01;

interface Cursor {
  place: Vec2;
  velocity: Vec2;
  acceleration: number;
  time: number;
}

/** Turns the touches of one surface into TUIO 1.1 frames. */
export class TuioEncoder {
  private readonly cursors = new Map<number, Cursor>();
  private frame = 0;
  private sentAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly send: (bundle: OscMessageInput[]) => void) {}

  move(id: number, place: Vec2, time: number): void {
    const before = this.cursors.get(id);
    const seconds = Math.max(SHORTEST_STEP_SECONDS, time - (before?.time ?? time));
    const velocity = place.map((value, axis) => (value - (before?.place[axis] ?? value)) / seconds) as Vec2;
    const acceleration = (Math.hypot(...velocity) - Math.hypot(...(before?.velocity ?? []))) / seconds;
    this.cursors.set(id, { place, velocity, acceleration, time });
    this.sendFrame([id], time);
  }

  lift(id: number, time: number): void {
    if (this.cursors.delete(id)) this.sendFrame([], time);
  }

  /** Call this often. */
  refresh(time: number): void {
    if (time - this.sentAt >= REFRESH_SECONDS) this.sendFrame([...this.cursors.keys()], time, REFRESH_FRAME);
  }

  private sendFrame(changed: number[], time: number, frame = (this.frame % LAST_FRAME) + 1): void {
    const message = (command: string, ...args: OscArgInput[]): OscMessageInput => ({
      address: CURSORS,
      args: [command, ...args],
    });
    const sets = [...this.cursors].filter(([id]) => changed.includes(id));
    this.send([
      message('source', text(OWN_SOURCE)),
      message('alive', ...[...this.cursors.keys()].map(int)),
      ...sets.map(([id, { place, velocity, acceleration }]) =>
        message('set', int(id), ...place, ...velocity, acceleration),
      ),
      message('fseq', int(frame)),
    ]);
    this.sentAt = time;
    if (frame !== REFRESH_FRAME) this.frame = frame;
  }
}
