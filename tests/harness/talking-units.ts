// A process of units with no devices. Each reports two walking players 30 times a second, and counts the bytes it gets.
import { WebSocket } from 'ws';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { Feed } from '../../shared/protocol/feed.js';
import { PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { Uplink } from '../../shared/protocol/uplink.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';

export interface UnitTraffic {
  /** To the first unit, so far. */
  bytes: number;
  deltas: number;
}

const FRAME_MS = 1000 / 30;
const [url, count] = [process.argv[2], Number(process.argv[3])];
const { model } = virtualRig(boxRoom([4, 2.5, 4])).sensors[0];
const traffic: UnitTraffic = { bytes: 0, deltas: 0 };

for (let i = 0; i < count; i++) {
  const name = `unit-${i + 1}`;
  const info = { product: 'none', model, streams: ['depth' as const], exclusive: [], latency: 0 };
  const uplink = new Uplink({
    clock,
    // Keeping 24 copies of the game would take the processor from the master.
    feed: i === 0 ? new Feed() : Object.assign(new Feed(), { apply: () => true }),
    hello: () => ({
      type: 'hello',
      version: PROTOCOL_VERSION,
      role: 'unit',
      name,
      sensors: [{ name, info }],
      projectors: [],
    }),
    connect: () =>
      new WebSocket(url).on('message', (data) => {
        if (i === 0) traffic.bytes += (data as ArrayBuffer).byteLength;
      }),
    onMessage({ type }) {
      if (i === 0 && type === 'delta') traffic.deltas++;
    },
  });
  const observe = (): void => {
    const time = uplink.masterTime();
    const heads = [1, -1].map((side): Vec3 => [side * Math.cos(time / 2), 1.65, side * Math.sin(time / 2)]);
    const people = heads.map((head) => ({ head, isWhole: true, hand: null }));
    if (uplink.connected)
      uplink.send({ type: 'observation', sensor: name, time, people, contacts: [], shots: [], disturbedShare: 0 });
  };
  setTimeout(() => setInterval(observe, FRAME_MS), (FRAME_MS * i) / count);
}

process.on('message', () => process.send?.(traffic));
process.on('disconnect', () => process.exit());
