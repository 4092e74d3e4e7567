import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const api = fileURLToPath(new URL('./api/', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^roomlight\/(\w+)$/, replacement: `${api}$1.ts` }] },
  test: {
    testTimeout: 180_000,
    hookTimeout: 240_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', exclude: ['tests/live/**', 'node_modules/**', 'dist/**'], maxWorkers: 2 },
      },
      {
        // Live scenarios run whole rooms in real time, so each gets the machine to itself.
        extends: true,
        test: { name: 'live', include: ['tests/live/**/*.test.ts'], maxWorkers: 1, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
