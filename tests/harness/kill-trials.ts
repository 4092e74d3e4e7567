import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { findChromium } from '../../client/node/pages/chromium.js';
import { builtPath } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import type { MasterStatus } from '../../server/web/master-parts.js';
import { messageOf } from '../../shared/errors.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import type { MortalSensor } from './mortal-driver.js';
import { ProcessRoom, trueCalibration } from './process-room.js';
import { until } from './until.js';

export const VICTIMS = ['unit', 'sensor', 'page', 'master'] as const;
export const MODES = ['idle', 'calibrating', 'scanning', 'playing'] as const;
export type Victim = (typeof VICTIMS)[number];
export type Mode = (typeof MODES)[number];

export interface KillOutcome {
  /** What the status said of the victim. Null for the master. */
  fault: string | null;
  /** How the calibration or the scan ended: 'done', or its error. Null in the other modes. */
  job: string | null;
  /** From the kill until every device works and the game is as it was. */
  recoverySeconds: number;
}

const PATIENCE_SECONDS = 240;
const CHOSEN = 'setting-the-stage';
const JOBS: Partial<Record<Mode, string>> = { calibrating: '/api/calibrate', scanning: '/api/scan' };
const simulated = (kind: 'sensor' | 'display', number: number): string[] => [`--${kind}`, `sim:${number}`];

export const canKillPages = async (): Promise<boolean> =>
  spawnSync('sh', ['-c', 'command -v Xvfb && command -v xrandr']).status === 0 && (await findChromium()) !== null;

/** Two simulated units, of which `unit-2` is harmed, and for a page a third with a real kiosk. Throws if a step is not met. */
export class KillTrial {
  private readonly site: Site;
  private readonly room: ProcessRoom;
  private readonly pidFile: string;
  private readonly names = ['unit-1', 'unit-2'];
  private stopDesktop = (): unknown => null;

  constructor(
    private readonly folder: string,
    private readonly victim: Victim,
    private readonly isCalibrated: boolean,
  ) {
    this.site = new Site(join(folder, 'site'));
    this.room = new ProcessRoom(this.site);
    this.pidFile = join(folder, 'pid');
  }

  async start(): Promise<void> {
    const { room, victim, pidFile } = this;
    if (this.isCalibrated) await this.site.save(await trueCalibration(2));
    // A room that waits for a third unit does not calibrate by itself.
    await room.startMaster(this.isCalibrated ? 2 : 3);
    const mortal: MortalSensor = { masterUrl: room.client.url.href, index: 1, pidFile };
    const ownDriver = ['--sensor', `${builtPath('tests/harness/mortal-driver.js')}:${JSON.stringify(mortal)}`];
    room.startUnit('unit-1', [...simulated('sensor', 1), ...simulated('display', 1)]);
    room.startUnit('unit-2', [
      ...(victim === 'sensor' ? ownDriver : simulated('sensor', 2)),
      ...simulated('display', 2),
    ]);
    if (victim === 'page') await this.startKiosk();
    if (this.isCalibrated) await room.client.ask('/api/play', { experience: CHOSEN });
    await this.statusWhen((status) => this.isWell(status));
  }

  /** `target` is the trial's own victim, or a unit or the master, which any trial has. */
  async kill(mode: Mode, target = this.victim): Promise<KillOutcome> {
    const { room } = this;
    const unit = target === 'page' ? 'kiosk' : 'unit-2';
    const rigBefore = JSON.stringify(await this.site.readRig());
    const route = JOBS[mode];
    const job = route ? room.client.ask<Partial<CalibrationReport>>(route, {}).then(endingOf, messageOf) : null;
    // No sensor sees the kiosk's flash, so it is never asked for stripes.
    const turn = target === 'page' ? `Flashing ${unit}` : 'stripes from unit-1';
    const isItsTurn = ({ progress }: MasterStatus): boolean =>
      mode !== 'calibrating' || Boolean(progress?.message.includes(turn));
    await this.statusWhen((status) => status.mode === mode && isItsTurn(status));

    const killedAt = performance.now();
    const service = target === 'master' ? 'master' : unit;
    if (target === 'sensor' || target === 'page') process.kill(Number(readFileSync(this.pidFile, 'utf8')), 'SIGKILL');
    else await room.kill(service);

    const faultIn = ({ units }: MasterStatus): string | undefined =>
      units.find(({ name }) => name === unit)?.faults.find(({ code }) => /absent|down|recovered/.test(code))?.message;
    const fault = target === 'master' ? null : (faultIn(await this.statusWhen(faultIn)) as string);
    const ending = await job;
    if (this.isCalibrated && target !== 'master') await this.seePlayGoOn();
    if (target === 'unit' || target === 'master') room.restart(service);
    await this.statusWhen((status) => this.isWell(status));
    if (ending !== 'done' && JSON.stringify(await this.site.readRig()) !== rigBefore)
      throw new Error('The rig has changed.');
    return { fault, job: ending, recoverySeconds: (performance.now() - killedAt) / 1000 };
  }

  async close(): Promise<void> {
    await this.room.close();
    this.stopDesktop();
  }

  private isWell({ mode, experience, units }: MasterStatus): boolean {
    const areWorking = this.names.every((name) => {
      const unit = units.find((each) => each.name === name);
      const shouldTrack = this.isCalibrated && name !== 'kiosk';
      return unit?.faults.every(({ severity }) => severity !== 'fail') && (unit.tracking || !shouldTrack);
    });
    return areWorking && (this.isCalibrated ? mode === 'playing' && experience === CHOSEN : mode === 'idle');
  }

  private async seePlayGoOn(): Promise<void> {
    const { tick } = await this.statusWhen(({ mode }) => mode === 'playing');
    await this.statusWhen((status) => status.tick > tick + 70 && status.units[0].tracking);
  }

  private statusWhen(check: (status: MasterStatus) => unknown): Promise<MasterStatus> {
    let last: MasterStatus | null = null;
    return until(async () => {
      last = await this.room.status();
      return last && check(last) ? last : null;
    }, PATIENCE_SECONDS).catch(() =>
      Promise.reject(new Error(`Never ${check}. The status is ${JSON.stringify(last)}`)),
    );
  }

  private async startKiosk(): Promise<void> {
    const flags = ['-displayfd', '3', '-screen', '0', '320x200x24', '-nolisten', 'tcp', '-noreset'];
    const desktop = spawn('Xvfb', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
    this.stopDesktop = () => desktop.kill();
    const display = `:${String(await once(desktop.stdio[3] as Readable, 'data')).trim()}`;
    const browser = join(this.folder, 'browser');
    writeFileSync(browser, '#!/bin/sh\necho $$ > "$PID_FILE"\nexec "$BROWSER" "$@"\n', { mode: 0o755 });
    const env = {
      DISPLAY: display,
      ROOMLIGHT_CHROMIUM: browser,
      PID_FILE: this.pidFile,
      BROWSER: (await findChromium()) as string,
    };
    this.room.startUnit('kiosk', ['--display', '0,0'], env);
    this.names.push('kiosk');
  }
}

const endingOf = ({ verdict, problems = [] }: Partial<CalibrationReport>): string =>
  verdict === 'fail' ? problems.map(({ message }) => message).join(' ') : 'done';
