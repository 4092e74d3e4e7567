import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';

const ROOT = import.meta.dirname;
const BUILT_FOLDERS = /^(api|calibration|client|scripts|server|shared|simulator|tests[\\/]harness)[\\/]/;

/** These follow clocks, watchdogs and brief gestures, so they run when the rest is done. */
const TIMED = ['faults', 'players', 'dev'].map((name) => `tests/live/${name}.test.ts`);

/** Tests load the product from `dist`, as Node does. Vite's loader would compile it again for every file. */
const fromBuild: Plugin = {
  name: 'from-build',
  enforce: 'pre',
  resolveId(id, importer) {
    const entry = id.match(/^roomlight\/(\w+)$/)?.[1];
    if (!entry && !(importer && id.startsWith('.'))) return null;
    const path = entry ? join('api', `${entry}.js`) : relative(ROOT, resolve(dirname(importer as string), id));
    const built = join(ROOT, 'dist', path);
    return BUILT_FOLDERS.test(path) && existsSync(built) ? built : null;
  },
};

export default defineConfig({
  plugins: [fromBuild],
  test: {
    globalSetup: './tests/support/build-first.ts',
    // The simulator's images are short-lived, and a small nursery would promote them.
    execArgv: ['--max-semi-space-size=64'],
    server: { deps: { external: [/\/dist\//] } },

    // These only end a hang.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 240_000 } },
    projects: [
      // Live scenarios spend much of their time waiting, so they share the cores with the rest.
      { extends: true, test: { name: 'live', include: ['tests/live/**/*.test.ts'], exclude: TIMED, maxWorkers: 4 } },
      {
        extends: true,
        test: {
          name: 'unit',
          exclude: ['tests/{live,long}/**', 'node_modules/**', 'dist/**'],
          maxWorkers: 4,
          isolate: false,
        },
      },
      { extends: true, test: { name: 'timed', include: TIMED, maxWorkers: 2, sequence: { groupOrder: 1 } } },
      {
        extends: true,
        test: { name: 'long', include: ['tests/long/*.test.ts'], maxWorkers: 2, sequence: { groupOrder: 2 } },
      },
    ],
  },
});
