import type { CapturedDevices } from '../../calibration/capture.js';
import { patternCount } from '../../calibration/graycode/patterns.js';
import { problem } from '../../calibration/quality/problems.js';
import type { Clock } from '../../shared/devices/clock.js';
import type { View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';
import type { CaptureWriter } from '../site/capture-folder.js';
import type { UnitLink } from '../units/unit-link.js';
import { type LiveProjector, projectorsOf, scanWithAll, withoutLink } from './live-devices.js';
import { probe, type Witness } from './probe.js';
import { captureStripes, darken } from './stripes.js';

export interface CaptureContext {
  units: UnitLink[];
  writer: CaptureWriter;
  clock: Clock;
  onProgress(message: string, fraction: number): void;
}

export interface LiveCapture {
  devices: CapturedDevices;
  views: View[];
  problems: Problem[];
}

const SCAN_SHARE = 0.08;

/** One projector at a time shows Gray codes while every sensor watches. Units decode what they saw; the raw frames are saved. */
export async function runCapture({ units, writer, clock, onProgress }: CaptureContext): Promise<LiveCapture> {
  onProgress('Scanning the room', 0);
  const sensors = await scanWithAll(units);
  const cameras = sensors.filter(({ model }) => model.color);
  const projectors = projectorsOf(units);
  const problems: Problem[] = [];
  const views: Promise<View>[] = [];
  try {
    for (const [i, projector] of projectors.entries()) {
      const progress = (share: number): void =>
        onProgress(
          `Projecting stripes from ${projector.name} (${i + 1} of ${projectors.length})`,
          SCAN_SHARE + ((1 - SCAN_SHARE) * (i + share)) / projectors.length,
        );
      progress(0);
      const witnesses = await probe(projector, cameras, clock);
      if (witnesses.length > 0 && !(await captureStripes(projector, witnesses, clock, progress))) {
        problems.push(
          problem(
            'capture-disturbed',
            'warn',
            [projector.name],
            `Something kept moving in the light of ${projector.name} while it showed its stripes.`,
          ),
        );
      }
      // Decoding goes on beside the next projector's stripes.
      for (const witness of witnesses) {
        const view = collect(projector, witness, writer);
        view.catch(() => {});
        views.push(view);
      }
      await darken(projector, witnesses, clock);
    }
    onProgress('Decoding the stripes', 1);
    const devices = { sensors: sensors.map(withoutLink), projectors: projectors.map(withoutLink) };
    const capture = { devices, views: await Promise.all(views), problems };
    await writer.finish(devices);
    return capture;
  } finally {
    // Nothing may still be writing when the caller removes a failed capture.
    await Promise.allSettled(views);
  }
}

async function collect(projector: LiveProjector, { sensor, region }: Witness, writer: CaptureWriter): Promise<View> {
  const { name, width, height } = projector;
  const view = await sensor.link.call('decode', { sensor: sensor.name, projector: { name, width, height } });
  const pngs: Uint8Array[] = [];
  for (let index = 0; index < patternCount(projector); index++)
    pngs.push(await sensor.link.call('fetchFrame', { sensor: sensor.name, projector: name, index }));
  await writer.addPngs({ sensor: sensor.name, projector: name, region, mirrored: false }, pngs);
  return { ...view, sensor: sensor.name, projector: name };
}
