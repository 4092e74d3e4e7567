import { InputError } from '../../shared/errors.js';
import type { Touch } from '../../shared/game/definition.js';
import type { Vec2 } from '../../shared/math/vec3.js';
import type { OscMessage } from './osc-sockets.js';
import { CURSORS, OWN_SOURCE } from './tuio-out.js';

const BLOBS = '/tuio/2Dblb';
/** A frame up to this far behind the newest is late. One further behind is from a tracker that has restarted. */
const LATE_FRAMES = 100;
/** A tracker repeats its state every second, so one that is silent for this long has gone. */
const SILENT_SECONDS = 3;
const MOST = { sources: 16, cursors: 128 };
/** A tracker's calibration may put a touch at the rim a little outside. */
const RIM = 0.05;

export interface CursorStep {
  /** The same object from down to up. */
  cursor: object;
  phase: Touch['phase'];
  place: Vec2;
}

/** One profile of one tracker. */
interface Source {
  alive: number[] | null;
  sets: Map<number, Vec2>;
  cursors: Map<number, { place: Vec2 }>;
  frame: number;
  /** When it was last heard, and when a frame of it was last taken. */
  heardAt: number;
  takenAt: number;
  hasHadCursors: boolean;
}

/** Turns TUIO 1.1 messages into the landing, sliding and lifting of cursors. Blobs count where a tracker sends no cursors. */
export class TuioDecoder {
  private readonly sources = new Map<string, Source>();
  /** By sender: the name that the frame under way has given. */
  private readonly names = new Map<string, string>();

  constructor(private readonly onStep: (step: CursorStep) => void) {}

  /** Throws if the message is junk. Other TUIO profiles are passed over. */
  take({ address, args: [command, ...args] }: OscMessage, sender: string, time: number): void {
    if (address !== CURSORS && address !== BLOBS) {
      if (address.startsWith('/tuio/')) return;
      throw new InputError(`${address} is not TUIO 1.1.`);
    }
    if (command === 'source') {
      if (this.names.size >= MOST.sources) this.names.clear();
      return void this.names.set(sender, String(args[0]).slice(0, 200));
    }
    if (!args.every((value) => typeof value === 'number')) throw new InputError(`TUIO's "${command}" takes numbers.`);
    const name = this.names.get(sender) ?? '';
    if (command === 'fseq') this.names.delete(sender);
    if (name === OWN_SOURCE) return;
    const source = this.sourceOf(`${address} ${sender} ${name}`, time);
    if (command === 'alive' && args.length <= MOST.cursors) source.alive = args;
    else if (command === 'set' && args.length >= 3 && source.sets.size < MOST.cursors) {
      const [id, ...place] = args.slice(0, 3);
      if (place.some((value) => value < -RIM || value > 1 + RIM))
        throw new InputError('A TUIO position is not from 0 to 1.');
      source.sets.set(id, place.map((value) => Math.min(1, Math.max(0, value))) as Vec2);
    } else if (command === 'fseq' && args.length === 1) {
      const isTwin = address === BLOBS && this.sources.get(`${CURSORS} ${sender} ${name}`)?.hasHadCursors;
      if (isTwin) source.alive = [];
      this.endFrame(source, args[0], time);
    } else throw new InputError(`TUIO has no "${command}" with ${args.length} numbers, or it has too many cursors.`);
  }

  /** Call this often. It lifts the cursors of trackers that have gone. */
  review(time: number): void {
    for (const [key, source] of this.sources) {
      if (time - source.heardAt < SILENT_SECONDS) continue;
      this.keepOnly(source, []);
      this.sources.delete(key);
    }
  }

  private endFrame(source: Source, frame: number, time: number): void {
    const { alive, sets, cursors } = source;
    [source.alive, source.sets] = [null, new Map()];
    // No packet is a second late, so such a frame is from a tracker that restarted soon after its start.
    const isLate =
      frame > 0 && frame < source.frame && source.frame - frame <= LATE_FRAMES && time - source.takenAt < 1;
    if (isLate) return;
    if (frame > 0) [source.frame, source.takenAt] = [frame, time];
    if (alive) this.keepOnly(source, alive);
    for (const [id, place] of sets) {
      const known = cursors.get(id);
      if (!(alive?.includes(id) ?? known) || known?.place.join() === place.join()) continue;
      const cursor = Object.assign(known ?? {}, { place });
      cursors.set(id, cursor);
      source.hasHadCursors = true;
      this.onStep({ cursor, phase: known ? 'move' : 'down', place });
    }
  }

  private keepOnly({ cursors }: Source, alive: number[]): void {
    for (const [id, cursor] of cursors) {
      if (alive.includes(id)) continue;
      cursors.delete(id);
      this.onStep({ cursor, phase: 'up', place: cursor.place });
    }
  }

  private sourceOf(key: string, time: number): Source {
    const known = this.sources.get(key);
    if (!known && this.sources.size >= MOST.sources) throw new InputError(`More than ${MOST.sources} TUIO sources.`);
    const fresh = { alive: null, sets: new Map(), cursors: new Map(), frame: 0, takenAt: time, hasHadCursors: false };
    const source = Object.assign(known ?? fresh, { heardAt: time });
    this.sources.set(key, source);
    return source;
  }
}
