import { JOINT_COUNT } from '../devices/sensor.js';
import { InputError } from '../errors.js';
import type { Vec3 } from '../math/vec3.js';
import { captureBody, type JointSample } from './capture-body.js';
import { MAX_FRAMES } from './clip.js';
import type { BodyCapture } from './pose.js';

const COLUMNS = 1 + 4 * JOINT_COUNT;
const TICKS_PER_SECOND = 1e7;
const MAX_COORDINATE_M = 20;
const SEPARATORS = [';', '\t', '|', ',', ' '];
const NUMBER = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
/** Such as 89,810,293,609 or 89.810.293.609. Only times are large enough for it. */
const GROUPED = /^\d{1,3}([.,'’\s])\d{3}(\1\d{3})+$/;
/** How exporters write a joint that they have lost. */
const MISSING = /^([-+]?(nan|inf(inity)?)|n\/?a|null|)$/i;
const SHORTEST_FRAME_SECONDS = 0.001;

/** Cells without their quotes and padding, and without the empty ones at either end. */
function cellsOf(line: string, separator: string): string[] {
  const cells = [''];
  for (const [k, part] of line.split('"').entries()) {
    const [first, ...others] = k % 2 ? [part] : part.split(separator === ' ' ? / +/ : separator);
    cells[cells.length - 1] += first;
    for (const other of others) cells.push(other);
  }
  const trimmed = cells.map((cell) =>
    cell
      .trim()
      .replace(/^[='](?=.)/, '')
      .replace('−', '-'),
  );
  return trimmed.slice(Math.max(0, trimmed.findIndex(Boolean)), trimmed.findLastIndex(Boolean) + 1);
}

const isNumeric = (cell: string): boolean => NUMBER.test(cell) || GROUPED.test(cell);
const valueIn = (cell: string): number =>
  Number.parseFloat(GROUPED.test(cell) ? cell.replace(/\D/g, '') : cell.replace(',', '.'));

/**
 * Reads rows of a time in 100 ns ticks and 25 joints, each x, y, z and a tracking state from 0 to 2. Any usual separator,
 * decimal commas, and titles or a header above the rows are understood. Errors begin with `source`.
 */
export function readKinectCsv(text: string, source: string): BodyCapture {
  const lines = text.split(/\r\n|\r|\n/);
  const isRow = (line: string, separator: string): boolean =>
    cellsOf(line, separator).filter(isNumeric).length > COLUMNS / 2;
  const start = lines
    .slice(0, 1000)
    .findIndex((line) => line.length < 100 * COLUMNS && SEPARATORS.some((separator) => isRow(line, separator)));
  if (start < 0)
    throw new InputError(
      `${source} has no rows of ${COLUMNS} numbers: a time, then x, y, z and a state for each of ${JOINT_COUNT} joints.`,
    );
  const separator = SEPARATORS.find((each) => isRow(lines[start], each)) as string;
  const isCounting = (line: string): boolean =>
    cellsOf(line, separator).every((cell, k) => cell === String(k) || cell === String(k + 1));

  const samples: JointSample[] = [];
  for (let index = start; index < lines.length; index++) {
    const fail = (problem: string): InputError => new InputError(`${source}, line ${index + 1}: ${problem}`);
    const cells = cellsOf(lines[index], separator);
    // Empty rows, notes, and headers of words or of column numbers.
    if (!cells.some(isNumeric) || lines[index].startsWith('#') || isCounting(lines[index])) continue;
    if (cells.length !== COLUMNS) {
      const hint =
        cells.length > COLUMNS && separator === ',' ? ' With decimal commas, separate the values by semicolons.' : '';
      throw fail(`it has ${cells.length} values, not ${COLUMNS}.${hint}`);
    }
    const wrong = cells.findIndex((cell, k) => !isNumeric(cell) && (k === 0 || !MISSING.test(cell)));
    if (wrong >= 0) throw fail(`value ${wrong + 1}, "${cells[wrong].slice(0, 30)}", is not a number.`);
    const [ticks, ...values] = cells.map(valueIn);
    const sample: JointSample = { time: ticks / TICKS_PER_SECOND, positions: [], confidences: [] };
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const own = values.slice(4 * joint, 4 * joint + 4);
      const [x, y, z, state] = own.every(Number.isFinite) ? own : [0, 0, 0, 0];
      if (![0, 1, 2].includes(state)) throw fail(`joint ${joint} has the tracking state ${state}, not 0, 1 or 2.`);
      if (state > 0 && Math.hypot(x, y, z) > MAX_COORDINATE_M)
        throw fail(`joint ${joint} is over ${MAX_COORDINATE_M} m away. Give metres.`);
      sample.positions.push([x, y, z] satisfies Vec3);
      sample.confidences.push(state / 2);
    }
    const gap = sample.time - (samples.at(-1)?.time ?? Number.NEGATIVE_INFINITY);
    if (gap === 0 && String(sample.positions) === String(samples.at(-1)?.positions)) continue;
    if (!(gap >= SHORTEST_FRAME_SECONDS) || !Number.isFinite(ticks))
      throw fail(
        `the time ${cells[0]} is not a millisecond after the one before. Times are in ticks of 100 ns, with all their digits.`,
      );
    if (samples.push(sample) > MAX_FRAMES) throw fail(`a clip has at most ${MAX_FRAMES} frames.`);
  }
  try {
    return captureBody(samples);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${source}: ${error.message}`) : error;
  }
}
