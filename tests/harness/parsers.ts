import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readLenses } from '../../client/node/drivers/kinect-v2/lens-file.js';
import { readCredentials } from '../../client/node/master/unit-state.js';
import { decodeRvl, encodeRvl } from '../../client/node/recording/depth-codec.js';
import { openDepthFolder } from '../../client/node/recording/depth-folder.js';
import { CHUNK_PREFIX_BYTES, decodeFrame, encodeFrame } from '../../client/node/recording/format.js';
import { openRecording } from '../../client/node/recording/recording.js';
import { writeGltf } from '../../server/formats/export/gltf.js';
import { writeObj } from '../../server/formats/export/obj.js';
import { writePly } from '../../server/formats/export/ply.js';
import { readRoomFile } from '../../server/formats/import/read-room.js';
import { Ensemble } from '../../server/formats/toolkit/read-ensemble.js';
import { writeEnsemble } from '../../server/formats/toolkit/write-ensemble.js';
import { decodeCapture } from '../../server/jobs/solve/saved-capture.js';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { readMotion } from '../../server/show/clips/clip-files.js';
import { readLayoutFile } from '../../server/show/layout/layout-file.js';
import { ArrangementStore } from '../../server/site/arrangement-store.js';
import { readCaptureFolder } from '../../server/site/capture-folder.js';
import { readChosenExperience } from '../../server/site/chosen-experience.js';
import { readConfirmedLayout } from '../../server/site/layout-store.js';
import { openSettings } from '../../server/site/settings.js';
import { Site } from '../../server/site/site.js';
import { readKeys } from '../../server/web/access/keyring.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { FreeSpace } from '../../shared/mapping/free-space.js';
import { Layout } from '../../shared/mapping/layout/layout.js';
import { asClip } from '../../shared/motion/clip-json.js';
import { KINECT_SKELETON } from '../../shared/motion/skeleton.js';
import { downstreamSchema, PROTOCOL_VERSION, upstreamSchema } from '../../shared/protocol/messages.js';
import { decode, decodeHello, encode } from '../../shared/protocol/wire.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from './against-truth.js';

export const FIXTURES = join(PACKAGE_ROOT, 'tests/fixtures/version-1');

export interface Parser {
  /** Relative to a copy of the fixtures. */
  file: string;
  /** Its sound contents, unless it is a fixture. */
  contents?: string | Uint8Array;
  /** Also does the first thing that the product would do with the result, where a wild value could do harm. */
  read(path: string): unknown;
}

const siteOf = (path: string): Site => new Site(dirname(path));

/** For decoders whose callers name the file or the peer. */
const fromBytes =
  (read: (bytes: Buffer) => unknown) =>
  (path: string): unknown => {
    try {
      return read(readFileSync(path));
    } catch (error) {
      throw error instanceof TypeError || error instanceof RangeError ? error : new InputError(messageOf(error));
    }
  };

function questScene(): string {
  const half = Math.SQRT1_2;
  const plane = (label: string, [x, y, z]: number[], [qx, qy, qz, w]: number[], width: number, height: number) => ({
    semanticLabel_META: label,
    locatable_META: { position: { x, y, z }, orientation: { x: qx, y: qy, z: qz, w } },
    bounded2D_META: { offset: { x: -width / 2, y: -height / 2 }, extent: { width, height } },
  });
  const table = { offset: { x: -0.3, y: 0, z: -0.3 }, extent: { width: 0.6, height: 0.7, depth: 0.6 } };
  const spatialEntities = [
    plane('FLOOR', [0, 0, 0], [1, 0, 0, 0], 2, 2),
    plane('CEILING', [0, 2.2, 0], [0, 0, 0, 1], 2, 2),
    plane('WALL_FACE', [0, 1.1, 1], [half, 0, 0, half], 2, 2.2),
    plane('WALL_FACE', [0, 1.1, -1], [-half, 0, 0, half], 2, 2.2),
    plane('WALL_FACE', [-1, 1.1, 0], [0, 0, half, half], 2.2, 2),
    plane('WALL_FACE', [1, 1.1, 0], [0, 0, -half, half], 2.2, 2),
    { ...plane('TABLE', [0, 0.7, 0], [1, 0, 0, 0], 0.6, 0.6), bounded3D_META: table },
  ];
  return JSON.stringify({ spatialEntities });
}

/** Every parser and decoder of the project's own, each with a sound input. */
export async function parsers(): Promise<Parser[]> {
  const site = new Site(join(FIXTURES, 'site'));
  const [rig, room] = [await site.requireRig(), await site.requireRoom()];
  const items = (await readConfirmedLayout(site))?.items ?? [];
  const space = new FreeSpace(room, rig);
  const recording = await openRecording(join(FIXTURES, 'recording.rlrec'));
  const [{ info }, frame] = [recording, await recording.frame(0)];
  await recording.close();
  const depthMm = frame.depthMm as Uint16Array;
  const pose = KINECT_SKELETON.joints.map(({ rest: [x, y, z] }) => [x, y - 1, z + 2.5, 2]).join();
  const ring = [
    [0, 0],
    [3, 0],
    [3, -2],
    [1.5, -2],
    [1.5, -3],
    [0, -3],
    [0, 0],
  ];
  const objLines = writeObj(room).split('\n');
  const [vertices, faces] = ['v ', 'f '].map((start) => objLines.filter((line) => line.startsWith(start)));
  const percepts = { people: [], contacts: [], shots: [], disturbedShare: 0, particles: new Float32Array(0) };

  const layOut = async (path: string): Promise<unknown> =>
    Layout.generate(new FreeSpace(await siteOf(path).requireRoom(), await siteOf(path).readRig()), items, 1);
  const playClip = async (path: string): Promise<unknown> => asClip(await readMotion(path));
  const decodeImages = async (folder: string): Promise<unknown> =>
    decodeCapture(await readCaptureFolder(folder), () => {});
  return [
    { file: 'site/rig.json', read: layOut },
    { file: 'site/room.json', read: layOut },
    { file: 'site/confirmed-layout.json', read: (path) => readConfirmedLayout(siteOf(path)) },
    { file: 'site/arrangements.json', read: (path) => new ArrangementStore(siteOf(path)).read() },
    { file: 'site/report.json', read: (path) => siteOf(path).readReport() },
    { file: 'site/settings.json', read: (path) => openSettings(siteOf(path)) },
    { file: 'site/playing.json', read: (path) => readChosenExperience(siteOf(path)) },
    { file: 'site/secrets/access.json', read: (path) => readKeys(siteOf(dirname(path))) },
    { file: 'site/capture/capture.json', read: (path) => decodeImages(dirname(path)) },
    { file: 'site/capture/sensor-0/depth.f32', read: (path) => decodeImages(dirname(dirname(path))) },
    { file: 'site/capture/sighting-0/03.png', read: (path) => decodeImages(dirname(dirname(path))) },
    { file: 'site/clips/wave.rlclip', read: playClip },
    { file: 'clip.json', read: playClip },
    { file: 'joints.csv', contents: [0, 1, 2].map((i) => `${333_333 * i},${pose}\n`).join(''), read: playClip },
    { file: 'unit.json', read: readCredentials },
    { file: 'sensor-lenses.json', read: readLenses },
    {
      file: 'recording.rlrec',
      async read(path) {
        const source = await openRecording(path);
        try {
          for (let i = 0; i < source.frameCount; i++) await source.frame(i);
        } finally {
          await source.close();
        }
      },
    },
    {
      // Without its checksum, which would catch nearly all damage first.
      file: 'frame.msgpack',
      contents: encodeFrame(frame).subarray(CHUNK_PREFIX_BYTES),
      read: fromBytes((bytes) => decodeFrame(bytes, info)),
    },
    { file: 'depth.rvl', contents: encodeRvl(depthMm), read: fromBytes((bytes) => decodeRvl(bytes, depthMm.length)) },
    {
      file: 'depth/0.png',
      read: async (path) => (await openDepthFolder(dirname(path), { intrinsics: [50, 50, 8, 6], fps: 30 })).frame(0),
    },
    {
      file: 'layout.json',
      contents: readFileSync(join(PACKAGE_ROOT, 'docs/layouts/bedroom.json')),
      read: async (path) => Layout.generate(space, await readLayoutFile(path), 1),
    },
    {
      file: 'toolkit.xml',
      contents: writeEnsemble(trueRig(install({ units: 1 }))),
      read: async (path) => (await Ensemble.read(path)).rig(),
    },
    { file: 'room.obj', contents: writeObj(room), read: readRoomFile },
    { file: 'binary.ply', contents: writePly(room), read: readRoomFile },
    {
      file: 'text.ply',
      contents: [
        `ply\nformat ascii 1.0\nelement vertex ${vertices.length}\nproperty float x\nproperty float y\nproperty float z`,
        `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
        ...vertices.map((line) => line.split(' ').slice(1, 4).join(' ')),
        ...faces.map((line) =>
          [
            3,
            ...line
              .split(' ')
              .slice(1)
              .map((word) => Number.parseInt(word, 10) - 1),
          ].join(' '),
        ),
        '',
      ].join('\n'),
      read: readRoomFile,
    },
    { file: 'room.gltf', contents: await writeGltf(room, rig, false), read: readRoomFile },
    { file: 'room.glb', contents: await writeGltf(room, rig, true), read: readRoomFile },
    { file: 'quest.json', contents: questScene(), read: readRoomFile },
    {
      file: 'plan.geojson',
      contents: JSON.stringify({ type: 'Feature', properties: {}, geometry: { type: 'Polygon', coordinates: [ring] } }),
      read: readRoomFile,
    },
    {
      file: 'hello.msgpack',
      contents: encode({
        type: 'hello',
        version: PROTOCOL_VERSION,
        role: 'unit',
        name: 'a',
        sensors: [{ name: 'a', info }],
        projectors: [],
      }),
      read: fromBytes(decodeHello),
    },
    {
      file: 'observation.msgpack',
      contents: encode({ type: 'observation', sensor: 'a', time: 1.5, ...percepts, shots: [[1, 2, 3.5]] }),
      read: fromBytes((bytes) => decode(upstreamSchema, bytes)),
    },
    {
      file: 'stage.msgpack',
      contents: encode({ type: 'stage', stage: { rig, room, experience: null } }),
      read: fromBytes((bytes) => decode(downstreamSchema, bytes)),
    },
  ];
}
