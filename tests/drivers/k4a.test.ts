import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkSensorContract } from 'roomlight/drivers';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { samplePixels } from '../../calibration/graycode/exposure.js';
import { loadOpenCv } from '../../server/reconstruction/planes/opencv.js';
import { colorOnDepthGrid } from '../../shared/devices/color-mapping.js';
import { depthToCloud } from '../../shared/geometry/depth-image.js';
import { isInImage, project, unproject } from '../../shared/geometry/lens.js';
import { degrees } from '../../shared/math/scalar.js';
import { maxBy, median, sum } from '../../shared/math/statistics.js';
import { distance, dot, pointAt } from '../../shared/math/vec3.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { SensorHead } from '../../simulator/devices/sensor-head.js';
import { install } from '../../simulator/installation.js';
import { World } from '../../simulator/world/world.js';
import { hasRecordedData } from '../harness/recorded-data.js';
import { expectNear } from '../support/arbitraries.js';
import { scratchFolders } from '../support/cli.js';
import { realCapture, realFactory } from './azure-kinect-data.js';
import { canCompile, isSame, openDriver, readOne, standIn, writeFiles } from './support.js';

const scratch = scratchFolders();
const library = join(scratch(), 'libk4a.so.1.4');

/** The settings of a driver's process whose sensor has this calibration and shows these images. */
function sceneWith({ depth, color, toColor, toAccelerometer }, { depthMm, infrared, rgb, acceleration }, more = {}) {
  const bgra = new Uint8Array((4 * rgb.length) / 3);
  for (let i = 0; 3 * i < rgb.length; i++) for (let c = 0; c < 3; c++) bgra[4 * i + c] = rgb[3 * i + 2 - c];
  const factory = Float32Array.of(...depth, ...color, ...toColor, ...toAccelerometer);
  const files = { factory, depth: depthMm, infrared, bgra, acceleration: Float32Array.from(acceleration), ...more };
  return { ROOMLIGHT_K4A: library, K4A_SCENE: writeFiles(scratch(), files) };
}

describe.skipIf(process.platform !== 'linux' || !canCompile('unistd.h'))(
  'against a stand-in for the C API (needs cc)',
  () => {
    beforeAll(() => void execFileSync('cc', ['-shared', '-fPIC', '-o', library, standIn('k4a.c')]));

    describe('fed by the simulator', () => {
      const installation = install({ units: 1, sensor: 'femto', errors: 'nominal', room: 'bare-box' });
      const { model } = factoryData(installation.units[0].sensor);
      const seen = new SensorHead(installation, 0).frame(new World(installation), 1, ['depth', 'infrared']);
      const rgb = new Uint8Array(3 * 1920 * 1080).map((_, i) => i % 251);
      const parameters = ({ cx, cy, fx, fy, k1, k2, k3, k4 = 0, k5 = 0, k6 = 0 }) => [
        ...[cx, cy, fx, fy, k1, k2, k3, k4, k5, k6],
        ...[0, 0, 2e-4, -1e-4, 0],
      ];
      const { rotation, translation } = model.color.colorFromDepth;
      const simulated = (more) =>
        sceneWith(
          {
            depth: parameters(model.depthLens),
            color: parameters(model.color.lens),
            toColor: [...rotation, ...translation.map((metres) => 1000 * metres)],
            // The accelerometer's axes are back, left and down.
            toAccelerometer: [0, 0, -1, -1, 0, 0, 0, 1, 0, 0, 0, 0],
          },
          { ...seen, rgb, acceleration: [2, 0, 1].map((axis, i) => (i < 2 ? 9.81 : -9.81) * seen.gravity[axis]) },
          more,
        );

      test('gives the factory’s lenses, the images and gravity, and keeps the contract', async () => {
        const sensor = await openDriver('k4a', simulated());
        const { product, model: stated } = sensor.info;
        expect(product).toBe('Orbbec Femto');
        for (const [term, value] of Object.entries({ ...model.depthLens, p1: -1e-4, p2: 2e-4 }))
          expect(stated.depthLens[term], term).toBe(Math.fround(value));
        expect(stated.color.lens).toMatchObject({ width: 1920, height: 1080, fx: Math.fround(model.color.lens.fx) });
        expectNear(Object.values(stated.color.colorFromDepth).flat(), [...rotation, ...translation], 1e-6);

        const frame = await readOne(sensor, ['depth', 'color', 'infrared']);
        // The stand-in's last pixel counts the newer captures that were waiting.
        expect(isSame(frame.depthMm, seen.depthMm)).toBe(true);
        expect(isSame(frame.color.data, rgb)).toBe(true);
        expect(
          isSame(
            frame.infrared,
            seen.infrared.map((level) => Math.min(65_535, 4 * level)),
          ),
        ).toBe(true);
        expect(distance(frame.gravity, seen.gravity)).toBeLessThan(1e-6);
        expect(await checkSensorContract(sensor)).toEqual([]);
      });

      test('restarts only to switch colour on or off, and never leaves its exposure fixed', async () => {
        const settings = simulated();
        const sensor = await openDriver('k4a', settings);
        for (const streams of [['depth'], ['depth', 'infrared'], ['depth', 'color'], ['luma']])
          await sensor.start(streams);
        expect(await sensor.holdExposure(0.0166)).toBe(true);
        expect(await sensor.holdExposure(0.5)).toBe(false);
        await sensor.start(['depth', 'color']);
        await sensor.holdExposure(0.001);
        await sensor.close();
        expect(readFileSync(join(settings.K4A_SCENE, 'calls'), 'utf8').trim().split('\n')).toEqual([
          'start with colour 0',
          'start with colour 1',
          'exposure -1',
          'exposure 16600',
          'exposure -1',
          'exposure 1000',
          'exposure -1',
        ]);
      });

      test('does without an accelerometer, and names an unplugging, a missing sensor and one that is in use', async () => {
        const settings = simulated({ 'no-imu': '' });
        const sensor = await openDriver('k4a:001514394512', settings);
        expect(sensor.info.product).toBe('Azure Kinect');
        expect((await readOne(sensor, ['depth'])).gravity).toBeUndefined();
        await expect(openDriver('k4a:CL8K14100AB', settings)).rejects.toThrow(
          /serial CL8K14100AB opened, of 3 plugged in/,
        );
        writeFiles(settings.K4A_SCENE, { unplugged: '' });
        await expect(sensor.read().then(sensor.read).then(sensor.read)).rejects.toThrow(/was disconnected/);
        await expect(openDriver('k4a', settings)).rejects.toThrow(/No Femto or Azure Kinect is plugged in/);
      });

      test('names a missing depth engine, and refuses a prototype’s lenses', async () => {
        const settings = simulated({ 'no-depth-engine': '' });
        await expect((await openDriver('k4a', settings)).start(['depth'])).rejects.toThrow(/depth engine/);
        writeFiles(settings.K4A_SCENE, { prototype: '' });
        await expect(openDriver('k4a', settings)).rejects.toMatchObject({ name: 'InputError' });
      });
    });

    describe.skipIf(!hasRecordedData)('fed by a real Azure Kinect', () => {
      let [model, frame] = [];

      test('its frame and its lenses come through', async () => {
        const { jpeg, ...images } = realCapture();
        const rgb = await sharp(jpeg).resize(1920, 1080).raw().toBuffer();
        const sensor = await openDriver('k4a:001514394512', sceneWith(realFactory(), { ...images, rgb }));
        frame = await readOne(sensor, ['depth', 'color', 'infrared']);
        ({ model } = sensor.info);
        expect(isSame(frame.depthMm, images.depthMm)).toBe(true);
        expect(frame.infrared.filter((level) => level === 65_535)).toEqual(
          images.infrared.filter((level) => level === 65_535),
        );
      });

      test.each(['depth', 'color'])('its %s lens agrees with OpenCV’s rational model, there and back', (camera) => {
        const cv = loadOpenCv();
        const lens = camera === 'depth' ? model.depthLens : model.color.lens;
        const [cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, , , p2, p1] = realFactory()[camera];
        const matrix = (rows, values) => cv.matFromArray(rows, values.length / rows, cv.CV_64F, values);
        // Undistorting an image of its own coordinates shows where OpenCV images each ray of a pinhole, to 1/32 of a pixel.
        const { width, height } = lens;
        const [coordinates, imaged] = [new cv.Mat(height, width, cv.CV_32FC2), new cv.Mat()];
        coordinates.data32F.set(
          new Float32Array(2 * width * height).map((_, i) => (i % 2 ? Math.floor(i / 2 / width) : (i / 2) % width) + 1),
        );
        const focal = fx / 1.6;
        const pinhole = matrix(3, [focal, 0, cx, 0, focal, cy, 0, 0, 1]);
        cv.undistort(
          coordinates,
          imaged,
          matrix(3, [fx, 0, cx, 0, fy, cy, 0, 0, 1]),
          matrix(1, [k1, k2, p1, p2, k3, k4, k5, k6]),
          pinhole,
        );
        const misses = samplePixels(width * height).flatMap((i) => {
          const ray = [((i % width) - cx) / focal, (Math.floor(i / width) - cy) / focal, 1];
          const [ours, u, v] = [project(lens, ray), imaged.data32F[2 * i] - 1, imaged.data32F[2 * i + 1] - 1];
          // The image's border is mixed with the black around it.
          if (!ours || !isInImage({ width: width - 2, height: height - 2 }, ours[0] - 1, ours[1] - 1)) return [];
          expectNear(unproject(lens, ...ours), ray, 1e-9);
          return Math.hypot(ours[0] - u, ours[1] - v);
        });
        for (const mat of [coordinates, imaged]) mat.delete();
        expect(misses.length).toBeGreaterThan(4000);
        expect(Math.max(...misses)).toBeLessThan(0.025);
      });

      test('its walls stand upright by its gravity, and its colour lies on its depth', () => {
        const depth = Float32Array.from(frame.depthMm, (mm) => mm / 1000);
        const { normals, pixels } = depthToCloud(model.depthLens, depth, 8);
        const slopes = [...pixels.keys()].map((i) => degrees(Math.asin(dot(pointAt(normals, i), frame.gravity))));
        expect(Math.abs(median(slopes))).toBeLessThan(2);
        const registered = colorOnDepthGrid(model, depth, frame.color);
        const steps = (levelAt, i, along) => Math.abs(Math.log(levelAt(i + along) / levelAt(i - along)));
        // Where both cameras see a step in brightness, along rows or down columns.
        const agreement = (shift, along) =>
          sum(
            samplePixels(640 * 570, 100_000).map((at) => {
              const i = at + 3 * 640;
              const both =
                steps((k) => registered[3 * k + 1], i + shift, along) * steps((k) => frame.infrared[k], i, along);
              return Number.isFinite(both) && depth[i] > 0.5 ? Math.min(0.1, both) : 0;
            }),
          );
        const bestShifts = [1, 640].map((along) =>
          maxBy([-3, -2, -1, 0, 1, 2, 3], (by) => agreement(by * along, along)),
        );
        expectNear(bestShifts, [0, 0], 1);
      });
    });
  },
);
