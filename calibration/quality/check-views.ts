import type { View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';
import type { CapturedDevices, CapturedSensor } from '../capture.js';
import { CLIPPED_LEVEL, samplePixels } from '../graycode/exposure.js';
import { problem } from './problems.js';

const MIN_DEPTH_SHARE = 0.02;
const OVEREXPOSED_SHARE = 0.02;

export function hasDepth({ scan }: CapturedSensor): boolean {
  const samples = samplePixels(scan.depth.length).map((i) => scan.depth[i]);
  const readings = samples.filter((depth) => depth > 0 && Number.isFinite(depth));
  return readings.length > MIN_DEPTH_SHARE * samples.length && readings.some((depth) => depth !== readings[0]);
}

/** A camera that is saturated even with the projectors dark sees no change at all. */
export function isWhitedOut({ scan: { color } }: CapturedSensor): boolean {
  return (
    color !== null &&
    2 * color.filter((level) => level >= CLIPPED_LEVEL).length > color.filter((level) => level > 0).length
  );
}

/** The devices that left nothing to solve from, and why. `usable` are the views with enough points among `all`. */
export function checkViews({ sensors, projectors }: CapturedDevices, all: View[], usable: View[]): Problem[] {
  const blind = sensors.filter((sensor) => !hasDepth(sensor));
  if (blind.length > 0)
    return blind.map(({ name }) =>
      problem('no-depth', 'fail', [name], `Sensor ${name} gave no usable depth: it is empty or the same everywhere.`),
    );

  const unseen = projectors.filter(({ name }) => !usable.some((view) => view.projector === name));
  const projectorProblems = unseen.map(({ name, unit }) => {
    const isDazzled = (sensor: CapturedSensor): boolean =>
      all.some(
        (view) => view.projector === name && view.sensor === sensor.name && view.clippedShare > OVEREXPOSED_SHARE,
      ) ||
      (sensor.unit === unit && isWhitedOut(sensor));
    const dazzled = sensors.filter(isDazzled).map((sensor) => sensor.name);
    return dazzled.length > 0
      ? problem(
          'overexposed',
          'fail',
          [name, ...dazzled],
          `The picture of projector ${name} is blown out in sensor ${dazzled.join(' and ')}.`,
        )
      : problem('projector-unseen', 'fail', [name], `No sensor saw the stripes of projector ${name}.`);
  });
  // A sensor whose own projector is dark is not at fault.
  const idle = sensors.filter(
    ({ name, unit }) => !usable.some((view) => view.sensor === name) && !unseen.some((dark) => dark.unit === unit),
  );
  const sensorProblems = idle.map((sensor) => {
    const { name } = sensor;
    return isWhitedOut(sensor) || all.some((view) => view.sensor === name && view.clippedShare > OVEREXPOSED_SHARE)
      ? problem('overexposed', 'fail', [name], `Every picture is blown out in sensor ${name}.`)
      : problem('sensor-sees-no-light', 'fail', [name], `Sensor ${name} saw the stripes of no projector.`);
  });
  return [...projectorProblems, ...sensorProblems];
}
