import { systemClock } from '../../shared/devices/clock.js';
import { Feed } from '../../shared/protocol/feed.js';
import { PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { Uplink } from '../../shared/protocol/uplink.js';

/** Follows the master that served this page, for pages that draw no stage. */
export function followMaster(): { feed: Feed; uplink: Uplink } {
  const feed = new Feed();
  const uplink = new Uplink({
    feed,
    clock: systemClock,
    connect: () => new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`),
    hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
  });
  return { feed, uplink };
}
