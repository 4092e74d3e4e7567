import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { encodeFrame, encodeHeader } from '../client/node/recording/format.js';
import { readMotion, writeMotion } from '../server/show/clips/clip-files.js';
import { median } from '../shared/math/statistics.js';
import { distance } from '../shared/math/vec3.js';
import { asClip } from '../shared/motion/clip-json.js';
import { factoryData } from '../simulator/devices/factory-data.js';
import { SensorHead } from '../simulator/devices/sensor-head.js';
import { install } from '../simulator/installation.js';
import { standing, touch } from '../simulator/people/gestures.js';
import { Person } from '../simulator/people/person.js';
import { poseBody } from '../simulator/scene/body.js';
import { World } from '../simulator/world/world.js';
import { OfflinePlay } from './harness/offline-play.js';
import { hasRecordedData, recorded } from './harness/recorded-data.js';
import { roomlight, scratchFolders } from './support/cli.js';
import { toCsv, wavingRows } from './support/waving-csv.js';

const folder = scratchFolders();
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const installation = install({ units: 1 });

test('track finds the floor and the player in a simulated recording that is cut off', async () => {
  const [world, head, person] = [
    new World(installation),
    new SensorHead(installation, 0),
    new Person(installation, [-0.6, 0, -1]),
  ];
  person.act({ do: 'walk', point: [0.3, 0, -1] }, 1);
  const chunks = Array.from({ length: 20 }, (_, k) => {
    if (k >= 10) world.apply({ type: 'people', time: 0.1 * k - 0.09, people: [person.stateAt(0.1 * k)] });
    return encodeFrame(head.frame(world, 0.1 * k, ['depth']));
  });
  const path = join(folder(), 'walk.rlrec');
  writeFileSync(
    path,
    Buffer.concat([encodeHeader(factoryData(installation.units[0].sensor)), ...chunks]).subarray(0, -500),
  );
  const result = await roomlight('track', path, '--json');
  const frames = linesOf(result);
  expect(result.stderr).toContain('cut off');
  expect(frames).toHaveLength(19);
  expect(frames[5]).toMatchObject({ frame: 5, players: [], touches: [] });
  const [{ id, head: seen, position, feet }, ...others] = frames[18].players;
  expect([id, seen[1], position[1], others]).toEqual([1, expect.closeTo(1.63, 1), 0, []]);
  expect(feet.filter((foot) => distance(foot.position, position) < 0.45)).toHaveLength(2);
  expect(frames[18].balls).toEqual([]);
});

test('track sees someone who stands with a palm on the wall for nearly all of a recording', async () => {
  const [world, head] = [new World(installation), new SensorHead(installation, 0)];
  const body = poseBody(touch(standing([0.1, 0, -1.32], 0), [0.45, 1.1, -1.85], [0, 0, 1], 0).at(0.7));
  const chunks = Array.from({ length: 24 }, (_, k) => {
    if (k >= 4) world.apply({ type: 'people', time: 0.1 * k - 0.09, people: [{ body, spot: null }] });
    return encodeFrame(head.frame(world, 0.1 * k, ['depth']));
  });
  const path = join(folder(), 'lean.rlrec');
  writeFileSync(path, Buffer.concat([encodeHeader(factoryData(installation.units[0].sensor)), ...chunks]));
  const frames = linesOf(await roomlight('track', path, '--json'));
  expect(frames[2]).toMatchObject({ players: [], touches: [] });
  expect(frames[23].players).toHaveLength(1);
  expect(frames[23].touches.filter(({ by }) => by === 'touch')).toHaveLength(1);
});

test('track refuses depth that is not in millimetres, and reads it with its scale', async () => {
  const [world, head, here] = [new World(installation), new SensorHead(installation, 0), folder()];
  const { width, height } = factoryData(installation.units[0].sensor).model.depthLens;
  for (let k = 0; k < 3; k++) {
    const fifths = head.frame(world, 0.1 * k, ['depth']).depthMm.map((mm) => 5 * mm);
    const image = sharp(fifths, { raw: { width, height, channels: 1 } });
    await image
      .toColourspace('grey16')
      .png({ compressionLevel: 1 })
      .toFile(join(here, `${k}.png`));
  }
  expect(await roomlight('track', here)).toMatchObject({ status: 3, stderr: expect.stringContaining('--depth-scale') });
  const { stderr } = await roomlight('track', here, '--depth-scale', '5000');
  const mounted = installation.units[0].sensor.depth.stance.origin[1];
  expect(Number(stderr.match(/([\d.]+) m above/)[1])).toBeCloseTo(mounted, 1);
});

test('clip imports, trims, resamples, mirrors and lists', async () => {
  const here = folder();
  writeFileSync(join(here, 'wave.csv'), toCsv(wavingRows()));
  const steps = [
    ['import', 'wave.csv', 'a.rlclip'],
    ['trim', 'a.rlclip', 'b.json', '--from', '0.2', '--to', '1.2'],
    ['resample', 'b.json', 'c.rlclip', '--fps', '10', '--speed', '2'],
    ['mirror', 'c.rlclip', 'd.rlclip'],
  ];
  for (const [operation, from, to, ...flags] of steps)
    expect(await roomlight('clip', operation, join(here, from), '--out', join(here, to), ...flags)).toMatchObject({
      status: 0,
    });
  const [{ clips }] = linesOf(await roomlight('clip', 'list', here, '--json'));
  expect(clips.map(({ frames }) => frames)).toEqual([40, 31, 6, 6, 40]);
  expect(await roomlight('track', join(here, 'wave.csv'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a Roomlight recording'),
  });
});

describe.skipIf(!hasRecordedData)('recorded data', () => {
  test('people in a classroom are counted, and touch nothing', async () => {
    const lens = ['--intrinsics', '567.90,568.86,312.12,242.57'];
    const frames = linesOf(await roomlight('track', recorded('people-depth'), ...lens, '--fps', '3', '--json'));
    // Model-labelled counts.
    expect([10, 20, 30, 40].map((index) => frames[index].players.length)).toEqual([0, 0, 1, 2]);
    for (const { head } of [...frames[30].players, ...frames[40].players])
      expect(Math.abs(head[1] - 1.65)).toBeLessThan(0.2);
    expect(frames.slice(8, 24).flatMap(({ players, touches }) => [...players, ...touches])).toEqual([]);
    expect(frames.flatMap(({ touches, balls }) => [...touches.filter(({ by }) => by === 'touch'), ...balls])).toEqual(
      [],
    );
  });

  test('someone close to a far wall stays one player, and touches nothing', async () => {
    const frames = linesOf(await roomlight('track', recorded('no-touch-depth/near-a-wall'), '--fps', '15', '--json'));
    expect(frames.map(({ players }) => players.map(({ id }) => id))).toEqual(frames.map(() => [1]));
    expect(frames.flatMap(({ touches }) => touches).filter(({ by }) => by === 'touch')).toEqual([]);
  });

  test('Kinect clips survive a round trip, and animate a simulated player whose head is tracked', async () => {
    const play = new OfflinePlay(installation);
    const person = new Person(installation, [0, 0, -1]);
    play.streams = ['depth'];
    for (const name of readdirSync(recorded('skeletons')).filter((file) => file.endsWith('.csv'))) {
      const [original, path] = [await readMotion(recorded(`skeletons/${name}`)), join(folder(), 'clip.rlclip')];
      await writeMotion(path, original);
      const back = await readMotion(path);
      expect(back.times).toEqual(original.times);
      expect(distance(back.frames[99][11].position, original.frames[99][11].position)).toBeLessThan(0.001);

      const end = person.act({ do: 'perform', point: [0, 0, -1], clip: asClip(back) }, play.time);
      const errors = [];
      while (play.time < end) {
        play.step(0.2, (time) => [person.stateAt(time)]);
        const { head } = person.stateAt(play.time).body;
        errors.push(
          Math.min(...play.tracker.players.playersAt(play.time).map((player) => distance(player.head, head))),
        );
      }
      expect(median(errors), name).toBeLessThan(0.05);
    }
  });
});
