import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Site } from '../../server/site/site.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';
import { ManualClock } from '../support/manual-clock.js';

const scratch = scratchFolders();

function writeGame(tick, folder = scratch()) {
  const source = `import { defineGame } from 'roomlight/game';
const kept = [];
export default defineGame({ state: { n: 0 }, kinds: { thing: {} }, tick(game) { game.state.n++; ${tick} } });`;
  writeFileSync(join(folder, 'game.ts'), source);
  return folder;
}

/** Its clock stands still, so a failed game is started again only when the test moves it. */
async function masterOf(experience, site = new Site(scratch())) {
  await site.save({ room: boxRoom([4, 2.5, 3]) });
  const clock = new ManualClock();
  const served = await startMaster(site.folder, { experience, clock });
  onTestFinished(served.close);
  const health = async () => (await fetch(new URL('/healthz', served.url))).status;
  const failure = () => until(() => served.master.show.state === 'failed' && served.master.status.alerts[0]);
  return { ...served, ...served.master, clock, health, failure };
}

test.each([
  ['arrays', 'for (let i = 0; i < 2e6; i++) kept.push(game.time);'],
  ['typed arrays', 'if (kept.length < 60) kept.push(new Uint8Array(32e6).fill(1));'],
])('a game that leaks %s is ended, and the master lives', async (_, tick) => {
  const { failure, show } = await masterOf(writeGame(tick));
  expect(await failure()).toMatchObject({ code: 'game-failed', message: expect.stringMatching(/memory/) });
  await show.play('whack-a-mole');
  expect(show.state).toBe('playing');
});

test('a game that throws raises an alert, and is started again with a growing pause until it is mended', async () => {
  const folder = writeGame('if (game.state.n > 5) throw new Error("Oops");');
  const { master, show, clock, url, health, failure } = await masterOf(folder);
  expect((await failure()).message).toMatch(/game\.ts:3: Oops/);
  expect([await health(), (await roomlight('status', '--master', url.href)).status]).toEqual([503, 3]);
  for (const pause of [1, 2, 4]) {
    await failure();
    if (pause === 4) writeGame('', folder);
    clock.time += pause - 0.25;
    show.review();
    expect(show.state).toBe('failed');
    clock.time += 0.25;
    show.review();
    expect(show.state).toBe('starting');
  }
  await until(() => show.state === 'playing');
  clock.time += 10;
  expect([await health(), master.status]).toMatchObject([200, { error: null, alerts: [{ code: 'game-restarted' }] }]);
});

test('a chosen experience that has gone means darkness and an alert, and not another game', async () => {
  const [site, folder] = [new Site(scratch()), writeGame('')];
  const first = await masterOf(undefined, site);
  await first.show.play(folder);
  await first.close();
  rmSync(join(folder, 'game.ts'));
  const { master, feed, health, failure } = await masterOf(undefined, site);
  expect((await failure()).message).toMatch(/cannot be started: .*no game\.ts/);
  expect([master.status.mode, feed.stage.experience, await health()]).toEqual(['idle', null, 503]);
});

test.each([
  ['for (let i = 0; i < 70; i++) game.state.tree = { next: game.state.tree };', /state\.tree.* nested/],
  ['game.state.cells = new Array(2_100_000).fill(0);', /state\.cells is too large/],
  ['game.spawn("thing", { position: [0, 1, 0] }).data = 5;', /data of a "thing"/],
])('%s stops the game before it is sent, and fails check', async (mistake, message) => {
  const folder = writeGame(`if (game.state.n === 5) { ${mistake} }`);
  const { feed, show, failure } = await masterOf('whack-a-mole');
  const [apply, sent] = [feed.apply.bind(feed), []];
  feed.apply = (each) => sent.push(each) && apply(each);
  await show.play(folder).catch(() => {});
  expect((await failure()).message).toMatch(message);
  expect(JSON.stringify(sent.filter(({ type }) => type === 'delta' || type === 'snapshot'))).not.toMatch(
    /tree|cells|"data":5/,
  );
  const { status, stdout } = await roomlight('check', folder, '--seconds', '1');
  expect([status, stdout]).toEqual([1, expect.stringMatching(message)]);
});
