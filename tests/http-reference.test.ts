import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../server/package-paths.js';

const routesIn = (text, quote) =>
  [...text.matchAll(new RegExp(`${quote}((?:GET|POST) /[^${quote}?]*)`, 'g'))].map(([, route]) => route);

test('the reference has a row for every route of the master, and for nothing else', () => {
  const folder = join(PACKAGE_ROOT, 'server/web/routes');
  const served = readdirSync(folder).flatMap((file) => routesIn(readFileSync(join(folder, file), 'utf8'), "'"));
  const rows = readFileSync(join(PACKAGE_ROOT, 'docs/http.md'), 'utf8')
    .match(/^\| `[^|]*/gm)
    .join('\n');
  expect(served.length).toBeGreaterThan(50);
  expect(routesIn(rows, '`').sort()).toEqual(served.sort());
});
