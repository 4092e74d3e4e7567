import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { MasterClient } from '../../client/node/master/master-client.js';
import { builtPath } from '../../server/package-paths.js';
import { buildRoom } from '../../server/reconstruction/build-room.js';
import type { Site } from '../../server/site/site.js';
import type { MasterStatus } from '../../server/web/master-parts.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from './against-truth.js';
import { scanAll } from './true-surfaces.js';
import { until } from './until.js';

/** What `master --simulate` would calibrate, without the wait. */
export async function trueCalibration(units: number): Promise<Parameters<Site['save']>[0]> {
  const installation = install({ units });
  const rig = trueRig(installation);
  return { rig, room: await buildRoom(rig, await scanAll(installation), null) };
}

/** A simulated room's master and units, each a process started by the command line as a service manager would. */
export class ProcessRoom {
  readonly processes = new Map<string, ChildProcess>();
  /** The master's port, which a restart keeps. */
  private port = '0';
  private readonly commands = new Map<string, () => ChildProcess>();

  constructor(private readonly site: Site) {}

  get client(): MasterClient {
    return new MasterClient(new URL(`http://127.0.0.1:${this.port}`));
  }

  /** Null while the master does not answer. */
  status(): Promise<MasterStatus | null> {
    return this.client.ask<MasterStatus>('/api/status').catch(() => null);
  }

  async startMaster(units: number): Promise<void> {
    let log = '';
    const simulated = units > 0 ? ['--simulate', `${units}`] : [];
    const flags = (): string[] => ['master', '--site', this.site.folder, '--port', this.port, ...simulated];
    this.start('master', flags).stderr?.on('data', (chunk) => (log = (log + chunk).slice(-10_000)));
    this.port = await until(() => log.match(/is at http:\/\/127\.0\.0\.1:(\d+)/)?.[1]);
  }

  startUnit(name: string, devices: string[], env: NodeJS.ProcessEnv = {}): void {
    const state = this.site.path('unit-state');
    this.start(
      name,
      () => ['unit', '--master', this.client.url.href, '--name', name, '--state', state, ...devices],
      env,
    );
  }

  async kill(name: string): Promise<void> {
    const child = this.processes.get(name);
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  restart(name: string): void {
    this.commands.get(name)?.();
  }

  async close(): Promise<void> {
    await Promise.all([...this.processes.keys()].map((name) => this.kill(name)));
  }

  private start(name: string, flags: () => string[], env: NodeJS.ProcessEnv = {}): ChildProcess {
    const command = (): ChildProcess => {
      const options = { env: { ...process.env, ROOMLIGHT_LOG: 'info', ...env }, execArgv: [], silent: true };
      const child = fork(builtPath('scripts/roomlight.js'), flags(), options);
      child.stderr?.resume();
      this.processes.set(name, child);
      return child;
    };
    this.commands.set(name, command);
    return command();
  }
}
