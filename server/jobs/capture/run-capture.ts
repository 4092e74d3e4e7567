import type { CapturedDevices } from '../../../calibration/capture.js';
import { withSurroundings } from '../../../calibration/graycode/change.js';
import { patternCount } from '../../../calibration/graycode/patterns.js';

import { measureReflections } from '../../../calibration/photometry/measure-reflections.js';
import { problem } from '../../../calibration/quality/problems.js';
import type { Clock } from '../../../shared/devices/clock.js';
import { maxBy } from '../../../shared/math/statistics.js';
import type { View } from '../../../shared/rig/observations.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { Capture } from '../../formats/capture.js';
import type { CaptureWriter } from '../../site/capture-folder.js';
import { unheededAdvice } from '../../units/device-faults.js';
import type { UnitLink } from '../../units/unit-link.js';
import { type LiveProjector, scanWithAll, withoutLink } from './live-devices.js';
import { STRIPES_SHARE, stageStarts } from './pace.js';
import { probe, type Witness } from './probe.js';
import { captureSwaps } from './reflections.js';
import { captureResponse, captureStripes, darken } from './stripes.js';

export interface CaptureContext {
  units: UnitLink[];
  writer: CaptureWriter;
  clock: Clock;
  /** When one unit is redone, the capture that holds what the others saw of each other. */
  earlier: Capture | null;
  onProgress(message: string, fraction: number): void;
}

export interface CaptureChoice {
  /** Captures only what this unit shows and what it sees. */
  unit?: string;
  /** Devices to leave out. */
  without?: string[];
}

export interface CaptureSetup {
  devices: CapturedDevices;
  views: View[];
  problems: Problem[];
}

/** One projector at a time shows Gray codes while the sensors watch. Units decode what they saw; the raw frames are saved. */
export async function runCapture(
  { units, writer, clock, earlier, onProgress }: CaptureContext,
  { unit, without = [] }: CaptureChoice,
): Promise<CaptureSetup> {
  onProgress('Scanning the room', 0);
  const { sensors, projectors } = await scanWithAll(units, without);
  const starts = stageStarts(projectors.length);
  const isRedone = (...devices: ({ unit: string } | undefined)[]): boolean =>
    unit === undefined || devices.some((device) => !device || device.unit === unit);
  const problems = unheededAdvice(units, sensors);
  const views: Promise<View>[] = [];
  const witnessed = new Map<LiveProjector, Witness[]>();
  try {
    for (const [i, projector] of projectors.entries()) {
      const progress = (share: number): void =>
        onProgress(
          `Projecting stripes from ${projector.name} (${i + 1} of ${projectors.length})`,
          starts.turn(i + STRIPES_SHARE * share),
        );
      progress(0);
      const witnesses = await probe(
        projector,
        sensors.filter((sensor) => sensor.model.color && isRedone(sensor, projector)),
        clock,
      );
      for (const witness of witnesses) {
        const { unit: own, model } = witness.sensor;
        if (own === projector.unit && model.color) witness.region = withSurroundings(witness.region, model.color.lens);
      }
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
      if (witnesses.length > 0) witnessed.set(projector, witnesses);
      const closest = maxBy(
        isRedone(projector) ? witnesses : [],
        ({ sensor, share }) => share * (sensor.unit === projector.unit ? 2 : 1),
      );
      if (closest) await captureResponse(projector, closest);
      else projector.response = earlier?.projectors.find(({ name }) => name === projector.name)?.response;
      // Decoding goes on beside the next projector's stripes.
      for (const witness of witnesses) {
        const view = collect(projector, witness, writer);
        view.catch(() => {});
        views.push(view);
      }
      await darken(projector, witnesses, clock);
    }
    onProgress('Measuring the colours of the room', starts.colours);
    const lightSeenBy = await captureSwaps(witnessed);
    onProgress('Decoding the stripes', starts.solve);
    const kept = (earlier?.projectors ?? []).flatMap((each) =>
      each.reflected && !isRedone(each) ? [[each.name, each.reflected] as const] : [],
    );
    const reflections = measureReflections(await lightSeenBy(await Promise.all(views)), new Map(kept));
    for (const projector of projectors) projector.reflected = reflections.get(projector.name);
    const capture = {
      views: await Promise.all(views),
      devices: { sensors: sensors.map(withoutLink), projectors: projectors.map(withoutLink) },
      problems,
    };
    for (const sighting of earlier?.sightings ?? []) {
      const pair = [
        sensors.find(({ name }) => name === sighting.sensor),
        projectors.find(({ name }) => name === sighting.projector),
      ];
      if (!isRedone(...pair)) await writer.addCopies(sighting);
    }
    await writer.finish(capture.devices, problems);
    return capture;
  } finally {
    // Nothing may still be writing when the caller removes a failed capture.
    await Promise.allSettled(views);
  }
}

async function collect(projector: LiveProjector, { sensor, region }: Witness, writer: CaptureWriter): Promise<View> {
  const { name, width, height } = projector;
  const { view, response } = await sensor.link.call('decode', {
    sensor: sensor.name,
    projector: { name, width, height },
  });
  if (response) projector.response = response;
  const pngs: Uint8Array[] = [];
  for (let index = 0; index < patternCount(projector); index++)
    pngs.push(await sensor.link.call('fetchFrame', { sensor: sensor.name, projector: name, index }));
  await writer.addPngs({ sensor: sensor.name, projector: name, region, mirrored: false }, pngs);
  return { ...view, sensor: sensor.name, projector: name };
}
