import type { Rig } from '../../../shared/rig/rig.js';
import { downDevices, requireWorkingDevices } from '../../units/device-faults.js';
import { type LiveProjector, type LiveSensor, scanWithAll } from '../capture/live-devices.js';
import { probe } from '../capture/probe.js';
import { darken, showAndGrab } from '../capture/stripes.js';
import type { JobContext } from '../job.js';
import { fringePatterns } from './fringes.js';
import type { FringeSighting } from './measure-shift.js';

const SCAN_SHARE = 0.15;
/** Nothing checks these frames afterwards, so they get longer to arrive. */
const PATIENCE = 1.6;

/** Shows each calibrated projector's fringes to the sensor that sees most of them, and to its own unit's if it can. */
export async function sightFringes(
  { units, clock, onProgress }: JobContext,
  rig: Rig,
  only?: string[],
): Promise<FringeSighting[]> {
  const down = units.flatMap(downDevices).map(({ kind, device }) => `${kind}:${device}`);
  onProgress('Looking at the room', 0);
  const live = await scanWithAll(units, requireWorkingDevices(units, down));
  const cameras = live.sensors.filter(({ name }) => rig.sensors.some((each) => each.name === name && each.model.color));
  const projectors = live.projectors.filter(
    ({ name }) => rig.projectors.some((each) => each.name === name) && (only?.includes(name) ?? true),
  );
  const sightings: FringeSighting[] = [];
  const sight = async (projector: LiveProjector, sensors: LiveSensor[]): Promise<boolean> => {
    const witnesses = sensors.length > 0 ? await probe(projector, sensors, clock) : [];
    const closest = witnesses.toSorted((a, b) => b.share - a.share).slice(0, 1);
    for (const witness of closest) {
      const { sensor, region } = witness;
      for (const [index, pattern] of fringePatterns(projector).entries())
        await showAndGrab(projector, pattern, index, [witness], PATIENCE);
      const frames = await sensor.link.call('takeFrames', { sensor: sensor.name, projector: projector.name });
      sightings.push({ sensor: sensor.name, projector: projector.name, depth: sensor.scan.depth, region, frames });
    }
    await darken(projector, witnesses, clock);
    return closest.length > 0;
  };
  for (const [i, projector] of projectors.entries()) {
    onProgress(
      `Checking ${projector.name} (${i + 1} of ${projectors.length})`,
      SCAN_SHARE + ((1 - SCAN_SHARE) * i) / projectors.length,
    );
    // A sensor beside the projector looks along its light, so that an error of depth hardly counts.
    const own = cameras.filter(({ unit }) => unit === projector.unit);
    if (!(await sight(projector, own)))
      await sight(
        projector,
        cameras.filter((camera) => !own.includes(camera)),
      );
  }
  return sightings;
}
