import { mkdirSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import PJLink from 'pjlink';
import { expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../../client/node/master/master-client.js';
import { visitProjector } from '../../server/links/pjlink.js';
import { Site } from '../../server/site/site.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { startMaster } from '../harness/live-room.js';
import { MockProjector } from '../harness/mock-projector.js';
import { scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();
const MINUTE = 60_000;

async function mockProjector(calendar, password) {
  const projector = new MockProjector(calendar, password);
  onTestFinished(() => projector.close());
  return { projector, address: { name: 'Left', host: '127.0.0.1', port: await projector.listen(), password } };
}

test('an independent client and ours read the mock projector alike, and a wrong password is named', async () => {
  const { projector, address } = await mockProjector(() => 0, 'secret');
  Object.assign(projector, { lamp: '1234 1 56 0', errors: '010020' });
  const theirs = new PJLink(address);
  const ask = (method) => promisify(theirs[method].bind(theirs))();
  await ask('powerOn');
  expect([await ask('getPowerState'), await ask('getLamps'), await ask('getErrors')]).toMatchObject([
    PJLink.POWER.WARMING_UP,
    [{ hours: 1234 }, { hours: 56 }],
    { lamp: 'warning', filter: 'error' },
  ]);
  theirs.disconnect();
  expect(await visitProjector(address, false)).toEqual({
    power: 'warming',
    error: null,
    lampHours: [1234, 56],
    faults: [
      { part: 'lamp', severity: 'warn' },
      { part: 'filter', severity: 'fail' },
    ],
  });
  await expect(visitProjector({ ...address, password: 'guess' }, null)).rejects.toThrow('does not accept the password');
  projector.close();
  await expect(visitProjector(address, null)).rejects.toThrow('cannot be reached (ECONNREFUSED)');
});

test('a week with two power cuts and a change to summer time switches the projector and the content on time', async () => {
  // Berlin is one hour ahead of UTC until Sunday 28 March 2027, and two from then on.
  let now = Date.parse('2027-03-25T00:00Z');
  const utc = (time) => new Date(time).toISOString().slice(8, 16);
  const { projector, address } = await mockProjector(() => now, 'secret');
  const site = new Site(scratch());
  await site.save({ room: boxRoom([5, 2.5, 4]) });
  // Two small games, installed as a restart finds them.
  for (const name of ['calm', 'wild']) {
    const folder = site.path(`library/${name}-00000000-00000000`);
    const facts = {
      name,
      number: 1,
      rank: 1,
      installedAt: '2027-01-01T00:00:00Z',
      bytes: 1,
      declaration: { settings: {}, actions: {} },
    };
    const code = {
      name,
      gameCode: 'exports.default = { state: {}, kinds: {} };',
      viewCode: '',
      gameMap: '',
      viewMap: '',
    };
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/installed.json`, JSON.stringify({ format: 'roomlight-installed', version: 1, ...facts }));
    writeFileSync(
      `${folder}/roomlight-bundle.json`,
      JSON.stringify({ format: 'roomlight-bundle', version: 1, ...code }),
    );
  }
  const checks = [];
  let served = null;
  const boot = async (experience) => {
    served = await startMaster(site.folder, { experience, calendar: () => now });
    served.master.selfCheck.run = async () => checks.push(utc(now));
  };
  const ask = (path, body) => new MasterClient(served.url).ask(`/api/${path}`, body);
  await boot('calm');
  onTestFinished(() => served?.close());
  await ask('projectors/add', address);
  await ask('schedule', {
    isOn: true,
    timeZone: 'Europe/Berlin',
    closures: [{ from: '2027-03-26', to: '2027-03-26' }],
    entries: [
      { days: ['thu', 'fri', 'mon'], from: '9:00', to: '12:00', play: ['calm', 'wild'], minutesEach: 90 },
      { days: ['sat'], from: '22:00', to: '04:00', play: ['wild'] },
    ],
  });

  const cutPower = async (minutes, startsByItself) => {
    await served.close();
    now += minutes * MINUTE;
    projector.powerUp(startsByItself);
    await boot(undefined);
  };
  const happenings = {
    '29T08:10': () => cutPower(40, false),
    '30T01:00': () => cutPower(5, true),
    '30T17:00': () => ask('play', { experience: 'calm' }),
  };
  const played = [];
  for (const end = now + 7 * 24 * 60 * MINUTE; now < end; now += 5 * MINUTE) {
    await happenings[utc(now)]?.();
    const { scheduler, power, show } = served.master;
    // The master's own timer may be in the middle of a review, which the second one then follows.
    for (const part of [scheduler, power, scheduler, power]) await part.review();
    const playing = show.state === 'playing' ? show.chosenName : 'off';
    if (playing !== played.at(-1)?.split(' ')[1]) played.push(`${utc(now)} ${playing}`);
  }
  expect(played).toEqual([
    '25T00:00 off',
    ...['25T08:00 calm', '25T09:30 wild', '25T11:00 off'],
    ...['27T21:00 wild', '28T02:00 off'],
    ...['29T07:00 calm', '29T08:50 wild', '29T10:00 off'],
    ...['30T17:00 calm', '30T19:00 off'],
  ]);
  expect(projector.switches.map(({ time, isOn }) => `${utc(time)} ${isOn ? 'on' : 'off'}`)).toEqual([
    ...['25T07:45 on', '25T11:00 off', '27T20:45 on', '28T02:00 off'],
    ...['29T06:45 on', '29T08:50 on', '29T10:00 off'],
    ...['30T01:05 off', '30T17:00 on', '30T19:00 off'],
  ]);
  expect(checks).toEqual(['25T07:50', '27T20:50', '29T06:50']);

  projector.errors = '200000';
  await served.master.power.review();
  const status = await ask('status');
  expect(status).toMatchObject({
    schedule: { now: null, next: { at: '2027-04-01T09:00:00+02:00', experience: 'calm' } },
    projectors: [{ name: 'Left', power: 'off', lampHours: [1234] }],
    alerts: [{ code: 'pjlink-fan', severity: 'fail' }],
  });
  expect(JSON.stringify([status, await ask('projectors')])).not.toContain('secret');
  await expect(ask('library/remove', { name: 'wild' })).rejects.toThrow('is in the schedule');
  await expect(ask('schedule', { timeZone: 'Berlin' })).rejects.toThrow('Europe/Berlin');
  await expect(
    ask('schedule', { entries: [{ days: ['mon'], from: '9:00', to: '10:00', play: ['/tmp'] }] }),
  ).rejects.toThrow('no experience');
});
