import { buildRoom } from '../../../server/reconstruction/build-room.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS } from '../../../simulator/optics/true-devices.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import { LABELLED_SCANS, matchLabelledPlanes } from '../../../tests/harness/labelled-scans.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { hasRecordedData } from '../../../tests/harness/recorded-data.js';
import { matchesOf, scanAll, seenSurfaces } from '../../../tests/harness/true-surfaces.js';

const worst = (values: number[]): string => Math.max(...values).toFixed(1);

/** How many true surfaces are found: once each in simulated rooms, and from the bare meshes of recorded ones. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const room of ['living-room', 'bedroom']) {
    for (const sensor of SENSOR_KINDS) {
      const installation = install({ room, sensor, units: 6 });
      const model = await buildRoom(trueRig(installation), await scanAll(installation));
      const truths = seenSurfaces(installation);
      const found = truths.flatMap((truth) => {
        const matches = matchesOf(model, truth);
        return matches.length === 1 && matches[0].label === truth.label ? matches : [];
      });
      figures.push({
        name: `${room}, ${sensor}: within 1° and 15 mm`,
        value: `${found.filter(({ degrees, mm }) => degrees <= 1 && mm <= 15).length} of ${truths.length}`,
        note: `worst ${worst(found.map(({ degrees }) => degrees))}°, ${worst(found.map(({ mm }) => mm))} mm`,
      });
    }
  }
  for (const name of hasRecordedData ? LABELLED_SCANS : []) {
    const { matches } = await matchLabelledPlanes(name);
    const found = matches.filter(({ degrees, metres }) => degrees <= 3 && metres <= 0.08);
    figures.push({
      name: `${name}: within 3° and 8 cm`,
      value: `${found.length} of ${matches.length}`,
      note: `worst of all ${worst(matches.map(({ degrees }) => degrees))}°, ${worst(matches.map(({ metres }) => 1000 * metres))} mm`,
    });
  }
  return figures;
}
