import type { Clock } from '../devices/clock.js';
import { Backlog } from './backlog.js';
import type { Feed } from './feed.js';
import { type Hello, type Upstream, upstreamSchema } from './messages.js';
import { decode, decodeHello, isOpen, refuse, send, type Wire } from './wire.js';

export interface DownlinkOptions {
  feed: Feed;
  /** The master's time. */
  clock: Pick<Clock, 'now'>;
  /** Admits a peer by returning the handler for its messages, or refuses it by throwing. */
  admit(hello: Hello): (message: Upstream) => void;
}

// Node and browsers both have these, but the standard library's types do not.
declare function setTimeout(callback: () => void, milliseconds: number): unknown;
declare function clearTimeout(timer: unknown): void;

const HELLO_TIMEOUT_MS = 20_000;
/** A browser that draws slowly answers slowly, and fewer deltas would not help it. */
const ALLOWED_BACKLOG_SECONDS = { unit: 0.3, viewer: 2, page: 2 };

/** Serves one peer: takes its hello, then feeds it, answers its pings, and drops it if it breaks the protocol. */
export function serveDownlink(wire: Wire, { feed, clock, admit }: DownlinkOptions): void {
  let peer: { handle(message: Upstream): void; backlog: Backlog; follower: Wire } | null = null;
  wire.addEventListener('error', () => {});
  const silence = setTimeout(() => refuse(wire, 'No hello came.'), HELLO_TIMEOUT_MS);
  wire.addEventListener('close', () => clearTimeout(silence));
  wire.addEventListener('message', ({ data }) => {
    // What a refused peer has already sent still arrives.
    if (!isOpen(wire)) return;
    try {
      if (!peer) {
        clearTimeout(silence);
        const hello = decodeHello(data);
        const backlog = new Backlog(ALLOWED_BACKLOG_SECONDS[hello.role]);
        peer = { handle: admit(hello), backlog, follower: paced(wire, backlog, clock) };
        feed.follow(peer.follower);
        return;
      }
      const message = decode(upstreamSchema, data);
      if (message.type === 'ping') {
        if (message.heard !== undefined) peer.backlog.echoed(message.heard, clock.now());
        send(wire, { type: 'pong', sent: message.sent, time: clock.now() });
      }
      if (message.type === 'resync') feed.catchUp(peer.follower);
      peer.handle(message);
    } catch (error) {
      refuse(wire, error);
    }
  });
}

/** A feed skips a follower whose socket is full. This wire looks full whenever its peer is behind. */
function paced(wire: Wire, backlog: Backlog, clock: DownlinkOptions['clock']): Wire {
  return {
    binaryType: wire.binaryType,
    get readyState() {
      return wire.readyState;
    },
    get bufferedAmount() {
      return backlog.isFull(clock.now()) ? Number.POSITIVE_INFINITY : wire.bufferedAmount;
    },
    send(bytes) {
      wire.send(bytes);
      backlog.sent(clock.now());
    },
    close: wire.close.bind(wire),
    addEventListener: wire.addEventListener.bind(wire),
  };
}
