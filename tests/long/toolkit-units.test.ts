import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Ensemble } from '../../server/formats/toolkit/read-ensemble.js';
import { writeEnsemble } from '../../server/formats/toolkit/write-ensemble.js';
import { mirrorRows } from '../../shared/devices/image.js';
import { IDENTITY } from '../../shared/math/rigid.js';
import { median } from '../../shared/math/statistics.js';
import { install } from '../../simulator/installation.js';
import { lightErrors, trueRig } from '../harness/against-truth.js';
import { captureOffline } from '../harness/simulated-capture.js';
import { roomlight, scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();

/** A simulated room's capture, laid out as the Toolkit would save it before solving. */
async function writeToolkitFolder(installation, folder) {
  const { devices } = await captureOffline(installation, async (sensor, projector, { x, y, width, height }, frames) => {
    const pair = join(folder, `projector${projector}`, `camera${sensor}`);
    mkdirSync(pair, { recursive: true });
    for (const [index, { data }] of frames.entries()) {
      const whole = new Uint8Array(1920 * 1080).fill(40);
      for (let row = 0; row < height; row++)
        whole.set(data.subarray(row * width, (row + 1) * width), (y + row) * 1920 + x);
      const image = sharp(mirrorRows(whole, 1920), { raw: { width: 1920, height: 1080, channels: 1 } });
      await image
        .toColourspace('b-w')
        .tiff({ compression: 'none' })
        .toFile(join(pair, `grayCode${index}.tiff`));
    }
  });
  for (const { name, scan } of devices.sensors) {
    mkdirSync(join(folder, `camera${name}`));
    writeFileSync(
      join(folder, `camera${name}`, 'mean.bin'),
      mirrorRows(
        scan.depth.map((z) => 1000 * z),
        512,
      ),
    );
    writeFileSync(
      join(folder, `camera${name}`, 'variance.bin'),
      mirrorRows(
        scan.noise.map((sigma) => (1000 * sigma) ** 2),
        512,
      ),
    );
  }
  const { sensors, projectors } = trueRig(installation);
  const unsolved = {
    sensors: sensors.map((sensor, i) => ({ ...sensor, model: devices.sensors[i].model, worldFromSensor: IDENTITY })),
    projectors: projectors.map((projector) => ({
      ...projector,
      lens: { ...projector.lens, fx: 1, fy: 1 },
      worldFromProjector: IDENTITY,
    })),
  };
  writeFileSync(join(folder, 'Ensemble.XML'), writeEnsemble(unsolved));
}

test('a Toolkit folder of two units solves, and the exported file puts light on its target', async () => {
  const [installation, capture, site] = [install({ units: 2, errors: 'field' }), scratch(), scratch()];
  await writeToolkitFolder(installation, capture);
  const { status, stdout } = await roomlight('solve', capture, '--site', site, '--json');
  expect([status, JSON.parse(stdout).verdict]).toEqual([0, 'pass']);
  await roomlight('export', '--site', site, '--format', 'toolkit', '--out', join(site, 'out.xml'));
  const { asSensed } = lightErrors(installation, (await Ensemble.read(join(site, 'out.xml'))).rig());
  expect(median(asSensed.flat())).toBeLessThan(2);
});
