import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { builtPath } from '../../server/package-paths.js';

/** Starts the built command line. `output` fills as it runs. */
export function startRoomlight(args, options = {}) {
  const child = spawn(process.execPath, [builtPath('scripts/roomlight.js'), ...args], options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (output[stream] += chunk));
  return { child, output, closed: once(child, 'close') };
}

export async function roomlight(...args) {
  const { output, closed } = startRoomlight(args);
  const [status] = await closed;
  return { status, ...output };
}

/** Call at the top of a test file. Returns a maker of empty folders, which go when the file is done. */
export function scratchFolders() {
  const root = mkdtempSync(join(tmpdir(), 'roomlight test '));
  afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  return () => mkdtempSync(join(root, 'folder '));
}
