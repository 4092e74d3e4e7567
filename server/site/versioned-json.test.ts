import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { scratchFolders } from '../../tests/support/cli.js';
import { readStored } from './versioned-json.js';

const path = join(scratchFolders()(), 'length.json');
const format = {
  name: 'length',
  version: 4,
  schema: z.object({ metres: z.number() }),
  migrations: { 1: ({ inches }) => ({ mm: 25.4 * inches }), 3: ({ mm }) => ({ metres: mm / 1000 }) },
};

test.each([
  [1, { inches: 10 }],
  [2, { mm: 254 }],
  [3, { mm: 254 }],
  [4, { metres: 0.254 }],
])('a file of version %i goes through each later migration', async (version, fields) => {
  writeFileSync(path, JSON.stringify({ format: 'length', version, ...fields }));
  expect(await readStored(path, format)).toEqual({ metres: 0.254 });
});
