import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { correctedModel } from '../calibration/color/correction.js';
import { disturbedPairs } from '../calibration/graycode/consistency.js';
import { solveRig } from '../calibration/solve-rig.js';
import { startReading } from '../server/formats/images.js';
import { Ensemble } from '../server/formats/toolkit/read-ensemble.js';
import { decodeCapture, openCapture } from '../server/jobs/solve/saved-capture.js';
import { Site } from '../server/site/site.js';
import { DepthBuffer } from '../shared/geometry/depth-buffer.js';
import { project } from '../shared/geometry/lens.js';
import { invert, transform } from '../shared/math/rigid.js';
import { radians } from '../shared/math/scalar.js';
import { withGapsClosed } from '../shared/room/room.js';
import { hasRecordedData, recorded } from './harness/recorded-data.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();

/** The office capture without the Toolkit's decoded maps, and with `changes` in place of some files (null removes one). */
function officeWith(changes = {}) {
  const [source, copy] = [recorded('toolkit-captures/office'), scratch()];
  for (const file of readdirSync(source, { recursive: true }).filter((name) =>
    /(grayCode\d+\.tiff|\.bin|\.jpg|\.xml)$/.test(name),
  )) {
    mkdirSync(dirname(join(copy, file)), { recursive: true });
    if (!(file in changes)) symlinkSync(join(source, file), join(copy, file));
    else if (changes[file]) writeFileSync(join(copy, file), changes[file](readFileSync(join(source, file))));
  }
  return copy;
}

/** The office's depth with the cabinet before its far wall 25 pixels to one side. */
function withCabinetMoved(bytes) {
  const before = new Float32Array(new Uint8Array(bytes).buffer);
  const after = before.slice();
  for (let row = 95; row < 203; row++) after.set(before.subarray(512 * row + 168, 512 * row + 307), 512 * row + 193);
  return after;
}

describe.skipIf(!hasRecordedData)('real Toolkit captures', () => {
  const site = new Site(scratch());
  let solved = null;

  beforeAll(async () => {
    const withoutSolution = (xml) => String(xml).replace(/<cameraMatrix>.*<\/pose>/s, '');
    solved = await roomlight(
      'solve',
      officeWith({ 'calibration.xml': withoutSolution }),
      '--site',
      site.folder,
      '--json',
    );
  });

  test('the office solves from its raw images alone, and exports', async () => {
    expect([solved.status, JSON.parse(solved.stdout).verdict]).toEqual([0, 'pass']);
    expect(JSON.parse(solved.stdout).projectors[0].medianPx).toBeLessThan(1);
    const out = join(scratch(), 'out.xml');
    expect((await roomlight('export', '--site', site.folder, '--format', 'toolkit', '--out', out)).status).toBe(0);
    // The Toolkit's own solution has 2070, without distortion.
    expect((await Ensemble.read(out)).rig().projectors[0].lens.fx).toBeCloseTo(2090, -2);
  });

  test('its room is the right way up', async () => {
    const { surfaces } = JSON.parse((await roomlight('room', '--site', site.folder, '--json')).stdout);
    const floor = surfaces.find(({ label }) => label === 'floor');
    expect(floor.normal[1]).toBeGreaterThan(0.999);
    expect(Math.abs(floor.offset)).toBeLessThan(0.03);
    expect(surfaces.filter(({ label, areaM2 }) => label === 'wall' && areaM2 > 3)).not.toEqual([]);
    expect((await site.readRig()).sensors[0].worldFromSensor.translation[1]).toBeCloseTo(1.42, 1);
  });

  test('moles are drawn where its projector reaches', async () => {
    const out = scratch();
    const { entities } = JSON.parse(
      (await roomlight('render', 'whack-a-mole', '--site', site.folder, '--at', '8', '--out', out, '--json')).stdout,
    );
    const { data, info } = await sharp(join(out, 'projector-0.png')).raw().toBuffer({ resolveWithObject: true });
    expect([info.width, info.height, existsSync(join(out, 'viewer.png'))]).toEqual([1400, 1050, true]);
    const [{ lens, worldFromProjector }] = (await site.readRig()).projectors;
    const moles = entities.filter(({ kind }) => kind === 'mole');
    expect(moles.length).toBeGreaterThan(1);
    for (const { position } of moles) {
      const [u, v] = project(lens, transform(invert(worldFromProjector), position)).map(Math.round);
      const near = Array.from({ length: 41 }, (_, k) => data.subarray(info.channels * (v * info.width + u + k - 20)));
      expect(near.filter(([red, green, blue]) => red > green + 15 && red > blue + 15).length).toBeGreaterThan(10);
    }
  });

  test('a stretched signal gets its own fx and fy, and a warning', async () => {
    const other = new Site(scratch());
    const { status, stdout } = await roomlight(
      'solve',
      recorded('toolkit-captures/stretched-projector/calibration.xml'),
      '--site',
      other.folder,
      '--json',
    );
    expect([status, JSON.parse(stdout).problems.map(({ code }) => code)]).toEqual([
      0,
      expect.arrayContaining(['stretched']),
    ]);
    const [{ lens }] = (await other.readRig()).projectors;
    expect(lens.fx / lens.fy).toBeCloseTo(1.11, 1);
  });

  test('the corner solves with its leftover images, and stands upright without a floor', async () => {
    const other = new Site(scratch());
    const { status, stdout } = await roomlight(
      'solve',
      recorded('toolkit-captures/corner'),
      '--site',
      other.folder,
      '--json',
    );
    expect([status, JSON.parse(stdout).verdict]).toEqual([0, 'pass']);
    const [{ sensors, projectors }, room] = [await other.readRig(), await other.readRoom()];
    // Its photograph shows a sensor with level rows, which looks up a little.
    const { rotation } = sensors[0].worldFromSensor;
    expect([Math.abs(rotation[3]) < 0.1, rotation[4] < -0.85]).toEqual([true, true]);
    expect(room.surfaces.filter(({ label }) => label === 'floor')).toEqual([]);
    const [{ lens, worldFromProjector }] = projectors;
    expect(new DepthBuffer(lens, worldFromProjector, withGapsClosed(room).mesh).inverseDepth).not.toContain(0);
  });

  test('the office’s colour model ends in the same place, however the factory had turned it', async () => {
    const capture = await openCapture(recorded('toolkit-captures/office'));
    const [sensor] = capture.sensors;
    const turned = { ...sensor, model: correctedModel(sensor.model, [radians(0.1), radians(-0.15), 0, 0, 0, 0]) };
    const other = { ...capture, sensors: [turned] };
    const { rig } = await solveRig(other, await decodeCapture(other, () => {}));
    const [stated, first, second] = [sensor, (await site.readRig()).sensors[0], rig.sensors[0]].map(
      ({ model: { color } }) => project(color.lens, transform(color.colorFromDepth, [-0.5, 0, 3])),
    );
    expect(Math.hypot(first[0] - second[0], first[1] - second[1])).toBeLessThan(0.5);
    // Its depth edges lie 1.9 px from the image's, give or take half a pixel.
    expect(Math.abs(stated[0] - first[0] - 1.9)).toBeLessThan(0.6);
  });

  test('a live capture would repeat few of these stripes, but every late frame', async () => {
    const { sightings } = await openCapture(recorded('toolkit-captures/office'));
    const { images } = await startReading(sightings[0].paths, { ...sightings[0].region, channels: 1 });
    const frames = (await images).map(({ data }) => data);
    expect(disturbedPairs(frames).length).toBeLessThan(0.2 * (frames.length / 2));
    for (const late of [1, 4, 9, 28]) frames[late] = frames[late - 1];
    expect(disturbedPairs(frames)).toEqual(expect.arrayContaining([0, 2, 4, 14]));
  });

  test('a cut-off photograph costs only the colours', async () => {
    const { sensors } = await openCapture(officeWith({ 'camera0/color.jpg': (bytes) => bytes.subarray(0, 500) }));
    expect(sensors[0].scan.color).toBeNull();
  });

  const STRIPES = 'projector0/camera0/grayCode17.tiff';
  test.each([
    ['a missing image', { [STRIPES]: null }, 2, /grayCode17\.tiff is missing/],
    ['a cut-off image', { [STRIPES]: (bytes) => bytes.subarray(0, 50_000) }, 2, /grayCode17\.tiff/],
    [
      'images of another projector size',
      {
        'calibration.xml': (xml) =>
          String(xml).replace('<width>1400<', '<width>1024<').replace('<height>1050<', '<height>768<'),
      },
      3,
      /do not belong/,
    ],
    [
      'images of a taller projector',
      { 'calibration.xml': (xml) => String(xml).replace('<height>1050<', '<height>768<') },
      3,
      /do not belong/,
    ],
    [
      'depth from before the cabinet was moved',
      { 'camera0/mean.bin': withCabinetMoved },
      3,
      /moved between the scan and the stripes/,
    ],
    ['cut-off depth', { 'camera0/mean.bin': (bytes) => bytes.subarray(0, 1000) }, 2, /mean\.bin has 1000 bytes/],
    ['no depth', { 'camera0/mean.bin': (bytes) => Buffer.alloc(bytes.length) }, 3, /no-depth/],
    ['constant depth', { 'camera0/mean.bin': (bytes) => new Float32Array(bytes.length / 4).fill(2000) }, 3, /no-depth/],
  ])('%s is named, and the site stays as it was', async (_, changes, status, cause) => {
    const snapshot = () => [readdirSync(site.folder, { recursive: true }), readFileSync(site.path('rig.json'), 'utf8')];
    const before = snapshot();
    const result = await roomlight('solve', officeWith(changes), '--site', site.folder);
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(cause)]);
    expect(snapshot()).toEqual(before);
  });
});
