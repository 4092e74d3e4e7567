import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const api = fileURLToPath(new URL('./api/', import.meta.url));

/** These follow clocks, watchdogs and brief gestures, so they get the machine to themselves. */
const TIMED = ['faults', 'players', 'dev'].map((name) => `tests/live/${name}.test.ts`);

export default defineConfig({
  resolve: { alias: [{ find: /^roomlight\/(\w+)$/, replacement: `${api}$1.ts` }] },
  test: {
    testTimeout: 180_000,
    hookTimeout: 240_000,
    projects: [
      // Live scenarios spend much of their time waiting, so they share the cores with the rest.
      { extends: true, test: { name: 'live', include: ['tests/live/**/*.test.ts'], exclude: TIMED, maxWorkers: 4 } },
      {
        extends: true,
        test: { name: 'unit', exclude: ['tests/live/**', 'node_modules/**', 'dist/**'], maxWorkers: 4 },
      },
      { extends: true, test: { name: 'timed', include: TIMED, maxWorkers: 2, sequence: { groupOrder: 1 } } },
    ],
  },
});
