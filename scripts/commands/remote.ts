import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import type { MasterStatus } from '../../server/master.js';
import { Site } from '../../server/site/site.js';
import { InputError, RefusedError } from '../../shared/errors.js';
import type { Status } from '../../shared/protocol/messages.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import {
  describeProblem,
  type OutputOptions,
  printReport,
  printResult,
  say,
  table,
  withProgress,
} from '../terminal.js';

export interface RemoteOptions extends OutputOptions {
  master: URL;
}

/** Not `fetch`, which gives up after five minutes; a large room can calibrate for longer. */
function ask<T>(master: URL, route: string, body?: object): Promise<T> {
  return new Promise((settle, reject) => {
    const call = request(new URL(`/api/${route}`, master), { method: body ? 'POST' : 'GET' }, async (response) => {
      const answer = (await json(response).catch(() => null)) as (T & { error?: string }) | null;
      if (!answer || response.statusCode === 404) reject(new InputError(`${master.origin} is not a Roomlight master.`));
      else if (response.statusCode === 200) settle(answer);
      else if (response.statusCode === 500) reject(new Error(`The master failed: ${answer.error}`));
      else reject(response.statusCode === 409 ? new RefusedError(answer.error) : new InputError(answer.error));
    });
    call
      .on('error', (error) => reject(new InputError(`Cannot reach the master at ${master.origin}: ${error.message}`)))
      .end(JSON.stringify(body));
  });
}

function runJob<T>(master: URL, route: string, body: object = {}): Promise<T> {
  return withProgress(ask<T>(master, route, body), async () => (await ask<Status>(master, 'status')).progress);
}

function printStatus(options: OutputOptions, current: MasterStatus): void {
  const { mode, experience, tick, units, error, alerts } = current;
  const lines = [
    mode === 'playing' ? `Playing ${experience}, at tick ${tick}.` : `The master is ${mode}.`,
    units.length > 0
      ? table(units.map(({ name, connected }) => [name, connected ? 'connected' : 'not connected']))
      : 'No unit has joined.',
    ...alerts.map(describeProblem),
    ...(error ? [`Last error: ${error}`] : []),
  ];
  printResult(options, current, lines.join('\n'));
}

export async function status(options: RemoteOptions): Promise<void> {
  printStatus(options, await ask(options.master, 'status'));
}

export async function calibrate(options: RemoteOptions & { unit?: string; without: string[] }): Promise<void> {
  printReport(
    options,
    await runJob<CalibrationReport>(options.master, 'calibrate', { unit: options.unit, without: options.without }),
  );
  say(`The full report is at ${new URL('/report', options.master)}`);
}

/** Through the master if one runs the site, and on the folder itself otherwise. */
export async function rollback(options: RemoteOptions & { steps: number; site?: string }): Promise<void> {
  const { steps, site } = options;
  await (site ? new Site(site).rollBack(steps) : ask(options.master, 'rollback', { steps }));
  printResult(
    options,
    { steps },
    `Went back ${steps} ${steps === 1 ? 'calibration' : 'calibrations'}. Another rollback undoes this.`,
  );
}

export async function scan(options: RemoteOptions): Promise<void> {
  printStatus(options, await runJob(options.master, 'scan'));
}

export async function play(nameOrPath: string, options: RemoteOptions): Promise<void> {
  printStatus(
    options,
    await ask(options.master, 'play', { experience: existsSync(nameOrPath) ? resolve(nameOrPath) : nameOrPath }),
  );
}
