import { Site } from '../../server/site/site.js';
import { type CellKind, FloorMap } from '../../shared/room/floor-map.js';
import { areaOf } from '../../shared/room/outlines.js';
import type { Room } from '../../shared/room/room.js';
import { strayTagsOf } from '../../shared/room/stray-tags.js';
import { type OutputOptions, printResult, say, table } from '../terminal.js';

export interface RoomOptions extends OutputOptions {
  site: string;
  map?: boolean;
}

const SYMBOLS: Record<CellKind, string> = { outside: ' ', open: '.', edge: '+', door: 'D', window: 'W', blocked: '#' };
const MAX_MAP_COLUMNS = 100;

const fixed = (value: number): string => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2).padStart(5);
const vector = (values: number[]): string => values.map(fixed).join(' ');
const section = (heading: string[], rows: string[][]): string[] => (rows.length > 0 ? [table([heading, ...rows])] : []);

export async function room(options: RoomOptions): Promise<void> {
  printRoom(options, await new Site(options.site).requireRoom());
}

export function printRoom(options: RoomOptions, model: Room): void {
  const { surfaces, plan, tags } = model;
  const map = options.map ? drawMap(model) : undefined;
  const legend = Object.entries(SYMBOLS)
    .slice(1)
    .map(([kind, symbol]) => `${symbol} ${kind}`);
  const sections = [
    ...section(
      ['Surface', 'Label', 'Orientation', 'Normal', 'Offset (m)', 'Area (m²)'],
      surfaces.map(({ id, label, orientation, normal, offset, areaM2 }) => [
        id,
        label,
        orientation,
        vector(normal),
        fixed(offset),
        fixed(areaM2),
      ]),
    ),
    ...section(
      ['Room', 'Area (m²)', 'Height (m)'],
      plan.rooms.map(({ id, outline, floorY, ceilingY }) => [id, fixed(areaOf(outline)), fixed(ceilingY - floorY)]),
    ),
    ...section(
      ['Opening', 'Centre', 'Size (m)', 'From'],
      plan.openings.map(({ kind, centre, width, height, source }) => [
        kind,
        vector(centre),
        vector([width, height]),
        source,
      ]),
    ),
    ...section(
      ['Tag', 'Centre', 'Size (m)', 'Label'],
      tags.map(({ name, centre, size, label }) => [name, vector(centre), vector(size), label ?? '']),
    ),
    ...(map ? [`${map.join('\n')}\n+X is right and +Z down.  ${legend.join('  ')}`] : []),
  ];
  printResult(options, { surfaces, plan, tags, map }, sections.join('\n\n') || 'The room has no flat surfaces.');
  for (const warning of strayTagsOf(model)) say(`Warning: ${warning}`);
}

function drawMap(model: Room): string[] {
  const map = new FloorMap(model);
  const { origin, width, height, cellM } = map.raster;
  const step = Math.ceil(width / MAX_MAP_COLUMNS);
  // A character is twice as high as it is wide.
  return Array.from({ length: Math.ceil(height / (2 * step)) }, (_, row) =>
    Array.from({ length: Math.ceil(width / step) }, (__, column) => {
      const z = origin[1] + (2 * row * step + 1.5) * cellM;
      return SYMBOLS[map.kindAt(origin[0] + (column * step + 0.5) * cellM, z)];
    })
      .join('')
      .trimEnd(),
  );
}
