import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { seededRandom } from '../math/random.js';
import { ClockSync } from './clock-sync.js';
import { Feed } from './feed.js';
import { downstreamSchema, upstreamSchema } from './messages.js';
import { originRefusal } from './origin.js';
import { decode, decodeHello, encode } from './wire.js';

const delta = (revision) => ({
  type: 'delta',
  revision,
  epoch: 0,
  state: { score: revision },
});

function follower() {
  const wire = { readyState: 1, bufferedAmount: 0, received: [], addEventListener() {} };
  return Object.assign(wire, { send: (bytes) => wire.received.push(decode(downstreamSchema, bytes)) });
}

test('typed arrays survive the wire', () => {
  const message = { type: 'result', id: 1, value: { depth: Float32Array.of(1.5, 2), sources: Uint32Array.of(7) } };
  expect(decode(upstreamSchema, encode(message))).toEqual(message);
});

test('damaged bytes give an error that says so, or a valid message', () => {
  const sound = encode({ type: 'ping', sent: 1.25 });
  fc.assert(
    fc.property(fc.nat(sound.length - 1), fc.nat(255), fc.nat(sound.length), (at, byte, length) => {
      const damaged = Uint8Array.from(sound)
        .fill(byte, at, at + 1)
        .slice(0, length);
      const outcome = (() => {
        try {
          return decode(upstreamSchema, damaged).type;
        } catch (error) {
          return error.message;
        }
      })();
      expect(outcome).toMatch(/^(ping|Unreadable message|Invalid message)/);
    }),
    SEEDED,
  );
});

test('another protocol version is named', () => {
  expect(() => decodeHello(encode({ type: 'hello', role: 'viewer', version: 99 }))).toThrow(/version 99/);
});

test('a gap is refused, and a slow follower gets a snapshot instead of a backlog', () => {
  const [feed, wire] = [new Feed(), follower()];
  feed.apply({ type: 'snapshot', revision: 1, epoch: 0, state: {}, entities: [] });
  feed.follow(wire);
  expect(feed.apply(delta(3))).toBe(false);
  Object.assign(wire, { bufferedAmount: 1e7, received: [] });
  feed.apply(delta(2));
  feed.apply(delta(3));
  expect(wire.received).toEqual([]);
  wire.bufferedAmount = 0;
  feed.apply(delta(4));
  expect(wire.received[0]).toMatchObject({ type: 'snapshot', revision: 4, state: { score: 4 } });
});

test('a slow follower hears that a game has ended before it gets the next one’s stage', () => {
  const [feed, wire] = [new Feed(), follower()];
  feed.apply({ type: 'snapshot', revision: 1, epoch: 0, state: { old: true }, entities: [] });
  feed.follow(wire);
  Object.assign(wire, { bufferedAmount: 1e7, received: [] });
  feed.apply({ type: 'snapshot', revision: 0, epoch: 0, state: {}, entities: [] });
  feed.apply({ type: 'stage', stage: null });
  expect([wire.received[0], wire.received.at(-1)]).toMatchObject([
    { type: 'snapshot', revision: 0 },
    { type: 'stage' },
  ]);
});

test('clocks agree within 5 ms through 40 ms of jitter, and again after a jump', () => {
  const [sync, random] = [new ClockSync(), seededRandom(1)];
  for (const offset of [4, -100]) {
    for (let sent = 0; sent < 24; sent++) {
      const [there, back] = [0, 1].map(() => 0.02 + 0.04 * random());
      sync.add(sent, sent + there + offset, sent + there + back);
    }
    expect(Math.abs(sync.offset - offset)).toBeLessThan(0.005);
  }
});

test.each([
  [{ host: '127.0.0.1:7420' }, true],
  [{ host: 'localhost:7420', origin: 'http://localhost:7420' }, true],
  [{ host: '127.0.0.1:7420', origin: 'http://example.test' }, false],
  [{ host: '127.0.0.1:7420', origin: 'http://127.0.0.1:9999' }, false],
  [{ host: '127.0.0.1:7420', origin: 'null' }, false],
  [{ host: 'example.test:7420', origin: 'http://example.test:7420' }, false],
  [{ host: '127.0.0.1.example.test' }, false],
])('on loopback, %j is admitted: %s', (headers, isAdmitted) => {
  expect(originRefusal(headers, '127.0.0.1') === null).toBe(isAdmitted);
});
