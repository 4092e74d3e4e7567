import { median } from '../../../shared/math/statistics.js';
import type { DeadArea } from '../../../shared/protocol/observation.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import type { SensorView } from './sensor-view.js';

const MIN_AREA_M2 = 0.04;
const MOST_AREAS = 16;

/** Where the room gives no depth, as on black or glossy things, placed by the depth around each gap. Largest first. */
export function deadAreasOf(view: SensorView, { depthMm }: Background): DeadArea[] {
  const { columns, rows } = view;
  const marks = new Uint8Array(columns * rows);
  const dead: number[] = [];
  for (let cell = 0; cell < marks.length; cell++) {
    const pixel = view.pixelOf(cell);
    if (depthMm[pixel] > 0 || Number.isNaN(view.rays[2 * pixel])) continue;
    marks[cell] = 1;
    dead.push(cell);
  }
  return takeBlobs(marks, dead, columns)
    .flatMap((cells): DeadArea[] => {
      const rim = cells.flatMap((cell) => [cell - 1, cell + 1].map((other) => depthMm[view.pixelOf(other)]));
      const mm = median(rim.filter((reading) => reading > 0));
      const areaM2 = cells.length * view.cellSize(mm) ** 2;
      if (!(areaM2 >= MIN_AREA_M2)) return [];
      const [x, y] = [0, 1].map((axis) => median(cells.map((cell) => view.rays[2 * view.pixelOf(cell) + axis])));
      return [{ centre: view.alongRay(x, y, mm), areaM2 }];
    })
    .sort((a, b) => b.areaM2 - a.areaM2)
    .slice(0, MOST_AREAS);
}
