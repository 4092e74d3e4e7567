import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const typeErrorsIn = (folder) =>
  promisify(execFile)(process.execPath, [join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder]).then(
    () => '',
    ({ stdout }) => stdout,
  );

test('a new experience is typed and passes its own test, with nothing installed', async () => {
  const folder = join(scratch(), 'my game');
  expect(await roomlight('new', folder)).toMatchObject({ status: 0 });
  expect(await roomlight('test', folder)).toMatchObject({ status: 0, stdout: expect.stringContaining('pass 2') });
  expect(await typeErrorsIn(folder)).toBe('');

  const game = join(folder, 'game.ts');
  const misspelt = readFileSync(game, 'utf8').replace("spawn('bubble'", "spawn('buble'");
  writeFileSync(game, misspelt);
  expect(await typeErrorsIn(folder)).toContain('"buble"');
  expect(await roomlight('test', folder)).toMatchObject({ status: 1, stdout: expect.stringContaining('game.ts:13') });
  expect(await roomlight('new', folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('new or empty') });
  expect(readFileSync(game, 'utf8')).toBe(misspelt);
});
