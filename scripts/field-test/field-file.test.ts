import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRecording } from '../../client/node/recording/recording.js';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { readCaptureFolder } from '../../server/site/capture-folder.js';
import { scratchFolders } from '../../tests/support/cli.js';
import { withCaptureAt, writeFieldFile } from './field-file.js';

const scratch = scratchFolders();
const FIXTURE = join(PACKAGE_ROOT, 'tests/fixtures/recording-version-2/field-test.rlrec');

test('a stored field test opens, with its frames, its rational lens and its decoded stripes', async () => {
  const recording = await openRecording(FIXTURE);
  expect(recording).toMatchObject({
    frameCount: 2,
    lostBytes: 0,
    info: { model: { depthLens: { k4: 0.9, p2: -0.0001 } } },
  });
  expect((await recording.frame(1)).depthMm[0]).toBe(2002);
  await recording.close();
  const { sensors, decoded } = await withCaptureAt(FIXTURE, readCaptureFolder);
  expect(sensors[0].model).toEqual(recording.info.model);
  expect(decoded.views).toMatchObject([{ pixels: Float32Array.of(7.5, 3), edges: [{ step: 0.3 }] }]);
});

test('only a capture’s own files are unpacked, and only inside its folder', async () => {
  const { info, close } = await openRecording(FIXTURE);
  await close();
  const path = join(scratch(), 'odd.rlrec');
  const names = ['capture/capture.json', 'capture/../outside.txt', 'capture/..\\outside.txt', 'notes.txt'];
  await writeFieldFile(path, info, Object.fromEntries(names.map((name) => [name, Buffer.from('text')])), []);
  const unpacked = await withCaptureAt(path, async (folder) => readdirSync(join(folder, '..'), { recursive: true }));
  expect(unpacked).toEqual(['capture', join('capture', 'capture.json')]);
});

test('a plain recording, or a file that is cut off in its capture, is refused with the reason', async () => {
  const plain = join(PACKAGE_ROOT, 'tests/fixtures/version-1/recording.rlrec');
  await expect(withCaptureAt(plain, readCaptureFolder)).rejects.toThrow(/recording with no stripes/);
  const cut = join(scratch(), 'cut.rlrec');
  writeFileSync(cut, readFileSync(FIXTURE).subarray(0, 1500));
  await expect(withCaptureAt(cut, readCaptureFolder)).rejects.toThrow(
    /capture\.json of .*cut\.rlrec is damaged: it is cut off/,
  );
});
