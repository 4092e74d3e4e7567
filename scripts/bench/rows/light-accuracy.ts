import { solveRig } from '../../../calibration/solve-rig.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS } from '../../../simulator/optics/true-devices.js';
import { lightErrors } from '../../../tests/harness/against-truth.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { captureOffline } from '../../../tests/harness/simulated-capture.js';

/** How near its target light lands with three simulated units. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const sensor of SENSOR_KINDS) {
    for (const errors of ['nominal', 'field'] as const) {
      const installation = install({ units: 3, sensor, errors });
      const { devices, views } = await captureOffline(installation);
      const { rig, report } = await solveRig(devices, views);
      const reported = median(report.projectors.flatMap(({ medianMm }) => medianMm ?? []));
      figures.push({
        name: `${sensor}, ${errors}: reported`,
        value: reported,
        unit: 'mm',
        note: `${report.verdict}, ${report.projectors.map(({ medianPx }) => medianPx).join(', ')} px`,
      });
      if (!rig) continue;
      const { absolute, asSensed, doubleImage } = lightErrors(installation, rig);
      for (const [name, mm] of Object.entries({
        'as sensed': asSensed.flat(),
        absolute,
        'double image': doubleImage,
      })) {
        figures.push({
          name: `${sensor}, ${errors}: ${name}`,
          value: median(mm),
          unit: 'mm',
          note: `95th percentile ${quantile(mm, 0.95).toFixed(2)} mm`,
        });
      }
    }
  }
  return figures;
}
