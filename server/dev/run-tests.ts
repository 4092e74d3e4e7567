import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { InputError } from '../../shared/errors.js';
import { builtPath } from '../package-paths.js';
import { buildErrorOf } from '../show/game/experience.js';

/** Leaves Roomlight where it is installed, so that it finds its own dependencies. */
const installed: Plugin = {
  name: 'installed',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^roomlight\/(game|view|testing)$/ }, ({ path }) => ({
      path: pathToFileURL(builtPath(`api/${path.split('/')[1]}.js`)).href,
      external: true,
    })),
};

const refuseVitest: Plugin = {
  name: 'refuse-vitest',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^vitest$/ }, () => ({
      errors: [
        { text: 'This test is written for Vitest. Run it with `npx vitest`, or import from node:test instead.' },
      ],
    })),
};

/** Compiles a folder's tests and runs them with Node's own test runner. Returns whether all passed. */
export async function runTests(folder: string): Promise<boolean> {
  const names = (await readdir(folder)).filter((name) => /\.test\.[jt]s$/.test(name));
  if (names.length === 0) throw new InputError(`${folder} has no file that ends in .test.ts or .test.js.`);
  const outdir = await mkdtemp(join(tmpdir(), 'roomlight-test-'));
  try {
    await build({
      entryPoints: names.map((name) => join(folder, name)),
      outdir,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      platform: 'node',
      format: 'esm',
      sourcemap: 'inline',
      logLevel: 'silent',
      tsconfigRaw: {},
      nodePaths: createRequire(import.meta.url).resolve.paths('three') ?? [],
      plugins: [installed, refuseVitest],
    }).catch((error: unknown) => Promise.reject(buildErrorOf(error)));
    const files = names.map((name) => join(outdir, name.replace(/[jt]s$/, 'mjs')));
    const flags = ['--enable-source-maps', '--test', '--test-reporter=spec'];
    const [status] = await once(
      spawn(process.execPath, [...flags, ...files], { cwd: folder, stdio: 'inherit' }),
      'exit',
    );
    return status === 0;
  } finally {
    await rm(outdir, { recursive: true, force: true });
  }
}
