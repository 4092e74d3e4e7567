import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Credentials, MasterClient, UnknownTokenError } from '../../client/node/master/master-client.js';
import type { LinkStatus } from '../../server/links/osc-sockets.js';
import { SiteModel } from '../../server/site/site-model.js';
import type { MasterStatus } from '../../server/web/master-parts.js';
import { InputError } from '../../shared/errors.js';
import type { Status } from '../../shared/protocol/messages.js';
import { OUTAGES } from '../../shared/protocol/overview.js';
import { tokenSchema } from '../../shared/protocol/pairing.js';
import type { ProjectorStatus, ScheduleStatus, SelfCheckReport } from '../../shared/protocol/schedule.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import {
  describeProblem,
  describeUnits,
  type OutputOptions,
  printReport,
  printResult,
  say,
  table,
  withProgress,
} from '../terminal.js';

export interface RemoteOptions extends OutputOptions, Credentials {
  master: URL;
}

/** For a question. A job takes as long as it takes. */
const PATIENCE_MS = 30_000;

export function clientOf({ master, token, fingerprint }: RemoteOptions): MasterClient {
  // The whole link is as good as the token at its end.
  const plainToken = token?.trim().replace(/^.*#/, '');
  if (plainToken && !tokenSchema.safeParse(plainToken).success)
    throw new InputError('That is not a token. "roomlight link" shows the console’s, after the #.');
  return new MasterClient(master, { token: plainToken, fingerprint });
}

export function ask<T>(options: RemoteOptions, route: string, body?: object): Promise<T> {
  return clientOf(options)
    .ask<T>(`/api/${route}`, body, body ? undefined : AbortSignal.timeout(PATIENCE_MS))
    .catch((error: unknown) => {
      throw error instanceof UnknownTokenError ? new InputError(`${error.message} Give it as --token.`) : error;
    });
}

function runJob<T>(options: RemoteOptions, route: string, body: object = {}): Promise<T> {
  return withProgress(ask<T>(options, route, body), async () => (await ask<Status>(options, 'status')).progress);
}

function describeSchedule({ now, next }: ScheduleStatus): string {
  const change = next ? `, and ${next.experience ?? 'off'} from ${next.at.slice(0, 16).replace('T', ' ')}` : '';
  return `The schedule says ${now ?? 'off'}${change}.`;
}

function describeProjector({ name, power, lampHours, error }: ProjectorStatus): string {
  const lamps = lampHours.length > 0 ? `, with ${lampHours.join(' and ')} lamp hours` : '';
  return `Projector ${name}: power ${power}${lamps}.${error ? ` ${error}` : ''}`;
}

function describeLink({ kind, surface, host, port, packets, dropped, lastDrop }: LinkStatus): string {
  const counts = `${packets} packets, ${dropped} dropped.${lastDrop ? ` The last: ${lastDrop}` : ''}`;
  return `Link ${kind} ${surface ? `${surface}=` : ''}${host}:${port}: ${counts}`;
}

function printStatus(options: OutputOptions, current: MasterStatus): void {
  // A staff token is told less, and an earlier release knows less.
  const { mode, experience, tick, units, error, alerts = [], schedule, projectors = [], links = [] } = current;
  const lines = [
    mode === 'playing' ? `Playing ${experience}, at tick ${tick}.` : `The master is ${mode}.`,
    ...(current.blackout ? ['Blackout is on, so the projectors show nothing.'] : []),
    units.length > 0 ? describeUnits(units) : 'No unit has joined.',
    ...(schedule ? [describeSchedule(schedule)] : []),
    ...projectors.map(describeProjector),
    ...links.map(describeLink),
    // A device's fault is both its unit's and an alert.
    ...new Set([...units.flatMap(({ faults }) => faults), ...alerts].map(describeProblem)),
    ...(error ? [`Last error: ${error}`] : []),
  ];
  printResult(options, current, lines.join('\n'));
}

export async function status(options: RemoteOptions): Promise<void> {
  const current = await ask<MasterStatus>(options, 'status');
  printStatus(options, current);
  if (current.alerts.some(({ code }) => OUTAGES.includes(code))) process.exitCode = 3;
}

export async function calibrate(options: RemoteOptions & { unit?: string; without: string[] }): Promise<void> {
  printReport(
    options,
    await runJob<CalibrationReport>(options, 'calibrate', { unit: options.unit, without: options.without }),
  );
  say(`The full report is at ${new URL('/report', options.master)}`);
}

/** Through the master if one runs the site, and on the folder itself otherwise. */
export async function rollback(options: RemoteOptions & { steps: number; site?: string }): Promise<void> {
  const { steps, site } = options;
  await (site ? SiteModel.edit(site, (model) => model.rollBack(steps)) : ask(options, 'rollback', { steps }));
  printResult(
    options,
    { steps },
    `Went back ${steps} ${steps === 1 ? 'calibration' : 'calibrations'}. Another rollback undoes this.`,
  );
}

export async function scan(options: RemoteOptions): Promise<void> {
  printStatus(options, await runJob(options, 'scan'));
}

export async function selfCheck(options: RemoteOptions): Promise<void> {
  const { check } = await runJob<{ check: SelfCheckReport }>(options, 'self-check');
  const rows = check.projectors.map(({ name, state, shiftPx }) => [
    name,
    state,
    shiftPx === null ? '-' : `${shiftPx.toFixed(1)} px`,
  ]);
  const mends = check.mends.map(
    ({ unit, found, reason }) => `${found} ${reason ?? `Unit ${unit} was calibrated again.`}`,
  );
  printResult(options, check, [table([['Projector', 'State', 'Shift'], ...rows]), ...mends].join('\n'));
  const isWell =
    check.projectors.every(({ state }) => state === 'steady') && check.mends.every(({ isMended }) => isMended);
  if (!isWell) process.exitCode = 3;
}

export async function play(nameOrPath: string, options: RemoteOptions): Promise<void> {
  const { builtInExperiences } = await import('../../server/show/game/experience.js');
  // As in every other command, a built-in's name wins over a folder's, and so does one that is installed there.
  const isName = async (): Promise<boolean> =>
    builtInExperiences().includes(nameOrPath) ||
    (await ask<{ experiences: string[] }>(options, 'experiences')).experiences.includes(nameOrPath.normalize());
  const isHere = existsSync(nameOrPath) && !(await isName());
  printStatus(options, await ask(options, 'play', { experience: isHere ? resolve(nameOrPath) : nameOrPath }));
}
