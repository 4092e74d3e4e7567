import { expectedRegion, type FlashRegions, findSwap } from '../../../calibration/quality/identify-displays.js';
import { problem } from '../../../calibration/quality/problems.js';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { UnitLink } from '../../units/unit-link.js';
import { projectorsOf, scanWithAll } from './live-devices.js';
import { probe } from './probe.js';
import { darken } from './stripes.js';

/**
 * Flashes each output of a unit, in case a restart has swapped them. If so, returns the rig in which every output has
 * the lens and the pose of the projector that it really feeds.
 */
export async function identifyDisplays(
  unit: UnitLink,
  units: UnitLink[],
  rig: Rig,
  clock: Clock,
): Promise<{ rig: Rig; alert: Problem } | null> {
  const outputs = (await projectorsOf([unit])).flatMap((output) => {
    const calibrated = rig.projectors.find(({ name }) => name === output.name);
    return calibrated ? [{ output, calibrated }] : [];
  });
  const watchers = (await scanWithAll(units)).sensors.flatMap((live) => {
    const calibrated = rig.sensors.find(({ name }) => name === live.name);
    return calibrated?.model.color ? [{ live, calibrated }] : [];
  });
  const flashes: FlashRegions[] = [];
  for (const { output } of outputs) {
    const witnesses = await probe(
      output,
      watchers.map(({ live }) => live),
      clock,
    );
    await darken(output, witnesses, clock);
    flashes.push(watchers.map(({ live }) => witnesses.find(({ sensor }) => sensor === live)?.region ?? null));
  }
  const expected = outputs.map(({ calibrated: projector }) =>
    watchers.map(({ live, calibrated }) => expectedRegion(calibrated, live.scan.depth, projector)),
  );
  const physical = findSwap(flashes, expected);
  if (!physical) return null;

  const projectors = rig.projectors.map((projector) => {
    const output = outputs.findIndex(({ calibrated }) => calibrated === projector);
    return output < 0 ? projector : { ...outputs[physical[output]].calibrated, name: projector.name };
  });
  const swapped = outputs.filter((_, output) => physical[output] !== output).map(({ output }) => output.name);
  return {
    rig: { ...rig, projectors },
    alert: problem(
      'displays-swapped',
      'warn',
      swapped,
      `The outputs ${swapped.join(' and ')} of unit ${unit.name} have changed places.`,
    ),
  };
}
