import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkSensorContract } from 'roomlight/drivers';
import { beforeAll, describe, expect, test } from 'vitest';
import { environmentFor, REALSENSE } from '../../client/node/drivers/native-library.js';
import { project } from '../../shared/geometry/lens.js';
import { transform } from '../../shared/math/rigid.js';
import { scratchFolders } from '../support/cli.js';
import { canCompile, isSame, openDriver, readOne, standIn, writeFiles } from './support.js';

const scratch = scratchFolders();
const library = process.env.ROOMLIGHT_REALSENSE;
const headers = library ? [`-I${join(dirname(library), '../include')}`] : [];
const linking = library ? [library, `-Wl,-rpath,${dirname(library)},--allow-shlib-undefined`] : ['-lrealsense2'];

const PIXELS = 424 * 240;
const depthMm = Uint16Array.from({ length: PIXELS }, (_, i) =>
  i % 97 ? 1000 + (i % 424) + 5 * Math.floor(i / 424) : 0,
);
const infrared = Uint8Array.from({ length: PIXELS }, (_, i) => i % 251);
const rgb = Uint8Array.from({ length: 3 * PIXELS }, (_, i) => i % 253);

/** The colour camera of write-bag.cpp, written out from the maker's formula. */
function trueColorPixel([px, py, pz]) {
  const z = pz + 0.002;
  let [x, y] = [(0.99995 * px - 0.01 * py - 0.059) / z, (0.01 * px + 0.99995 * py + 0.001) / z];
  const r2 = x * x + y * y;
  [x, y] = [x, y].map((value) => value * (1 - 0.056 * r2 + 0.067 * r2 ** 2 - 0.021 * r2 ** 3));
  return [
    209 + 211 * (x + 2 * 0.0005 * x * y + 0.0007 * (r2 + 2 * x * x)),
    122 + 210.5 * (y + 2 * 0.0007 * x * y + 0.0005 * (r2 + 2 * y * y)),
  ];
}

describe.skipIf(!canCompile('librealsense2/rs.h', ...headers))(
  'through librealsense (needs it, its headers and c++)',
  () => {
    const folder = scratch();
    const bag = join(folder, 'a room.bag');

    beforeAll(() => {
      writeFiles(folder, { depth: depthMm.map((mm) => 4 * mm), infrared, rgb });
      execFileSync('c++', ['-o', join(folder, 'write-bag'), standIn('write-bag.cpp'), ...headers, ...linking]);
      execFileSync(join(folder, 'write-bag'), ['depth', 'infrared', 'rgb', bag], { cwd: folder });
    });

    test('a .bag gives its images and its lenses, and keeps the contract', async () => {
      const sensor = await openDriver(`realsense:${bag}`);
      const { depthLens, color } = sensor.info.model;
      expect(depthLens).toEqual({ width: 424, height: 240, fx: 215, fy: 214, cx: 213.5, cy: 118.25, k1: 0, k2: 0 });
      const misses = [1, 4].flatMap((z) =>
        [-0.8, -0.4, 0, 0.4, 0.8].flatMap((x) =>
          [-0.5, 0, 0.5].map((y) => {
            const [u, v] = project(color.lens, transform(color.colorFromDepth, [x * z, y * z, z]));
            const [trueU, trueV] = trueColorPixel([x * z, y * z, z]);
            return Math.hypot(u - trueU, v - trueV);
          }),
        ),
      );
      expect(Math.max(...misses)).toBeLessThan(0.02);

      const frame = await readOne(sensor, ['depth', 'color', 'infrared']);
      expect(isSame(frame.depthMm, depthMm)).toBe(true);
      expect(isSame(frame.color.data, rgb)).toBe(true);
      expect(
        isSame(
          frame.infrared,
          Uint16Array.from(infrared, (level) => 257 * level),
        ),
      ).toBe(true);
      expect(await sensor.holdExposure(0.01)).toBe(false);
      expect(await checkSensorContract(sensor)).toEqual([]);
    });

    test('a library of any version is found, and its pipeline restarts only to switch colour on or off', async () => {
      const spy = join(scratch(), 'librealsense2.so.2.58');
      execFileSync('cc', ['-shared', '-fPIC', '-o', spy, standIn('realsense-spy.c'), ...headers, ...linking]);
      const calls = join(folder, 'calls');
      const sensor = await openDriver(`realsense:${bag}`, {
        ...environmentFor(REALSENSE),
        ROOMLIGHT_REALSENSE: '',
        LD_LIBRARY_PATH: dirname(spy),
        REALSENSE_CALLS: calls,
      });
      for (const streams of [['depth'], ['depth', 'infrared'], ['depth', 'color'], ['luma']])
        await sensor.start(streams);
      expect(await sensor.holdExposure(0.0166)).toBe(true);
      await sensor.start(['depth', 'color']);
      expect(readFileSync(calls, 'utf8').trim().split('\n')).toEqual([
        'start 1',
        'start 2',
        'Enable Auto Exposure 1',
        'Enable Auto Exposure 0',
        'Exposure 166',
        'Enable Auto Exposure 1',
      ]);
    });

    test('a missing or damaged recording is named, and is not taken for a serial number', async () => {
      writeFiles(folder, { 'bad.bag': 'not a recording', 'bad.db3': 'not a recording' });
      for (const name of ['none.db3', 'bad.bag', 'bad.db3']) {
        await expect(openDriver(`realsense:${join(folder, name)}`)).rejects.toMatchObject({
          name: 'InputError',
          message: expect.stringContaining(name),
        });
      }
    });
  },
);
