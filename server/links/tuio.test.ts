import fc from 'fast-check';
import { toBuffer } from 'osc-min';
import { expect, test } from 'vitest';
import { messagesIn } from './osc-sockets.js';
import { TuioDecoder } from './tuio-in.js';
import { TuioEncoder } from './tuio-out.js';

function decoding() {
  const steps = [];
  const decoder = new TuioDecoder(({ phase, place }) => steps.push([phase, ...place].join(' ')));
  const frame = (number, cursors, time = 0, address = '/tuio/2Dcur') => {
    const sets = Object.entries(cursors).map(([id, place]) => ['set', Number(id), ...place, 0, 0, 0]);
    for (const args of [['alive', ...Object.keys(cursors).map(Number)], ...sets, ['fseq', number]])
      decoder.take({ address, args }, 'lidar', time);
  };
  return { steps, decoder, frame };
}

test('late frames, refreshes and the blobs of cursors change nothing, and a tracker that goes silent lifts its cursors', () => {
  const { steps, decoder, frame } = decoding();
  frame(500, { 1: [0.5, 0.5] });
  frame(500, { 1: [0.5, 0.5] }, 0, '/tuio/2Dblb');
  frame(499, {});
  frame(-1, { 1: [0.5, 0.5] });
  frame(1, { 2: [1.02, 0] });
  expect(() => frame(2, { 2: [640, 480] })).toThrow('not from 0 to 1');
  decoder.review(2);
  expect(steps).toEqual(['down 0.5 0.5', 'up 0.5 0.5', 'down 1 0']);
  decoder.review(4);
  expect(steps.at(-1)).toBe('up 1 0');
});

test('every cursor that is sent lands and lifts once, and a master passes over its own frames', () => {
  const coordinate = fc.integer({ min: 0, max: 64 }).map((step) => step / 64);
  const changes = fc.array(fc.tuple(fc.nat(4), fc.option(fc.tuple(coordinate, coordinate), { freq: 3 })));
  const property = fc.property(changes, (list) => {
    const [other, own, down, expected] = [decoding(), decoding(), new Map(), []];
    const encoder = new TuioEncoder((elements) => {
      const messages = messagesIn(toBuffer({ timetag: [0, 1], elements }));
      for (const message of messages) own.decoder.take(message, 'here', 0);
      for (const message of messages.slice(1)) other.decoder.take(message, 'there', 0);
    });
    for (const [i, [id, place]] of list.entries()) {
      const [before, now] = [down.get(id), place?.join(' ')];
      if (now !== before) expected.push(now ? `${before ? 'move' : 'down'} ${now}` : `up ${before}`);
      down.set(id, now);
      if (place) encoder.move(id, place, i);
      else encoder.lift(id, i);
      encoder.refresh(i + 1);
    }
    expect([other.steps, own.steps]).toEqual([expected, []]);
  });
  fc.assert(property, { seed: 1 });
});
