import type { Clock } from '../devices/clock.js';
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

/** Serves one peer: takes its hello, then feeds it, answers its pings, and drops it if it breaks the protocol. */
export function serveDownlink(wire: Wire, { feed, clock, admit }: DownlinkOptions): void {
  let handle: ((message: Upstream) => void) | null = null;
  wire.addEventListener('error', () => {});
  const silence = setTimeout(() => refuse(wire, 'No hello came.'), HELLO_TIMEOUT_MS);
  wire.addEventListener('close', () => clearTimeout(silence));
  wire.addEventListener('message', ({ data }) => {
    // What a refused peer has already sent still arrives.
    if (!isOpen(wire)) return;
    try {
      if (!handle) {
        clearTimeout(silence);
        handle = admit(decodeHello(data));
        feed.follow(wire);
        return;
      }
      const message = decode(upstreamSchema, data);
      if (message.type === 'ping') send(wire, { type: 'pong', sent: message.sent, time: clock.now() });
      if (message.type === 'resync') feed.catchUp(wire);
      handle(message);
    } catch (error) {
      refuse(wire, error);
    }
  });
}
