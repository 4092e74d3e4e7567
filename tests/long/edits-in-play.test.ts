import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startUnit } from '../../client/node/unit.js';
import { exportAs } from '../../server/formats/export/export-site.js';
import { Site } from '../../server/site/site.js';
import { systemClock } from '../../shared/devices/clock.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { generateRoom } from '../../shared/room/generate.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../harness/against-truth.js';
import { silentLog, startMaster, startUnits } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { leisurely } from '../support/leisurely.js';

const scratch = scratchFolders();
const [site, experience] = [new Site(scratch()), scratch()];
const installation = install({ room: 'bare-box', sensor: 'kinect-v1', units: 1 });
const room = boxRoom([4.5, 2.6, 3.6]);
const LEFT_BY_A_KILL = `.upload.${process.pid}-0123abcd.partial`;
const logged = [];
let [served, master, units, stalledFor] = [null, null, null, 0];

const post = (path, body = {}) =>
  fetch(new URL(`/api/${path}`, served.url), {
    method: 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
const run = () => master.feed.game.snapshot().run;
const alert = (code) => master.status.alerts.find((each) => each.code === code);
const objOf = (model) => exportAs('obj', { room: model, rig: null });
const bareUnit = () =>
  startUnit({ masterUrl: served.url, name: 'unit-1', sensors: [], projectors: [], clock: systemClock, log: silentLog });

beforeAll(async () => {
  writeFileSync(
    join(experience, 'game.ts'),
    `import { defineGame } from 'roomlight/game';
    let room;
    export default defineGame({ state: {}, kinds: {}, tick(game) {
      room ??= game.room;
      Object.assign(game.state, room.whatIsAt([0, 1, -1.8]), { hasSpot: room.spotAt([0, 1, -1.8]) !== null });
    } });`,
  );
  await site.save({ rig: trueRig(installation), room });
  mkdirSync(site.path(LEFT_BY_A_KILL));
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  served = await startMaster(site.folder, {
    experience,
    log,
    clock: { ...systemClock, now: () => systemClock.now() + stalledFor },
  });
  ({ master } = served);
  units = await startUnits(installation, served, leisurely);
  await until(() => master.status.units[0].tracking);
});
afterAll(() => Promise.all([units, served].map((part) => part?.close())));

test('a running game takes tags, even several at once, and a corrected pose in its stride', async () => {
  const [before, { rig }] = [run(), master.model];
  expect(master.feed.game.state).toMatchObject({ tags: [], lit: true, hasSpot: true });
  await Promise.all(
    ['fragile', 'poster'].map((name) => post('room/tag', { name, centre: [0, 1, -1.8], size: [1, 1, 0.2] })),
  );
  await until(() => master.feed.game.state.tags.length === 2);
  expect(master.feed.game.state.hasSpot).toBe(false);
  const [projector] = rig.projectors;
  const worldFromProjector = { ...projector.worldFromProjector, translation: [0, 1, -9] };
  await master.model.commit(() => ({ rig: { ...rig, projectors: [{ ...projector, worldFromProjector }] } }));
  await until(() => !master.feed.game.state.lit);
  await master.model.commit(() => ({ rig }));
  expect([run(), master.runner.interruptions, master.feed.stage.room.tags.length]).toEqual([before, 0, 2]);
});

test('an import shows its progress while the game plays, stops when it is cancelled, and leaves no folder', async () => {
  const before = master.model.room;
  const importing = post('import?name=room.obj', await objOf(room));
  const status = await until(() => master.status.progress && master.status);
  expect(status).toMatchObject({ mode: 'playing', progress: { message: expect.any(String) } });
  await post('cancel');
  expect((await importing).status).toBe(409);
  expect(master.model.room).toBe(before);
  expect(readdirSync(site.folder).filter((name) => name.includes('upload'))).toEqual([]);
});

test('a file of another room is called that, and can be undone or scanned over', async () => {
  const outline = [
    [
      [-3, -2.6],
      [3, -2.6],
      [3, 2.6],
      [-3, 2.6],
    ],
  ];
  const other = await objOf(generateRoom({ rooms: [{ id: 'a', outline, floorY: -0.3, ceilingY: 3 }], openings: [] }));
  for (const mend of ['room/undo', 'scan']) {
    await post('import?name=other.obj', other);
    expect((await until(() => alert('room-mismatch'))).message).toMatch(/does not match what the sensors see/);
    expect(alert('unit-bumped')).toBeUndefined();
    expect([(await post(mend)).status, master.status.alerts]).toEqual([200, []]);
  }
});

test('players are tracked with no game running', async () => {
  await post('stop');
  const since = systemClock.now();
  await until(() => master.units.connected[0].lastObservation > since);
  units.simulation.enter({ strolls: true });
  await until(() => master.feed.players.length === 1);
  expect(master.status.mode).toBe('idle');
});

test('a second unit does not take the name of one that has stalled, and the refusal is logged', async () => {
  const [real] = master.units.connected;
  real.receive = () => {};
  stalledFor = 4;
  const second = await bareUnit();
  const refusal = await until(() => logged.find(({ code }) => code === 'unit-refused')).finally(second.close);
  expect([refusal.msg, master.units.connected[0] === real]).toEqual([
    expect.stringMatching(/unit-1 is already connected/),
    true,
  ]);
  stalledFor = 31;
  master.units.dropSilent();
  expect(real.connected).toBe(false);
});

test('a calibrated projector that its unit joins without is an alert', async () => {
  await units.close();
  await until(() => master.units.connected.length === 0);
  const unit = await bareUnit();
  expect(await until(() => alert('device-missing')).finally(unit.close)).toMatchObject({
    message: expect.stringMatching(/projector unit-1 is missing/),
    remedy: expect.stringMatching(/--display/),
  });
});
