import type { CapturedDevices } from '../../../calibration/capture.js';
import { withSurroundings } from '../../../calibration/graycode/change.js';
import { patternCount } from '../../../calibration/graycode/patterns.js';
import { type Light, partsOfOthers, planRounds } from '../../../calibration/graycode/rounds.js';
import { measureReflections } from '../../../calibration/photometry/measure-reflections.js';
import { problem } from '../../../calibration/quality/problems.js';
import type { Clock } from '../../../shared/devices/clock.js';
import { maxBy } from '../../../shared/math/statistics.js';
import type { View } from '../../../shared/rig/observations.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { Capture } from '../../formats/capture.js';
import type { CaptureWriter } from '../../site/capture-folder.js';
import { unheededAdvice, watchDevices } from '../../units/device-faults.js';
import type { UnitLink } from '../../units/unit-link.js';
import { type LiveProjector, scanWithAll, withoutLink } from './live-devices.js';
import { stageStarts } from './pace.js';
import { probe, type Witness } from './probe.js';
import { captureSwaps } from './reflections.js';
import { captureRound, darken, type Turn } from './stripes.js';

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

/**
 * Each projector flashes, to find who sees it. Those whose light no sensor could confuse then show their Gray codes together.
 * Units decode what they saw, and the photographs are saved.
 */
export async function runCapture(
  { units, writer, clock, earlier, onProgress: report }: CaptureContext,
  { unit, without = [] }: CaptureChoice,
): Promise<CaptureSetup> {
  report('Scanning the room', 0);
  const { sensors, projectors } = await scanWithAll(units, without);
  // A device that starts again between its turns has lost the exposure and the delay that its flash found.
  const requireDevices = watchDevices({ sensor: sensors, projector: projectors });
  const onProgress = (message: string, fraction: number): void => {
    requireDevices();
    report(message, fraction);
  };
  const isRedone = (...devices: ({ unit: string } | undefined)[]): boolean =>
    unit === undefined || devices.some((device) => !device || device.unit === unit);
  const problems = unheededAdvice(units, sensors);
  const views: Promise<View>[] = [];
  const turns: Turn[] = [];
  for (const [i, projector] of projectors.entries()) {
    onProgress(
      `Flashing ${projector.name} (${i + 1} of ${projectors.length})`,
      stageStarts(projectors.length).probe(i),
    );
    const cameras = sensors.filter((sensor) => sensor.model.color && isRedone(sensor, projector));
    const witnesses = await probe(projector, cameras, clock);
    await darken(projector, witnesses, clock);
    const turn = turnOf(projector, witnesses, isRedone(projector));
    if (!turn.closest) projector.response = earlier?.projectors.find(({ name }) => name === projector.name)?.response;
    if (turn.witnesses.length > 0) turns.push(turn);
  }
  const rounds = roundsOf(turns);
  const starts = stageStarts(projectors.length, rounds.length);
  try {
    for (const [i, round] of rounds.entries()) {
      const names = new Intl.ListFormat('en-GB').format(round.map(({ projector }) => projector.name));
      const disturbed = await captureRound(round, clock, (share) =>
        onProgress(`Projecting stripes from ${names} (${i + 1} of ${rounds.length})`, starts.round(i + share)),
      );
      problems.push(...disturbed.map(disturbanceOf));
      await Promise.all(round.map(({ projector, witnesses }) => darken(projector, witnesses, clock)));
      // Decoding goes on beside the next round.
      for (const { projector, witnesses } of round) {
        for (const witness of witnesses) {
          const view = collect(projector, witness, writer);
          view.catch(() => {});
          views.push(view);
        }
      }
    }
    onProgress('Measuring the colours of the room', starts.colours);
    const lightSeenBy = await captureSwaps(rounds);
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

function turnOf(projector: LiveProjector, witnesses: Witness[], wantsResponse: boolean): Turn {
  const isOwn = ({ sensor }: Witness): boolean => sensor.unit === projector.unit;
  for (const witness of witnesses.filter(isOwn))
    witness.region = withSurroundings(witness.region, witness.sensor.model.color?.lens ?? witness.region);
  const closest = maxBy(wantsResponse ? witnesses : [], (witness) => witness.share * (isOwn(witness) ? 2 : 1));
  return { projector, witnesses, closest };
}

/** Also tells each witness which parts of its image belong to the rest of its round. */
function roundsOf(turns: Turn[]): Turn[][] {
  const lightOf = ({ witnesses }: Turn): Light =>
    new Map(witnesses.map(({ sensor, footprint }) => [sensor.name, footprint]));
  const rounds = planRounds(turns, lightOf);
  for (const round of rounds) {
    const lights = round.map(lightOf);
    for (const [i, { witnesses }] of round.entries())
      for (const witness of witnesses) witness.without = partsOfOthers(witness.sensor.name, lights[i], lights);
  }
  return rounds;
}

const disturbanceOf = ({ name }: LiveProjector): Problem =>
  problem(
    'capture-disturbed',
    'warn',
    [name],
    `Something kept moving in the light of ${name} while it showed its stripes.`,
  );

async function collect(projector: LiveProjector, { sensor, region }: Witness, writer: CaptureWriter): Promise<View> {
  const { name, width, height } = projector;
  const { view, response, extension } = await sensor.link.call('decode', {
    sensor: sensor.name,
    projector: { name, width, height },
  });
  if (response) projector.response = response;
  const files: Uint8Array[] = [];
  for (let index = 0; index < patternCount(projector); index++)
    files.push(await sensor.link.call('fetchFrame', { sensor: sensor.name, projector: name, index }));
  await writer.addImages({ sensor: sensor.name, projector: name, region, mirrored: false }, extension, files);
  return { ...view, sensor: sensor.name, projector: name };
}
