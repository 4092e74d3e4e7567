// The fixtures are files as this release wrote them. They are never rewritten: a new version gets a new folder.

import { cpSync, createReadStream, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { readLenses } from '../client/node/drivers/kinect-v2/lens-file.js';
import { readCredentials } from '../client/node/master/unit-state.js';
import { CHUNK_PREFIX_BYTES, SIGNATURE } from '../client/node/recording/format.js';
import { openRecording } from '../client/node/recording/recording.js';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { readMotion } from '../server/show/clips/clip-files.js';
import { buildExperience } from '../server/show/game/experience.js';
import { loadGame } from '../server/show/game/load-game.js';
import { PackageReader } from '../server/show/library/unpack.js';
import { ArrangementStore } from '../server/site/arrangement-store.js';
import { readCaptureFolder } from '../server/site/capture-folder.js';
import { readChosenExperience } from '../server/site/chosen-experience.js';
import { readKept } from '../server/site/kept-store.js';
import { readConfirmedLayout } from '../server/site/layout-store.js';
import { readVersions } from '../server/site/library-store.js';
import { openProjectors, openSchedule } from '../server/site/schedule-store.js';
import { openSettings } from '../server/site/settings.js';
import { Site } from '../server/site/site.js';
import { Keyring } from '../server/web/access/keyring.js';
import { testGame } from '../shared/game/testing.js';
import { feedDamagedInput } from './harness/damage-trials.js';
import { FIXTURES } from './harness/parsers.js';
import { scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const siteIn = (folder) => new Site(join(folder, 'site'));
const rightHand = ({ frames }) => frames[2][11].position[1];

/** The file, what is read from it, and what that must be. */
const FORMATS = [
  [
    'site/rig.json',
    (at) => siteIn(at).readRig(),
    { sensors: [{ name: 'left', depthBias: { offset: 0.004 } }], projectors: [{ response: { grey: [0, 0.22, 1] } }] },
  ],
  [
    'site/room.json',
    async (at) => {
      const { surfaces, mesh, plan, tags } = await siteIn(at).readRoom();
      return [surfaces.length, Math.max(...mesh.positions).toFixed(3), plan.openings[0].kind, tags[0].name];
    },
    [6, '2.200', 'door', 'desk'],
  ],
  [
    'site/confirmed-layout.json',
    async (at) => {
      const { items, seed, places } = await readConfirmedLayout(siteIn(at));
      return [items[1].name, seed, places[0].centre];
    },
    ['map', 7, [0.65, 0.15, 0.65]],
  ],
  [
    'site/arrangements.json',
    (at) => new ArrangementStore(siteIn(at)).read(),
    [{ name: 'garden', things: [{ kind: 'flower', position: [0.25, 0, -0.5] }] }],
  ],
  ['site/report.json', (at) => siteIn(at).readReport(), { verdict: 'warn', projectors: [{ medianMm: 1.2 }] }],
  [
    'site/settings.json',
    (at) => openSettings(siteIn(at)),
    { now: { labels: [{ label: 'By the window' }], output: { brightness: 0.8 } } },
  ],
  ['site/playing.json', async (at) => [await readChosenExperience(siteIn(at))], ['setting-the-stage']],
  [
    'site/secrets/access.json',
    async (at) => {
      const keyring = await Keyring.open(siteIn(at), expect.unreachable);
      return ['console', 'player', 'unit'].map((role) => keyring.ownerOf(`example-${role}-token`));
    },
    [{ role: 'console' }, { role: 'player' }, { role: 'unit', name: 'left' }],
  ],
  [
    'site/capture/capture.json',
    async (at) => {
      const { sensors, sightings } = await readCaptureFolder(siteIn(at).captureFolder);
      return [
        sensors[0].scan.depth[128],
        sensors[0].scan.color[0],
        sightings[0].paths.map((path) => readFileSync(path)).length,
      ];
    },
    [2.125, 128, 6],
  ],
  [
    'site/clips/wave.rlclip',
    async (at) => {
      const motion = await readMotion(join(at, 'site/clips/wave.rlclip'));
      return [motion.times, rightHand(motion)];
    },
    [[0, 0.04, 0.08], 1.01],
  ],
  ['clip.json', async (at) => [rightHand(await readMotion(join(at, 'clip.json')))], [0.9767]],
  ['unit.json', (at) => readCredentials(join(at, 'unit.json')), { token: 'example-unit-token' }],
  [
    'recording.rlrec',
    async (at) => {
      const recording = await openRecording(join(at, 'recording.rlrec'));
      const { time, depthMm, infrared, color, skeletons } = await recording.frame(1).finally(recording.close);
      return [time, depthMm[7], depthMm[8], infrared[0], color.data[0], skeletons[0].positions[0]];
    },
    [10.03125, 0, 2009, 300, 90, 0.5],
  ],
];

function withVersionNine(bytes) {
  if (!bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE))
    return Buffer.from(bytes.toString('latin1').replace(/("version": ?)1/, '$19'), 'latin1');
  const start = SIGNATURE.length + CHUNK_PREFIX_BYTES;
  bytes[bytes.indexOf('version') + 'version'.length] = 9;
  bytes.writeUInt32LE(crc32(bytes.subarray(start, start + bytes.readUInt32LE(SIGNATURE.length))), start - 4);
  return bytes;
}

test.each(FORMATS)('%s of version 1 opens, and a newer one is refused by name', async (file, read, expected) => {
  expect(await read(FIXTURES)).toMatchObject(expected);
  const newer = scratch();
  cpSync(FIXTURES, newer, { recursive: true });
  writeFileSync(join(newer, file), withVersionNine(readFileSync(join(newer, file))));
  await expect(read(newer)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(`${file}.* has format version 9, and this Roomlight reads up to [1-8]`),
  });
});

test('a sensor’s measured lenses of version 1 open', async () => {
  expect((await readLenses(join(FIXTURES, 'sensor-lenses.json'))).depthLens.width).toBe(512);
});

test('a site’s spare of version 1 opens', async () => {
  const spare = await new Site(join(dirname(FIXTURES), 'spare-version-1')).readSpare();
  expect(spare).toMatchObject({ rig: null, tags: [{ name: 'fragile', size: [1, 1, 1] }], isUnscanned: true });
});

test('a site’s library, kept data, schedule and projectors of version 1 open, and so does a package', async () => {
  const folder = join(dirname(FIXTURES), 'venue-version-1');
  const site = new Site(folder);
  const [version] = await readVersions(site);
  expect(version).toMatchObject({ name: 'gym', number: 2, declaration: { title: 'Gym' } });
  const kept = await readKept(site, 'gym');
  const definition = await loadGame(await buildExperience(version.folder));
  const { game, act } = testGame(definition, kept);
  act('start');
  expect([game.settings, game.saved]).toEqual([{ level: 'hard' }, { rounds: 8 }]);
  expect((await openSchedule(site)).now).toMatchObject({ timeZone: 'Europe/Berlin', entries: [{ play: ['gym'] }] });
  expect((await openProjectors(site)).now.projectors).toMatchObject([{ name: 'Left', password: 'example' }]);

  const [reader, unpacked] = [new PackageReader(createReadStream(join(folder, 'gym.rlpack'))), scratch()];
  await reader.unpack(await reader.head(), unpacked);
  expect((await loadGame(await buildExperience(unpacked))).title).toBe('Gym');
});

test('every format that the product names has a fixture', () => {
  const namesIn = (folders, files) =>
    folders
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
      .filter((path) => files.test(path))
      .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(/(roomlight-[\w-]+)['"],\s*"?version/g)])
      .map(([, name]) => name);
  const sources = ['client', 'server', 'shared'].map((folder) => join(PACKAGE_ROOT, folder));
  expect(new Set(namesIn(sources, /(?<!\.test)\.ts$/))).toEqual(
    new Set(namesIn([dirname(FIXTURES)], /\.(json|rlpack)$/)),
  );
});

test('damaged input to every parser gives a clear error, and no crash, hang or large allocation', async () => {
  const outcome = await feedDamagedInput({ folder: scratch(), runs: 15, seed: 1, skipped: [] });
  expect(outcome).toMatchObject({ parsers: 32, findings: [] });
});
