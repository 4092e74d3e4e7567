import type { Clock } from '../devices/clock.js';
import type { Feed } from './feed.js';
import { type Hello, type Upstream, upstreamSchema } from './messages.js';
import { decode, decodeHello, refuse, send, type Wire } from './wire.js';

export interface DownlinkOptions {
  feed: Feed;
  /** The master's time. */
  clock: Pick<Clock, 'now'>;
  /** Admits a peer by returning the handler for its messages, or refuses it by throwing. */
  admit(hello: Hello): (message: Upstream) => void;
}

/** Serves one peer: takes its hello, then feeds it, answers its pings, and drops it if it breaks the protocol. */
export function serveDownlink(wire: Wire, { feed, clock, admit }: DownlinkOptions): void {
  let handle: ((message: Upstream) => void) | null = null;
  let isRefused = false;
  wire.addEventListener('error', () => {});
  wire.addEventListener('message', ({ data }) => {
    if (isRefused) return;
    try {
      if (!handle) {
        handle = admit(decodeHello(data));
        feed.follow(wire);
        return;
      }
      const message = decode(upstreamSchema, data);
      if (message.type === 'ping') send(wire, { type: 'pong', sent: message.sent, time: clock.now() });
      if (message.type === 'resync') feed.catchUp(wire);
      handle(message);
    } catch (error) {
      isRefused = true;
      refuse(wire, error);
    }
  });
}
