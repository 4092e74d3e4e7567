import { GameReplica } from '../game/state.js';
import type { Downstream, FeedMessage, Sensing, Stage, Status, TrackedPlayer } from './messages.js';
import { FULL_OUTPUT, type Output } from './messages.js';
import { encode, send, sendBytes, type Wire } from './wire.js';

const MAX_BACKLOG_BYTES = 512 * 1024;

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
  /** For each follower, whether it has missed something. */
  private readonly followers = new Map<Wire, boolean>();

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
    this.followers.set(wire, false);
    wire.addEventListener('close', () => this.followers.delete(wire));
    send(wire, { type: 'stage', stage: this.stage });
    this.catchUp(wire);
  }

  catchUp(wire: Wire): void {
    if (this.game.hasSnapshot) send(wire, { type: 'snapshot', ...this.game.snapshot() });
    send(wire, { type: 'players', players: this.players });
    send(wire, { type: 'output', output: this.output });
    if (this.sensing) send(wire, { type: 'sensing', sensing: this.sensing });
    if (this.status) send(wire, { type: 'status', status: this.status });
  }

  /** A slow socket is skipped rather than queued for, and gets the present state once it has drained. */
  private broadcast(message: FeedMessage): void {
    const bytes = encode(message);
    for (const [wire, isBehind] of this.followers) {
      if (message.type === 'stage') sendBytes(wire, bytes);
      else if (wire.bufferedAmount > MAX_BACKLOG_BYTES) this.followers.set(wire, true);
      else if (!isBehind) sendBytes(wire, bytes);
      else {
        this.followers.set(wire, false);
        this.catchUp(wire);
      }
    }
  }
}
