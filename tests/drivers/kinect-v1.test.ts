import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkSensorContract } from 'roomlight/drivers';
import { beforeAll, describe, expect, test } from 'vitest';
import { millimetreTable, TYPICAL_ZERO_PLANE } from '../../client/node/drivers/kinect-v1/registration.js';
import { colorOnDepthGrid } from '../../shared/devices/color-mapping.js';
import { distance } from '../../shared/math/vec3.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { SensorHead } from '../../simulator/devices/sensor-head.js';
import { install } from '../../simulator/installation.js';
import { World } from '../../simulator/world/world.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { canCompile, isSame, openDriver, readOne, standIn, writeFiles } from './support.js';

const scratch = scratchFolders();
const installation = install({ units: 1, sensor: 'kinect-v1', errors: 'nominal' });
const { depthLens, color } = factoryData(installation.units[0].sensor).model;
const seen = new SensorHead(installation, 0).frame(new World(installation), 1, ['depth', 'color', 'infrared']);

/** What the sensor reports for each depth: quarters of a pixel by which its dots have moved from the reference wall's. */
const disparitiesOf = ({ baseline, distance, pixelSize, shift }) =>
  seen.depthMm.map((mm) =>
    mm ? Math.round(4 * (shift + 0.375 + (baseline * (1 - (10 * distance) / mm)) / pixelSize)) : 2047,
  );

function expectDepth(depthMm) {
  const halfStep = (mm) => 1 + 1.5e-6 * mm * mm;
  expect(seen.depthMm.filter((mm, i) => Math.abs(depthMm[i] - mm) > (mm && halfStep(mm)))).toHaveLength(0);
}

test('disparity becomes millimetres, and none where it is beyond reach or missing', () => {
  const table = millimetreTable(TYPICAL_ZERO_PLANE);
  expect([801, 802, 1000, 1060, 1090, 2047].map((disparity) => table[disparity])).toEqual([1198, 1202, 3864, 0, 0, 0]);
});

const fakenect = spawnSync('fakenect', ['none', 'printenv', 'LD_LIBRARY_PATH'], { encoding: 'utf8' }).stdout?.trim();

describe.skipIf(!fakenect)('through libfreenect under fakenect (needs libfreenect-bin)', () => {
  function record(frames) {
    const [x, y, z] = seen.gravity.map((part) => Math.round(819 * part));
    const files = {
      'a-%-0.dump': Buffer.from(Int16Array.of(x, y, -z, 0, 0, 0).buffer),
      'd-%-0.pgm': Buffer.concat([
        Buffer.from('P5 640 480 65535\n'),
        Buffer.from(disparitiesOf(TYPICAL_ZERO_PLANE).buffer),
      ]),
      'r-%-0.ppm': Buffer.concat([Buffer.from('P6 640 480 255\n'), seen.color.data]),
    };
    // Time runs back from each frame's last file to the next one's first, which fakenect takes as no wait.
    const named = Object.entries(files).map(([name, data], i) => [name.replace('%', (1 + i / 60).toFixed(6)), data]);
    const index = named.map(([name]) => `${name}\n`).join('');
    const folder = writeFiles(scratch(), { ...Object.fromEntries(named), 'INDEX.txt': index.repeat(frames) });
    return { FAKENECT_PATH: folder, LD_LIBRARY_PATH: fakenect };
  }

  test('gives the simulator’s depth, colour and gravity, and keeps the contract', async () => {
    const sensor = await openDriver('kinect-v1', record(3000));
    const { depthMm, color, gravity } = await readOne(sensor, ['depth', 'color']);
    expectDepth(depthMm);
    expect(isSame(color.data, seen.color.data)).toBe(true);
    expect(distance(gravity, seen.gravity)).toBeLessThan(0.002);
    expect(await checkSensorContract(sensor)).toEqual([]);
  });
});

describe.skipIf(!canCompile('libfreenect.h'))('against a stand-in for the C API (needs libfreenect-dev and cc)', () => {
  const zeroPlane = { baseline: 7.5, distance: 120, pixelSize: 60 / depthLens.fx, shift: 203 };
  const scene = scratch();
  const settings = { ROOMLIGHT_FREENECT: join(scene, 'libfreenect.so'), FREENECT_SCENE: scene };

  beforeAll(() => {
    execFileSync('cc', ['-shared', '-fPIC', '-o', settings.ROOMLIGHT_FREENECT, standIn('freenect.c')]);
    const { fx, cx, cy } = color.lens;
    const places = Int32Array.from({ length: 2 * 640 * 480 }, (_, at) => {
      const [u, v] = [(at >> 1) % 640, Math.floor(at / 1280)];
      return at % 2
        ? cy + 0.5 + (fx * (v - depthLens.cy)) / depthLens.fy
        : 256 * (cx + 0.5 + (fx * (u - depthLens.cx)) / depthLens.fx);
    });
    const infrared = new Uint16Array(640 * 488);
    infrared[104 * 640 + 205] = 1023;
    writeFiles(scene, {
      'zero-plane': Float32Array.from(Object.values(zeroPlane)),
      parallax: Int32Array.from(
        { length: 10_000 },
        (_, mm) => (256_000 * fx * color.colorFromDepth.translation[0]) / mm,
      ),
      disparity: disparitiesOf(zeroPlane),
      rgb: seen.color.data,
      places,
      infrared,
    });
  });

  test('uses the factory’s calibration, registers colour and infrared to depth, and keeps the contract', async () => {
    const sensor = await openDriver('kinect-v1:A00364', settings);
    expect(sensor.info.model.depthLens.fx).toBeCloseTo(depthLens.fx, 3);
    const frame = await readOne(sensor, ['depth', 'color']);
    expectDepth(frame.depthMm);
    expect(frame.gravity.map(Math.abs)).toEqual([0, 1, 0]);

    const expected = colorOnDepthGrid(
      { depthLens, color },
      Float32Array.from(seen.depthMm, (mm) => mm / 1000),
      seen.color,
    );
    const missWhenMovedBy = (pixels) => {
      const both = [...expected.keys()].filter((i) => expected[i] && frame.color.data[i + 3 * pixels]);
      expect(both.length).toBeGreaterThan(0.97 * expected.filter(Boolean).length);
      return both.reduce((total, i) => total + Math.abs(expected[i] - frame.color.data[i + 3 * pixels]), 0);
    };
    expect(missWhenMovedBy(0)).toBeLessThan(0.5 * Math.min(...[-1, 1, -640, 640].map(missWhenMovedBy)));

    expect((await readOne(sensor, ['depth', 'infrared'])).infrared.indexOf(65_535)).toBe(100 * 640 + 200);
    expect(await checkSensorContract(sensor)).toEqual([]);
  });

  test('keeps its exposure as it is when asked, until its streams change', async () => {
    const sensor = await openDriver('kinect-v1', settings);
    const isHeld = () => existsSync(join(scene, 'exposure-held'));
    await sensor.start(['luma']);
    expect(await sensor.holdExposure(0.01)).toBe(false);
    await until(isHeld);
    await sensor.start(['depth']);
    await until(() => !isHeld());
  });

  test('does without a motor, and names an unplugging, a missing sensor and a wrong serial', async () => {
    const sensor = await openDriver('kinect-v1', {
      ...settings,
      FREENECT_SCENE: writeFiles(scene, { 'no-motor': '' }),
    });
    expect((await readOne(sensor, ['depth'])).gravity).toBeUndefined();
    await expect(openDriver('kinect-v1:B1', settings)).rejects.toThrow(/with serial B1 did not open/);
    writeFiles(scene, { unplugged: '' });
    await expect(sensor.read().then(sensor.read).then(sensor.read)).rejects.toThrow(/was disconnected/);
    await expect(openDriver('kinect-v1', settings)).rejects.toThrow(/No Kinect v1 is plugged in/);
    rmSync(join(scene, 'unplugged'));
  });
});

test('says what is wrong with a library that does not load', async () => {
  await expect(openDriver('kinect-v1', { ROOMLIGHT_FREENECT: join(scratch(), 'none.so') })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/ROOMLIGHT_FREENECT is set to .*none\.so, which cannot be loaded/),
  });
});
