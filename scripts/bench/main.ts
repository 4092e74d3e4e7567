// npm run bench -- [ROW...] [--all] [--json]
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Figure, Row } from '../../tests/harness/measure.js';
import { printResult, say, table } from '../terminal.js';

/** The table of docs/measurements/performance.md. The other rows are sweeps and soaks, which take over an hour. */
const SPEED_ROWS = [
  'start-to-play',
  'gray-decode',
  'solve',
  'icp',
  'fusion',
  'planes',
  'flow',
  'depth-codec',
  'latency',
  'master-load',
  'frame',
];

const { values, positionals } = parseArgs({
  options: { json: { type: 'boolean' }, all: { type: 'boolean' } },
  allowPositionals: true,
});
const rows = readdirSync(new URL('./rows', import.meta.url)).flatMap((file) => file.match(/^([\w-]+)\.js$/)?.[1] ?? []);
const unknown = positionals.find((name) => !rows.includes(name));
if (unknown) {
  say(`There is no benchmark "${unknown}". Choose from: ${rows.join(', ')}.`);
  process.exit(2);
}

const figures: (Figure & { row: string })[] = [];
for (const row of positionals.length > 0 ? positionals : values.all ? rows : SPEED_ROWS) {
  say(`Running ${row}`);
  const { run }: { run: Row } = await import(`./rows/${row}.js`);
  figures.push(...(await run()).map((figure) => ({ row, ...figure })));
}
const format = ({ value, unit = '' }: Figure): string =>
  `${typeof value === 'number' ? Number(value.toPrecision(4)) : value} ${unit}`;
printResult(
  values,
  { figures },
  table([
    ['Row', 'Figure', 'Value', 'Note'],
    ...figures.map((figure) => [figure.row, figure.name, format(figure), figure.note ?? '']),
  ]),
);
