import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { arch, platform, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { guardSensor } from '../../client/node/drivers/guard.js';
import { startUnit } from '../../client/node/unit.js';
import { projectorsOf, show } from '../../server/jobs/capture/live-devices.js';
import { serveMaster } from '../../server/master.js';
import { packageVersion } from '../../server/package-paths.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { requireWorkingDevices } from '../../server/units/device-faults.js';
import { focusCard } from '../../server/web/console/cards.js';
import type { Master } from '../../server/web/master-parts.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { exitStatusOf, InputError, messageOf } from '../../shared/errors.js';
import { logTail } from '../../shared/log-tail.js';
import type { SensorKind } from '../../simulator/optics/true-devices.js';
import { describeFindings, type Finding, verdictOf } from '../doctor/finding.js';
import { captureFilesOf, writeFieldFile } from '../field-test/field-file.js';
import type { FieldFigures } from '../field-test/figures.js';
import { judge } from '../field-test/judge.js';
import { measureCalibration, measureDelay } from '../field-test/measure-light.js';
import { heedAdvice, measureSensor } from '../field-test/measure-sensor.js';
import { measureTouches } from '../field-test/measure-touches.js';
import { ask, isAttended, realSetup, type Setup, simulatedSetup } from '../field-test/setup.js';
import { Tape } from '../field-test/tape.js';
import { createLog } from '../service.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface FieldTestOptions extends OutputOptions {
  sensor?: string;
  display?: string;
  simulate?: SensorKind;
  out: string;
  touches: number;
  /** Undefined when the owner has not said. */
  images?: boolean;
  state?: string;
}

const CONSENT =
  'May the file hold camera images: photographs of the room under the stripes, and infrared of you? They help to explain a fault. [y/N] ';
const INSTRUCTIONS = `Aim the projector at a wall and the floor, or into a corner, and focus it on the grid.
Aim the sensor at the whole picture, and dim the lights.
After a minute of stripes, crosses will appear one by one. Stand to one side of each, and press its middle with a flat hand,
or step on it, until it moves on. Enter skips one that you cannot reach.`;
const JOIN_POLL_SECONDS = 0.1;
/** Long enough for a unit that has joined to report a device that did not open. */
const FAULT_REPORT_SECONDS = 1;

function chooseDevices({
  sensor,
  display,
  simulate,
}: FieldTestOptions): SensorKind | { sensor: string; display: string } {
  if (simulate) return simulate;
  if (!sensor || !display)
    throw new InputError(
      'Give --sensor and --display, as "roomlight doctor" lists them, or try it first with --simulate.',
    );
  return sensor.startsWith('sim:') && display.startsWith('sim:') ? 'femto' : { sensor, display };
}

/** Refuses now what could otherwise fail only after minutes of work. */
async function requireNewFile(path: string): Promise<void> {
  if (existsSync(path)) throw new InputError(`${path} exists already. Choose another name with --out.`);
  await writeFilesAtomically({ [path]: '' });
  rmSync(path);
}

interface Run {
  master: Master;
  setup: Setup;
  tape: Tape;
  /** Joins the devices to the master as its one unit. */
  joinUnit(): Promise<void>;
}

/** Fills in the figures step by step, so that those measured before a failure are kept. */
async function measure({ master, setup, tape, joinUnit }: Run, touches: number, figures: FieldFigures): Promise<void> {
  say('Step 1 of 4: the sensor, which should be facing the wall');
  const sensor = tape.listenTo(guardSensor(await setup.sensor(() => {})));
  try {
    await heedAdvice(sensor);
    figures.sensor = await measureSensor(sensor);
  } finally {
    await sensor.close();
  }
  if (!figures.sensor.model.color) return;

  await joinUnit();
  while (master.units.connected.length === 0) await clock.sleep(JOIN_POLL_SECONDS);
  await clock.sleep(FAULT_REPORT_SECONDS);
  requireWorkingDevices(master.units.connected, []);
  for (const projector of await projectorsOf(master.units.connected)) await show(projector, focusCard(projector));
  await setup.clearRoom(INSTRUCTIONS);
  say('Step 2 of 4: the delay from light to sensor');
  figures.delay = await measureDelay(master);
  say('Step 3 of 4: a calibration');
  figures.calibration = await measureCalibration(master);
  if (figures.calibration.report.verdict === 'fail') return;
  say('Step 4 of 4: touches');
  figures.touches = await measureTouches(master, setup, tape, touches);
}

export async function fieldTest(options: FieldTestOptions): Promise<void> {
  const [devices, file] = [chooseDevices(options), resolve(options.out)];
  await requireNewFile(file);
  const hasImages = options.images ?? (isAttended() && /^y/i.test(await ask(CONSENT)));
  const site = new Site(mkdtempSync(join(tmpdir(), 'roomlight-field-test-')));
  // The site holds photographs, so it goes however the test ends.
  process.on('exit', () => rmSync(site.folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));

  const log = createLog('field-test', 'error');
  const served = await serveMaster({ site, seed: 1, clock, log, host: '127.0.0.1', port: 0 });
  const { master, url: masterUrl } = served;
  const setup =
    typeof devices === 'string'
      ? simulatedSetup(devices)
      : realSetup(devices.sensor, devices.display, masterUrl, options.state, log);
  const tape = new Tape(hasImages);
  const closers = [served.close];
  const joinUnit = async (): Promise<void> => {
    const sensors = [async (onLost: (error: unknown) => void) => tape.listenTo(await setup.sensor(onLost))];
    const unit = await startUnit({ masterUrl, name: 'test', sensors, projectors: [setup.projector], clock, log });
    closers.unshift(unit.close);
  };

  const figures: FieldFigures = { sensor: null, delay: null, calibration: null, touches: null };
  const stops: Finding[] = [];
  try {
    await measure({ master, setup, tape, joinUnit }, options.touches, figures);
  } catch (error) {
    if (!tape.info && exitStatusOf(error) === 2) throw error;
    stops.push({ subject: 'stopped', status: 'fail', message: messageOf(error) });
  } finally {
    for (const close of closers) await close();
  }

  const checks = [...judge(figures), ...stops];
  const result = { verdict: verdictOf(checks), checks, figures, hasImages };
  const versions = { roomlight: packageVersion(), node: process.version, system: `${platform()} ${arch()}` };
  if (tape.info) {
    // A test that ended early still shows what the sensor last saw.
    if (tape.frames.length === 0) tape.keepRecent();
    const notes = {
      'field-test.json': Buffer.from(JSON.stringify({ ...result, versions })),
      'log.jsonl': Buffer.from(logTail.text()),
    };
    await writeFieldFile(file, tape.info, { ...notes, ...(await captureFilesOf(site, hasImages)) }, tape.frames);
  }
  const written = `Wrote ${file}, with depth${hasImages ? ' and camera images' : ' but no camera images'}. "roomlight solve" and "roomlight track" replay it.`;
  printResult(
    options,
    { ...result, file: tape.info && file },
    [describeFindings(checks), `Verdict: ${result.verdict}`, ...(tape.info ? [written] : [])].join('\n'),
  );
  // A simulated player's timer would keep the process alive.
  process.stdout.write('', () => process.exit(result.verdict === 'fail' ? 3 : 0));
}
