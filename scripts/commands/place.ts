import { readLayoutFile } from '../../server/show/layout/layout-file.js';
import { confirmLayout } from '../../server/site/layout-store.js';
import { Site } from '../../server/site/site.js';
import { FreeSpace } from '../../shared/mapping/free-space.js';
import { Layout, type PlacedItem } from '../../shared/mapping/layout/layout.js';
import { degrees } from '../../shared/math/scalar.js';
import { type OutputOptions, printResult, say, table } from '../terminal.js';

function rowOf(item: PlacedItem): string[] {
  const turn = Math.round(degrees(2 * Math.atan2(item.quaternion[1], item.quaternion[3])));
  return [
    item.name.replaceAll('\n', ' '),
    item.position?.map((value) => value.toFixed(2).padStart(6)).join(' ') ?? '',
    item.position ? `${((turn % 360) + 360) % 360}°` : '',
    item.valid ? 'Valid.' : `Not valid. ${item.reason}`,
  ];
}

export async function place(
  path: string,
  options: OutputOptions & { site: string; seed: number; save?: boolean },
): Promise<void> {
  const items = await readLayoutFile(path);
  const site = new Site(options.site);
  const layout = Layout.generate(new FreeSpace(await site.requireRoom(), await site.readRig()), items, options.seed);
  const { placed } = layout;
  if (options.save) await confirmLayout(site, layout.saved);
  const summary = `${placed.filter(({ valid }) => valid).length} of ${placed.length} are valid.`;
  printResult(
    options,
    { items: placed },
    `${table([['Item', 'Centre (m)', 'Turn', 'Result'], ...placed.map(rowOf)])}\n${summary}`,
  );
  if (options.save) say(`Stored the layout in ${site.folder}.`);
}
