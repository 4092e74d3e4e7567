import { type Glimpse, judgeAim } from '../../../calibration/aiming/judge-aim.js';
import { bitsFor, grayCodePattern, PROBE_PAIR } from '../../../calibration/graycode/patterns.js';
import type { AimReport } from '../../../shared/rig/aim.js';
import { downDevices, requireWorkingDevices } from '../../units/device-faults.js';
import { requireBothKinds } from '../../units/needed-units.js';
import { type LiveProjector, scanWithAll } from '../capture/live-devices.js';
import { probe, type Witness } from '../capture/probe.js';
import { darken, showAndGrab } from '../capture/stripes.js';
import type { JobContext } from '../job.js';
import { aimPicture } from './aim-picture.js';

export interface Aim {
  report: AimReport;
  /** A JPEG for each sensor. */
  pictures: Map<string, Uint8Array>;
}

const SCAN_SHARE = 0.15;
/** Nothing checks these frames afterwards, so they get longer to arrive. */
const PATIENCE = 1.6;

/** Flashes each projector in turn, and judges how the units point. It changes nothing in the site. */
export async function checkAim({ model: { site }, units, clock, onProgress }: JobContext): Promise<Aim> {
  // What is down is on its unit's card already, and the rest can be aimed meanwhile.
  const down = units.flatMap(downDevices).map(({ kind, device }) => `${kind}:${device}`);
  const without = requireWorkingDevices(units, down);
  requireBothKinds(units);
  onProgress('Looking at the room', 0);
  const devices = await scanWithAll(units, without);
  const { sensors, projectors } = devices;
  const cameras = sensors.filter(({ model }) => model.color);
  const glimpses: Glimpse[] = [];
  for (const [i, projector] of projectors.entries()) {
    const message = `Flashing ${projector.name} (${i + 1} of ${projectors.length})`;
    onProgress(message, SCAN_SHARE + ((1 - SCAN_SHARE) * i) / projectors.length);
    const witnesses = await probe(projector, cameras, clock);
    glimpses.push(...(await glimpse(projector, witnesses)));
    await darken(projector, witnesses, clock);
  }
  onProgress('Comparing the views', 1);
  const { report, seen } = judgeAim(devices, glimpses, [...(await site.knownLenses()).keys()]);
  const pictures = sensors.map(async (sensor) => [sensor.name, await aimPicture(sensor, seen, report)] as const);
  return { report, pictures: new Map(await Promise.all(pictures)) };
}

async function glimpse(projector: LiveProjector, witnesses: Witness[]): Promise<Glimpse[]> {
  const whole = witnesses.map((witness) => {
    const { width, height } = witness.sensor.model.color?.lens ?? witness.region;
    return { ...witness, region: { x: 0, y: 0, width, height } };
  });
  const patterns = [PROBE_PAIR, bitsFor(projector.width) + PROBE_PAIR].flatMap((pair) => [2 * pair, 2 * pair + 1]);
  for (const [index, pattern] of patterns.entries())
    await showAndGrab(projector, grayCodePattern(projector, pattern), index, whole, PATIENCE);
  return Promise.all(
    whole.map(async ({ sensor: { link, name } }) => ({
      sensor: name,
      projector: projector.name,
      frames: await link.call('takeFrames', { sensor: name, projector: projector.name }),
    })),
  );
}
