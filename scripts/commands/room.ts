import { Site } from '../../server/site/site.js';
import { type OutputOptions, printResult, table } from '../terminal.js';

const fixed = (value: number): string => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2).padStart(5);

export async function room(options: OutputOptions & { site: string }): Promise<void> {
  const { surfaces } = await new Site(options.site).requireRoom();
  const rows = surfaces.map(({ id, label, orientation, normal, offset, areaM2 }) => [
    id,
    label,
    orientation,
    normal.map(fixed).join(' '),
    fixed(offset),
    fixed(areaM2),
  ]);
  printResult(
    options,
    { surfaces },
    table([['Surface', 'Label', 'Orientation', 'Normal', 'Offset (m)', 'Area (m²)'], ...rows]),
  );
}
