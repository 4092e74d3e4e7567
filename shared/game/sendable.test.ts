import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../protocol/message-pack.js';
import { RecentEvents } from './events.js';
import { requireSendable } from './sendable.js';

const gameOf = (state, data = {}) => ({
  state,
  entities: new Map([[1, { kind: 'mole', data }]]),
  events: new RecentEvents(),
});
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
const loop = { list: [] };
loop.list.push(loop);

test.each([
  [gameOf({ small: 1, world: { cells: new Array(2_100_000).fill(0) } }), /^state\.world\.cells is too large/],
  [gameOf({ text: 'é'.repeat(17e6) }), /^state\.text is too large/],
  [gameOf({}, { path: nested(70) }), /^mole\.data\.path is nested more than 60 deep/],
  [gameOf(loop), /^state\.list .* contains itself/],
  [gameOf({}, 5), /data of a "mole" must be an object, and became 5/],
  [gameOf({}, null), /data of a "mole"/],
  [gameOf(null), /^state must be an object/],
])('names the field that cannot be sent (%#)', (game, message) => {
  expect(() => requireSendable(game)).toThrow(message);
});

test('followers read whatever depth it lets through', () => {
  const check = (depth) => {
    const data = { deep: nested(depth) };
    if (depth >= 60) return expect(() => requireSendable(gameOf({}, data))).toThrow(/nested/) && undefined;
    requireSendable(gameOf({}, data));
    expect(unpack(pack({ type: 'snapshot', entities: [{ data }] })).entities[0].data).toEqual(data);
  };
  fc.assert(fc.property(fc.integer({ min: 50, max: 70 }), check), { seed: 1 });
});
