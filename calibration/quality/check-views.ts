import type { View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';
import type { CapturedDevices, CapturedSensor } from '../capture.js';
import { problem } from './problems.js';

const MIN_DEPTH_SHARE = 0.02;
const OVEREXPOSED_SHARE = 0.02;

function hasDepth({ scan }: CapturedSensor): boolean {
  const readings = scan.depth.filter((depth) => depth > 0 && Number.isFinite(depth));
  return readings.length > MIN_DEPTH_SHARE * scan.depth.length && readings.some((depth) => depth !== readings[0]);
}

/** The devices that left nothing to solve from, and why. `usable` are the views with enough points among `all`. */
export function checkViews({ sensors, projectors }: CapturedDevices, all: View[], usable: View[]): Problem[] {
  const blind = sensors.filter((sensor) => !hasDepth(sensor));
  if (blind.length > 0)
    return blind.map(({ name }) =>
      problem('no-depth', 'fail', [name], `Sensor ${name} gave no usable depth: it is empty or the same everywhere.`),
    );

  const unseen = projectors.filter(({ name }) => !usable.some((view) => view.projector === name));
  const projectorProblems = unseen.map(({ name }) => {
    const dazzled = all
      .filter((view) => view.projector === name && view.clippedShare > OVEREXPOSED_SHARE)
      .map((view) => view.sensor);
    return dazzled.length > 0
      ? problem(
          'overexposed',
          'fail',
          [name, ...dazzled],
          `The picture of ${name} is blown out in the camera of ${dazzled.join(' and ')}.`,
        )
      : problem('projector-unseen', 'fail', [name], `No sensor saw the stripes of projector ${name}.`);
  });
  // A sensor whose own projector is dark is not at fault.
  const idle = sensors.filter(
    ({ name, unit }) => !usable.some((view) => view.sensor === name) && !unseen.some((dark) => dark.unit === unit),
  );
  const sensorProblems = idle.map(({ name }) =>
    problem('sensor-sees-no-light', 'fail', [name], `Sensor ${name} saw the stripes of no projector.`),
  );
  return [...projectorProblems, ...sensorProblems];
}
