import type { Status } from '../shared/protocol/messages.js';
import type { CalibrationReport, Problem } from '../shared/rig/report.js';

export interface OutputOptions {
  json?: boolean;
}

/** A user's text must not steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '?');

/** Results go to standard output. */
export function printResult({ json }: OutputOptions, result: unknown, text: string): void {
  console.log(json ? JSON.stringify(result) : printable(text));
}

/** Progress goes to standard error. */
export function say(message: string): void {
  console.error(printable(message));
}

export function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function describeProblem({ severity, code, message, remedy }: Problem): string {
  return `${severity === 'fail' ? 'FAILED' : 'Warning'} (${code}): ${message}\n  What to do: ${remedy}`;
}

export function describeUnits(units: Status['units']): string {
  const figure = (value: number | null, unit: string): string => (value === null ? '-' : `${Math.round(value)}${unit}`);
  const rows = units.map(({ name, connected, frameRate, delayMs, clockOffsetMs, drops }) => [
    name,
    connected ? 'connected' : 'not connected',
    figure(frameRate, '/s'),
    figure(delayMs, ' ms'),
    figure(clockOffsetMs, ' ms'),
    String(drops),
  ]);
  return table([['Unit', 'State', 'Frames', 'Delay', 'Clock offset', 'Drops'], ...rows]);
}

export function describeReport({ verdict, projectors, overlaps, problems }: CalibrationReport): string {
  const rows = projectors.map(({ name, medianPx, medianMm, coverage, points }) =>
    medianPx === null
      ? [name, 'not solved', '', '']
      : [name, `${medianMm} mm (${medianPx} px)`, `${Math.round(100 * coverage)}%`, String(points)],
  );
  return [
    `Verdict: ${verdict}`,
    table([['Projector', 'Median error', 'Seen', 'Points'], ...rows]),
    ...overlaps.map(({ projectors: pair, medianMm }) => `Double image of ${pair.join(' and ')}: ${medianMm} mm`),
    ...problems.map(describeProblem),
  ].join('\n');
}

/** Prints a calibration's report, and sets the exit status that its verdict calls for. */
export function printReport(options: OutputOptions, report: CalibrationReport): void {
  printResult(options, report, describeReport(report));
  if (report.verdict === 'fail') process.exitCode = 3;
}

const BAR_CELLS = 24;
const POLL_MS = 200;

/** Shows a job's progress while it runs: a moving bar on a terminal, and a line for each step otherwise. */
export async function withProgress<T>(job: Promise<T>, progressNow: () => Promise<Status['progress']>): Promise<T> {
  let isRunning = true;
  let isAsking = false;
  let lastMessage = '';
  const timer = setInterval(async () => {
    if (isAsking) return;
    isAsking = true;
    const progress = await progressNow().catch(() => null);
    isAsking = false;
    if (!progress || !isRunning) return;
    const filled = Math.round(BAR_CELLS * progress.fraction);
    const line = printable(
      `[${'#'.repeat(filled).padEnd(BAR_CELLS, '-')}] ${String(Math.round(100 * progress.fraction)).padStart(3)}% ${progress.message}`,
    );
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line.slice(0, process.stderr.columns - 1)}`);
    else if (progress.message !== lastMessage) say(line);
    lastMessage = progress.message;
  }, POLL_MS);
  try {
    return await job;
  } finally {
    isRunning = false;
    clearInterval(timer);
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
