import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineGame } from 'roomlight/game';
import { checkGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import { Site } from '../server/site/site.js';
import { checkInRoom } from '../shared/game/check.js';
import { boxRoom } from '../shared/room/box-room.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const problemsOf = (definition, seconds = 2) =>
  checkGame(defineGame({ state: {}, kinds: {}, ...definition }), { rooms: ['tiny-bedroom'], seconds }).rooms[0]
    .problems;

async function checkSource(tick) {
  const folder = scratch();
  const lines = [
    "import { defineGame } from 'roomlight/game';",
    'export default defineGame({ state: {}, kinds: {}, tick(game) {',
  ];
  writeFileSync(join(folder, 'game.ts'), [...lines, "console.log('noise');", tick, '} });'].join('\n'));
  const { status, stdout, stderr } = await roomlight('check', folder, '--json', '--seconds', '2', '--room', 'bare-box');
  return { status, stderr, problem: stdout && JSON.parse(stdout).rooms[0].problems[0] };
}

test('bots touch, stomp, shoot, walk into things and steer', () => {
  const seen = (what) => (game) => Object.assign(game.state, { [what]: true });
  const { verdict, rooms } = checkGame(
    defineGame({
      state: {},
      kinds: { target: {}, post: {} },
      start(game) {
        for (const on of ['floor', 'wall']) game.spawn('target', game.room.findSpot({ on, reachable: true }));
        game.spawn('post', game.room.findSpot({ on: 'floor', radius: 0.3 }));
      },
      tick(game) {
        if (game.controllers.some((pad) => pad.pressed('a') && pad.leftStick[0] > 0)) seen('steered')(game);
        if (game.players.length === 2) seen('together')(game);
      },
      onHit: { target: (game, _, { by }) => seen(by)(game) },
      onBody: { post: seen('bumped') },
      triggers: { post: { onEnter: seen('entered') } },
    }),
    { rooms: ['living-room'], seconds: 30 },
  );
  expect(verdict).toBe('pass');
  expect(Object.keys(rooms[0].state).sort()).toEqual([
    'bumped',
    'entered',
    'shot',
    'steered',
    'stomp',
    'together',
    'touch',
  ]);
});

test('chance and memory outside the game fail the replay, and name the field', () => {
  let count = 0;
  for (const next of [Math.random, () => count++]) {
    const tick = (game) => Object.assign(game.state, { luck: next() });
    expect(problemsOf({ tick })).toMatchObject([
      { code: 'replay-differs', message: expect.stringContaining('state.luck') },
    ]);
  }
});

test('state that a view cannot get fails', () => {
  const tick = (game) => Object.assign(game.state, { seen: new Set() });
  expect(problemsOf({ tick })).toMatchObject([
    { code: 'not-plain-data', message: expect.stringContaining('state.seen is a Set') },
  ]);
});

test('what cannot be placed warns, unless it is required or has a fallback', () => {
  const start = ({ room }) => {
    const size = [5, 1, 5];
    room.layOut([
      { name: 'pool', on: 'floor', size },
      { name: 'stage', on: 'floor', size, required: true },
    ]);
    room.findSpot({ on: 'wall', radius: 9 });
    room.findSpot({ radius: 9, required: true }, { radius: 0.1 });
  };
  expect(problemsOf({ start }).map(({ severity, message }) => [severity, message.split(' could')[0]])).toEqual([
    ['warn', '"pool"'],
    ['fail', 'The required "stage"'],
    ['warn', 'findSpot({ on: "wall", radius })'],
  ]);
});

test('the command gives the line of an exception, of an endless loop and of a build error', async () => {
  const [thrown, timer, stuck, unbuilt] = await Promise.all([
    checkSource("if (game.time > 1) game.spawn('ghost', { position: [0, 0, 0] });"),
    checkSource('setTimeout(() => {}, 10);'),
    checkSource('while (game.time > 1 && !game.room.findSpot({ radius: 9 }));'),
    checkSource('const = 1;'),
  ]);
  const place = { file: expect.stringMatching(/game\.ts$/), line: 4 };
  expect(thrown).toMatchObject({ status: 1, problem: { code: 'exception', ...place } });
  expect(timer).toMatchObject({ status: 1, problem: { message: expect.stringContaining('game.every'), ...place } });
  expect(stuck).toMatchObject({ status: 1, problem: { code: 'endless-loop', time: 1, ...place } });
  expect(unbuilt).toMatchObject({ status: 2, stderr: expect.stringContaining('game.ts:4: ') });
});

test('a lifetime can be made endless', () => {
  const start = (game) =>
    Object.assign(game.spawn('ball', { position: [0, 1, 0] }, { lifetime: 1 }), { lifetime: Infinity });
  expect(problemsOf({ kinds: { ball: {} }, start })).toEqual([]);
});

test('a site with no rig is lit everywhere, and render prints only its result whatever the game does', async () => {
  const [folder, site] = [scratch(), scratch()];
  const start = "console.log('noise'); game.room.findSpot({ on: 'ceiling', required: true });";
  const source = (more) => `export default { state: {}, kinds: {}, start(game) { ${start} ${more} } };`;
  writeFileSync(join(folder, 'game.ts'), source(''));
  writeFileSync(join(folder, 'draft.ts'), '');
  await new Site(site).save({ room: boxRoom([3, 2.5, 3]) });
  expect(await roomlight('check', folder, '--site', site, '--seconds', '1')).toMatchObject({ status: 0 });
  expect(await roomlight('check', join(folder, 'draft.ts'))).toMatchObject({ status: 2 });
  writeFileSync(join(folder, 'game.ts'), source('game.state.seen = new Set();'));
  const { stdout } = await roomlight('render', folder, '--site', site, '--at', '0', '--out', scratch(), '--json');
  expect(JSON.parse(stdout).files).toHaveLength(5);
});

test('bots, walkers and physics cope with a room that has nothing in it', () => {
  const mesh = { positions: new Float32Array(), indices: new Uint32Array(), colors: new Uint8Array() };
  const plan = { rooms: [], openings: [] };
  const room = { surfaces: [], mesh: { ...mesh, surfaceOfTriangle: new Int32Array() }, plan, tags: [] };
  const definition = defineGame({
    state: { progress: '' },
    kinds: { bug: {}, ball: {} },
    physics: { ball: { falls: 'to-surface' } },
    start(game) {
      for (const kind of ['bug', 'ball']) game.spawn(kind, { position: [0, 0, 0] });
    },
    tick(game) {
      const [bug] = game.all('bug');
      game.walk(bug);
      game.steer(bug, [0, 1]);
      game.state.progress = game.walkTo(bug, [1, 0, 0]);
    },
  });
  const settings = { seconds: 3, seed: 1, supervise: (stretch) => stretch(), explain: () => ({}) };
  expect(checkInRoom(definition, 'void', { room, rig: null }, settings)).toMatchObject({
    problems: [],
    state: { progress: 'blocked' },
  });
});
