import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRecording } from '../../client/node/recording/recording.js';
import { readCaptureFolder } from '../../server/site/capture-folder.js';
import { roomlight, scratchFolders, startRoomlight } from '../support/cli.js';

const scratch = scratchFolders();

test('the field test runs through on a simulated unit, and solve and track replay its file without any camera image', async () => {
  const [temporary, file, site] = [scratch(), join(scratch(), 'test.rlrec'), scratch()];
  const flags = ['field-test', '--simulate', 'kinect-v1', '--touches', '2', '--out', file, '--json'];
  const { output, closed } = startRoomlight(flags, { env: { ...process.env, TMPDIR: temporary } });
  await closed;
  const { figures, hasImages } = JSON.parse(output.stdout);
  expect(figures.sensor.fieldOfViewDegrees[0]).toBeCloseTo(58, -0.5);
  // The simulated projector and sensor take at least 17 and 50 ms.
  expect(figures.delay.leastMs).toBeGreaterThan(60);
  expect(figures.calibration.throwRatio).toBeCloseTo(0.6, 1);
  expect(figures.touches.trials).toHaveLength(2);
  expect(Math.min(...figures.touches.trials.map(({ missMm }) => missMm ?? 1000))).toBeLessThan(50);
  expect([hasImages, readdirSync(temporary)]).toEqual([false, []]);

  const recording = await openRecording(file);
  const last = await recording.frame(recording.frameCount - 1);
  await recording.close();
  expect(Object.keys(last).sort()).toEqual(['depthMm', 'gravity', 'time']);
  expect(recording.attachments.filter((name) => /\.(png|jpg|rgb)$/.test(name))).toEqual([]);

  const [solved, tracked] = await Promise.all([
    roomlight('solve', file, '--site', site, '--json'),
    roomlight('track', file, '--json'),
  ]);
  const [live, replayed] = [figures.calibration.report, JSON.parse(solved.stdout)].map(
    ({ projectors }) => projectors[0].medianMm,
  );
  expect(Math.abs(replayed - live)).toBeLessThan(0.15 * live);
  const { projectors, decoded } = await readCaptureFolder(join(site, 'capture'));
  expect(projectors[0].reflected).toBeUndefined();
  expect(new Set(decoded.views[0].confidences).size).toBeLessThanOrEqual(20 * 15);
  expect(tracked.stdout).toMatch(/"by":"(touch|stomp)"/);
});

test('a sensor that cannot be calibrated is measured and recorded, and a wrong call is refused at once', async () => {
  const folder = scratch();
  const driver = `${join(import.meta.dirname, '../support/own-driver.js')}:${folder}`;
  const run = (name, ...flags) => roomlight('field-test', '--out', join(folder, name), ...flags);
  const { status, stdout } = await run('wall.rlrec', '--sensor', driver, '--display', '0,0');
  expect([status, stdout]).toEqual([3, expect.stringMatching(/FAILED +lenses .* no colour camera.*at 2\.0 m.*Wrote/s)]);
  expect(await run('wall.rlrec', '--simulate')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/exists already/),
  });
  expect(await run('other.rlrec', '--sensor', driver)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--display/),
  });
  writeFileSync(join(folder, 'unplugged'), '');
  expect((await run('other.rlrec', '--sensor', driver, '--display', '0,0')).stdout).toMatch(
    /FAILED +stopped +.* not plugged in/,
  );
  expect(existsSync(join(folder, 'other.rlrec'))).toBe(false);
});
