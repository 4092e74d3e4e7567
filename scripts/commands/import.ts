import { Site } from '../../server/site/site.js';
import { importRig } from '../../server/toolkit/exchange.js';
import { type OutputOptions, printResult } from '../terminal.js';

export async function importFile(file: string, options: OutputOptions & { site: string }): Promise<void> {
  const rig = await importRig(file, new Site(options.site));
  const [sensors, projectors] = [rig.sensors, rig.projectors].map((devices) => devices.map(({ name }) => name));
  printResult(
    options,
    { sensors, projectors },
    `Imported a rig. Sensors: ${sensors.join(', ')}. Projectors: ${projectors.join(', ')}.`,
  );
}
