import { GameReplica } from '../game/state.js';
import type { Downstream, FeedMessage, Sensing, Stage, Status, TrackedPlayer } from './messages.js';
import { FULL_OUTPUT, type Output } from './messages.js';
import { encode, send, sendBytes, type Wire } from './wire.js';

const MAX_BACKLOG_BYTES = 512 * 1024;
/** About what an entity takes in a snapshot. */
const ENTITY_BYTES = 240;

/** The deltas that a slow follower has missed. Null once a snapshot would be smaller. */
type Arrears = { deltas: Uint8Array<ArrayBuffer>[] | null; bytes: number };

export function isFeedMessage(message: Downstream): message is FeedMessage {
  return message.type !== 'pong' && message.type !== 'call' && message.type !== 'pattern';
}

/** All that a follower knows of the room and its game. It can pass that on to followers of its own. */
export class Feed {
  stage: Stage | null = null;
  readonly game = new GameReplica();
  players: TrackedPlayer[] = [];
  sensing: Sensing | null = null;
  status: Status | null = null;
  output: Output = FULL_OUTPUT;
  /** For each follower, what it has missed, if anything. */
  private readonly followers = new Map<Wire, Arrears | null>();

  /** Applies a message and passes it on. False when it is a delta that follows a missed one. */
  apply(message: FeedMessage): boolean {
    if (message.type === 'delta' && !this.game.apply(message)) return false;
    if (message.type === 'snapshot') this.game.reset(message);
    if (message.type === 'stage') this.stage = message.stage;
    if (message.type === 'players') this.players = message.players;
    if (message.type === 'sensing') this.sensing = message.sensing;
    if (message.type === 'output') this.output = message.output;
    if (message.type === 'status') this.status = message.status;
    if (this.followers.size > 0) this.broadcast(message);
    return true;
  }

  follow(wire: Wire): void {
    this.followers.set(wire, null);
    wire.addEventListener('close', () => this.followers.delete(wire));
    send(wire, { type: 'stage', stage: this.stage });
    this.catchUp(wire);
  }

  catchUp(wire: Wire, deltas: Arrears['deltas'] = null): void {
    if (this.followers.has(wire)) this.followers.set(wire, null);
    if (deltas) for (const delta of deltas) sendBytes(wire, delta);
    else if (this.game.hasSnapshot) send(wire, { type: 'snapshot', ...this.game.snapshot() });
    send(wire, { type: 'players', players: this.players });
    send(wire, { type: 'output', output: this.output });
    if (this.sensing) send(wire, { type: 'sensing', sensing: this.sensing });
    if (this.status) send(wire, { type: 'status', status: this.status });
  }

  /** A slow socket is skipped rather than queued for. Once it has drained, it gets the present state in the fewest bytes. */
  private broadcast(message: FeedMessage): void {
    const bytes = encode(message);
    for (const [wire, known] of this.followers) {
      const isFull = wire.bufferedAmount > MAX_BACKLOG_BYTES;
      // The end of one game must not be overtaken by the view of the next.
      if (message.type === 'stage' && known) this.catchUp(wire, known.deltas);
      if (message.type === 'stage' || !(isFull || known)) {
        sendBytes(wire, bytes);
        continue;
      }
      const arrears = known ?? { deltas: [], bytes: 0 };
      if (message.type === 'delta') {
        arrears.deltas?.push(bytes);
        arrears.bytes += bytes.length;
      }
      if (message.type === 'snapshot' || arrears.bytes > ENTITY_BYTES * this.game.entities.size) arrears.deltas = null;
      if (isFull) this.followers.set(wire, arrears);
      else this.catchUp(wire, arrears.deltas);
    }
  }
}
