import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { Feed } from '../protocol/feed.js';
import { downstreamSchema } from '../protocol/messages.js';
import { decode } from '../protocol/wire.js';
import { boxRoom } from '../room/box-room.js';
import { BitReader, BitWriter } from './bits.js';
import { DeltaEncoder } from './delta-encoder.js';
import { copyOf, matchesCopy } from './plain-data.js';
import { GameRuntime } from './runtime.js';

const room = boxRoom([4, 2.5, 3]);

/** A game, the master's feed, and pages that follow it through the wire's real bytes. */
function network(definition, seed = 1) {
  const game = new GameRuntime({ state: {}, kinds: { dot: { n: 0 } }, ...definition }, { room, rig: null, seed });
  const [encoder, feed] = [new DeltaEncoder(), new Feed()];
  const publish = () => {
    const delta = structuredClone(encoder.next(game, 0));
    if (delta?.revision === 1) feed.apply({ ...delta, type: 'snapshot', run: 'a', entities: delta.spawned });
    else if (delta) feed.apply({ type: 'delta', ...delta });
  };
  const join = () => {
    const page = { feed: new Feed(), bytes: 0, readyState: 1, bufferedAmount: 0, addEventListener() {} };
    page.send = (bytes) => {
      page.bytes += bytes.length;
      expect(page.feed.apply(decode(downstreamSchema, bytes))).toBe(true);
    };
    feed.follow(page);
    return page;
  };
  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) {
      game.step();
      publish();
    }
  };
  return { game, publish, join, run };
}

test('whole numbers come back from their bits', () => {
  const writer = new BitWriter();
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -(2 ** 28), max: 2 ** 28 }))),
      (values) => {
        for (const value of values) writer.signed(value);
        const reader = new BitReader(writer.finish());
        expect(values.map(() => reader.signed() + 0)).toEqual(values);
      },
    ),
    SEEDED,
  );
});

test('a value matches a copy exactly when its own copy equals that one', () => {
  const value = fc.anything({
    key: fc.constantFrom('a', 'b'),
    maxDepth: 2,
    values: [fc.constantFrom(0, 1, 'a', null, undefined, Number.NaN)],
  });
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(matchesCopy(a, copyOf(a))).toBe(true);
      if (matchesCopy(a, copyOf(b))) expect(copyOf(a)).toEqual(copyOf(b));
    }),
    SEEDED,
  );
});

test('pages follow any game to half a millimetre, whenever they join and however they lag', () => {
  const tick = (game) => {
    const { random } = game;
    if (random() < 0.3) game.spawn('dot', { position: [random(), random(), random()] }, { lifetime: random() });
    if (random() < 0.1) game.state.score = random();
    for (const dot of game.all('dot')) {
      if (dot.id % 3 === 0) dot.position[0] += 0.013;
      if (random() < 0.1) dot.position = [300 * random(), -random(), 0];
      if (random() < 0.1) dot.quaternion = [Math.sin(game.time), 0, 0, Math.cos(game.time)];
      if (random() < 0.05) dot.data.n++;
      if (random() < 0.05) dot.radius = random();
    }
  };
  fc.assert(
    fc.property(
      fc.nat(),
      fc.array(fc.constantFrom('run', 'skip', 'join', 'lag'), { minLength: 20 }),
      (seed, script) => {
        const { game, join, run, publish } = network({ tick }, seed);
        const pages = [join()];
        for (const move of script) {
          if (move === 'join') pages.push(join());
          if (move === 'lag') pages[0].bufferedAmount = 1e7 - pages[0].bufferedAmount;
          if (move === 'skip') game.step();
          else run(4);
        }
        pages[0].bufferedAmount = 0;
        game.state.isOver = true;
        publish();
        for (const { feed } of pages) {
          expect(feed.game.state).toEqual(game.state);
          expect([...feed.game.entities.keys()]).toEqual([...game.entities.keys()]);
          for (const { id, position, quaternion, data, radius } of game.entities.values()) {
            const shown = feed.game.entities.get(id);
            expect([shown.data, shown.radius]).toEqual([data, radius]);
            const errors = [...position, ...quaternion].map((value, i) =>
              Math.abs(value - [...shown.position, ...shown.quaternion][i]),
            );
            expect(Math.max(...errors)).toBeLessThan(0.0005);
          }
        }
      },
    ),
    { ...SEEDED, numRuns: 8 },
  );
});

test('an event reaches a page once, even through a snapshot, and never one that joins later', () => {
  const { game, join, run } = network({
    start: (game) => game.emit('start'),
    tick: (game) => (game.state.t = game.time),
  });
  const [quick, slow] = [join(), join()];
  const heard = ({ feed }) => feed.game.takeEvents(game.time).map(({ name }) => name);
  run(2);
  expect([heard(quick), heard(slow)]).toEqual([['start'], ['start']]);
  slow.bufferedAmount = 1e7;
  game.emit('bang', [1, 2, 3], { loud: true });
  run(30);
  const late = join();
  slow.bufferedAmount = 0;
  game.emit('after');
  run(2);
  expect([heard(quick), heard(slow), heard(late)]).toEqual([['bang', 'after'], ['bang', 'after'], ['after']]);
  run(2);
  expect([heard(quick), heard(slow), heard(late)]).toEqual([[], [], []]);
});

test('a game that changes everything at random is sent less often, and stays under 5 Mbit/s', () => {
  const { join, run } = network({
    start(game) {
      for (let i = 0; i < 500; i++) game.spawn('dot', { position: [0, 0, 0] });
    },
    tick(game) {
      for (const dot of game.all('dot')) [dot.position[0], dot.data.n] = [game.random(), game.random()];
    },
  });
  const page = join();
  run(30);
  page.bytes = 0;
  run(120);
  expect((8 * page.bytes) / 2).toBeGreaterThan(2e6);
  expect((8 * page.bytes) / 2).toBeLessThan(5e6);
});

test('a position that is not a number stops the game, and names the kind', () => {
  const { game, run } = network({});
  game.spawn('dot', { position: [0, 0, 0] }).position[1] = Number.NaN;
  expect(() => run(1)).toThrow(/position of a "dot" became \[0,NaN,0\]/);
});

test('a page that lags in a large game never costs more bytes than one that keeps up', () => {
  const { join, run } = network({
    start(game) {
      for (let i = 0; i < 300; i++) game.spawn('dot', { position: [0, 0, 0] });
    },
    tick(game) {
      for (const dot of game.all('dot')) dot.position[0] = Math.sin(dot.id + game.time);
    },
  });
  const [quick, slow] = [join(), join()];
  for (let round = 0; round < 10; round++) {
    slow.bufferedAmount = round % 2 ? 1e7 : 0;
    run(10);
  }
  expect(slow.feed.game.revision).toBe(90);
  expect(slow.bytes).toBeLessThan(quick.bytes);
});
