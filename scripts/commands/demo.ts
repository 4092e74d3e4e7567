import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Job } from '../../server/jobs/job.js';
import { serveMaster } from '../../server/master.js';
import { builtPath } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { RefusedError } from '../../shared/errors.js';
import { type DemoRoomOptions, demoRoom } from '../demo-room.js';
import { openBrowser } from '../open-browser.js';
import { closeOnExit, createLog } from '../service.js';
import { SimulatedRoom } from '../simulated-room.js';
import { describeReport, say, withProgress } from '../terminal.js';

export interface DemoOptions extends DemoRoomOptions {
  experience: string;
  port: number;
  open: boolean;
  rehearse?: boolean;
}

const WATCH_INTERVAL_MS = 100;

const hasEnded = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

export async function demo({ port, seed, experience, ...options }: DemoOptions): Promise<void> {
  const { installation, site } = await demoRoom({ ...options, seed });
  const room = new SimulatedRoom(installation);
  const folder = site ?? mkdtempSync(join(tmpdir(), 'roomlight-demo-'));
  const children: ChildProcess[] = [];
  process.on('exit', () => {
    for (const child of children) child.kill('SIGKILL');
    if (!site) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  let isStopping = false;
  closeOnExit(async () => {
    isStopping = true;
    const running = children.filter((child) => !hasEnded(child));
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  });

  const log = createLog('master', 'warn');
  const { master, url } = await serveMaster({
    site: new Site(folder),
    experience,
    seed,
    clock,
    log,
    host: '127.0.0.1',
    port,
    ...room.serveOptions,
  });
  room.attach(master);
  say(`Roomlight is at ${url.origin}. Ctrl-C stops it.`);
  if (options.open) openBrowser(options.rehearse ? new URL('/console', url) : url);

  say(
    `Starting ${installation.units.length} simulated ${installation.units.length === 1 ? 'unit' : 'units'} in the ${installation.room.name}`,
  );
  installation.units.forEach(({ name }, i) => {
    const device = `sim:${i + 1}`;
    const flags = ['unit', '--master', url.href, '--name', name, '--sensor', device, '--display', device];
    const env = { ROOMLIGHT_LOG: 'error', ...process.env, ROOMLIGHT_PAIRING_FILE: undefined };
    children.push(fork(builtPath('scripts/roomlight.js'), flags, { env }));
  });

  try {
    while (master.runner.current || !room.unitsIn(master).every(({ connected }) => connected)) {
      if (children.some(hasEnded)) throw new Error('A simulated unit stopped before it joined.');
      await clock.sleep(WATCH_INTERVAL_MS / 1000);
    }
    if (options.rehearse) return say(`The units have joined. Set the room up at ${url.origin}/console`);
    const calibration = room.calibrate(master);
    const job = master.runner.current as Job | null;
    const report = await withProgress(calibration, async () => master.status.progress).catch((error: unknown) => {
      if (!job?.signal.aborted) throw error;
    });
    if (!report) return say('The calibration was cancelled. The console can start another.');
    say(describeReport(report));
    if (report.verdict === 'fail') throw new RefusedError('The calibration failed, so there is nothing to play.');
    say(`Playing ${master.show.chosenName} at ${url.origin}`);
  } catch (error) {
    // Ctrl-C also reaches the units, and their going is then no failure.
    await clock.sleep(WATCH_INTERVAL_MS / 1000);
    if (!isStopping) throw error;
  }
}
