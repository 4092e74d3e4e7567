import { execFile, spawn, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { Tuio11Client, TuioReceiver } from 'tuio-client/dist/tuio-client.es.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../../client/node/master/master-client.js';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import { DISPLAY_DELAY_SECONDS } from '../../server/tracking/delays.js';
import { TICKS_PER_SECOND } from '../../shared/game/runtime.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders, startRoomlight } from '../support/cli.js';

const scratch = scratchFolders();
const HOST = '127.0.0.1';
const hasLiblo = !spawnSync('oscsend').error;

const oscsend = (port, ...message) => promisify(execFile)('oscsend', [HOST, port, ...message].map(String));

async function udpSocket() {
  const socket = createSocket('udp4').bind(0, HOST);
  await once(socket, 'listening');
  return socket;
}

/** The messages that liblo reads on a free port. */
async function oscdump(onMessage = () => {}) {
  const socket = await udpSocket();
  const { port } = socket.address();
  await promisify(socket.close.bind(socket))();
  const child = spawn('oscdump', ['-L', `${port}`]);
  onTestFinished(() => child.kill());
  const messages = [];
  createInterface(child.stdout).on('line', (line) => {
    const [, address, types, ...words] = line.match(/"[^ ]*"|\S+/g);
    const args = words.map((word) => (word.startsWith('"') ? word.slice(1, -1) : Number(word)));
    messages.push({ address, types, args });
    onMessage({ address, args });
  });
  return { port, messages };
}

async function siteWithRoom() {
  const site = new Site(scratch());
  await site.save({ room: boxRoom([5, 2.5, 4]) });
  return site;
}

describe.skipIf(!hasLiblo)('with liblo’s oscsend and oscdump (needs liblo-tools)', () => {
  test('cues choose and steer a game, its events come back, and junk is counted and dropped', async () => {
    const [site, dump] = [await siteWithRoom(), await oscdump()];
    const flags = ['--site', site.folder, '--port', '0', '--osc', '0', '--osc-out', `${HOST}:${dump.port}`];
    const master = startRoomlight(['master', ...flags], { env: { ...process.env, ROOMLIGHT_LOG: 'info' } });
    onTestFinished(() => master.child.kill('SIGKILL'));
    const client = new MasterClient(
      new URL(await until(() => master.output.stderr.match(/is at (http:\/\/[\d.:]*\d)/)?.[1])),
    );
    const linkIn = async () => (await client.ask('/api/status')).links[0];
    const { host, port } = await linkIn();
    expect(host).toBe(HOST);
    await until(() => dump.messages.some(({ address }) => address === '/roomlight/players'));

    for (const cue of [
      'play s floor-is-lava',
      'setting/difficulty s hard',
      'setting/minutes f 3',
      'setting/balls i 0',
      'brightness f 0.3',
      'volume i 0',
      'blackout T',
      'action/start f 1',
    ])
      await oscsend(port, ...`/roomlight/${cue}`.split(' '));
    await until(() => dump.messages.some(({ address }) => address === '/roomlight/event/count'));
    expect((await client.ask('/api/controls')).settings).toMatchObject({
      difficulty: 'hard',
      minutes: 3,
      balls: false,
    });
    await expect.poll(() => client.ask('/api/output')).toMatchObject({ brightness: 0.3, volume: 0, blackout: true });
    expect((await linkIn()).dropped).toBe(0);

    const socket = await udpSocket();
    onTestFinished(() => socket.close());
    const junk = ['', 'hello', '#bundle\0\0\0\0\0\0\0\0\x01\x7f\0\0\0', '/roomlight/volume\0\0\0,f\0\0'];
    for (const packet of junk) socket.send(packet, port, HOST);
    await oscsend(port, '/roomlight/play', 's', `${PACKAGE_ROOT}/docs/first-game`);
    await oscsend(port, '/roomlight/setting/minutes', 'i', 99);
    await oscsend(port, '/roomlight/calibrate');
    await expect.poll(async () => (await linkIn()).dropped).toBe(junk.length + 3);
    expect(await client.ask('/api/status')).toMatchObject({ mode: 'playing', experience: 'floor-is-lava' });
    await oscsend(port, '/roomlight/stop');
    await until(async () => (await client.ask('/api/status')).mode === 'idle');
  });

  test('a TUIO touch whacks a mole, and an independent decoder follows it out again', async () => {
    const receiver = Object.assign(new TuioReceiver(), { connect() {} });
    const decoder = new Tuio11Client(receiver);
    const heard = [];
    const note = (phase) => (cursor) => heard.push([phase, cursor.position.x, cursor.position.y]);
    decoder.addTuioListener({
      ...{ addTuioCursor: note('down'), updateTuioCursor: note('move'), removeTuioCursor: note('up') },
      refresh() {},
    });
    decoder.connect();
    const [tuio, osc] = [await oscdump((message) => receiver.onOscMessage(message)), await oscdump()];
    const site = await siteWithRoom();
    const wall = (await site.readRoom()).surfaces.find(({ normal }) => normal[2] > 0.9);
    const served = await startMaster(site.folder, {
      oscOut: [{ host: HOST, port: osc.port }],
      tuioIn: [{ surface: wall.id, host: HOST, port: 0 }],
      tuioOut: [{ surface: wall.id, host: HOST, port: tuio.port }],
    });
    onTestFinished(() => served.close());
    const { feed, links } = served.master;
    const { port } = links.status.find(({ kind }) => kind === 'tuio-in');
    let frames = 0;
    const sendFrame = async (place) => {
      await oscsend(port, '/tuio/2Dcur', ...(place ? ['si', 'alive', 7] : ['s', 'alive']));
      if (place) await oscsend(port, '/tuio/2Dcur', 'sifffff', 'set', 7, ...place, 0, 0, 0);
      await oscsend(port, '/tuio/2Dcur', 'si', 'fseq', ++frames);
    };
    await until(() => tuio.messages.length > 0 && osc.messages.length > 0);

    // For someone who faces this wall, its top left corner is at x = -2.5 and y = 2.5.
    const isOnWall = ({ kind, position }) => kind === 'mole' && Math.abs(position[2] + 2) < 0.01;
    const { position, bornAt } = await until(() => [...feed.game.entities.values()].findLast(isOnWall));
    // A hit is judged against what was on the wall, and a new mole's light takes a moment to get there.
    await until(() => served.master.status.tick / TICKS_PER_SECOND > bornAt + 2 * DISPLAY_DELAY_SECONDS);
    const place = [(position[0] + 2.5) / 5, 1 - position[1] / 2.5];
    for (const each of [place, [0.25, 0.75], null]) await sendFrame(each);
    await until(() => heard.at(-1)?.[0] === 'up' && osc.messages.some(({ address }) => address.endsWith('/whack')));

    const near = (numbers) => numbers.map((number) => expect.closeTo(number, 2));
    expect(heard.filter(([phase], i) => phase !== heard[i - 1]?.[0])).toEqual([
      ['down', ...near(place)],
      ['move', ...near([0.25, 0.75])],
      ['up', ...near([0.25, 0.75])],
    ]);
    await expect.poll(() => feed.game.state.score).toBe(2);
    const { types, args } = osc.messages.find(({ address }) => address === '/roomlight/touch');
    expect([types, args.slice(1, 7)]).toEqual(['issfffsif', ['down', 'touch', ...near(position), wall.id]]);
  });
});

test('no port is opened unless it is asked for, and only listed senders count', async () => {
  const folder = (await siteWithRoom()).folder;
  const plain = await startMaster(folder, { experience: 'test-grid' });
  expect(plain.master.status.links).toEqual([]);
  await plain.close();

  const options = { experience: 'test-grid', osc: { host: HOST, port: 0 }, linksFrom: ['127.0.0.2'] };
  const [{ master, close }, socket] = [await startMaster(folder, options), await udpSocket()];
  onTestFinished(() => Promise.all([close(), socket.close()]));
  socket.send('/roomlight/stop\0,\0\0\0', master.status.links[0].port, HOST);
  await expect
    .poll(() => master.status.links[0])
    .toMatchObject({ dropped: 1, lastDrop: `${HOST} is not a listed sender.` });
  expect(master.show.isWanted).toBe(true);
});
