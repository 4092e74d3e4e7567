import { distance, pointAt } from '../../../shared/math/vec3.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import type { Blob, Foreground } from './foreground.js';
import { MIN_BODY_AREA_M2 } from './heads.js';
import type { SensorView } from './sensor-view.js';

/** A wrist or an ankle this near a surface is where the search for a press starts. */
export const LIMB_HEIGHT_MM = 140;
export const MAX_GAP_ALONG_RAY_MM = 260;
const BODY_REACH_M = 1;
/** A hand whose arm is hidden is looked for beside bodies this near the room, against the surface a little further out. */
const HIDDEN_ARM = { bodyGapMm: 1100, besideCells: 2, referenceM: 0.2, minStepMm: 14, maxStepMm: 90 };

/** Groups of cells in which a body comes close to the room. `marks` is scratch space, all zero. */
export function limbEnds(
  view: SensorView,
  background: Background,
  image: Uint16Array,
  { blobs, depthMm, points, inset }: Foreground,
  marks: Uint8Array,
): number[][] {
  const { columns, rows } = view;
  const bodies = blobs.filter(({ areaM2 }) => areaM2 >= MIN_BODY_AREA_M2);
  const isOfBody = (blob: Blob): boolean => {
    const start = pointAt(points, blob.cells[0]);
    const isNear = ({ cells }: Blob): boolean =>
      cells.some((cell) => distance(pointAt(points, cell), start) < BODY_REACH_M);
    return blob.isCut || bodies.includes(blob) || bodies.some(isNear);
  };
  const gapAt = (cell: number): number => {
    const pixel = view.pixelOf(cell);
    return image[pixel] > 0 && background.depthMm[pixel] > 0 ? background.depthMm[pixel] - image[pixel] : Number.NaN;
  };
  const near: number[] = [];
  const lookBeside = (cell: number, step: number): void => {
    const beside = cell + HIDDEN_ARM.besideCells * step;
    if (depthMm[cell + step] > 0 || depthMm[beside] !== 0) return;
    const gap = gapAt(beside);
    const least = Math.max(HIDDEN_ARM.minStepMm, 2 * background.sigmaMm[view.pixelOf(beside)]);
    if (!(gap > least && gap < HIDDEN_ARM.maxStepMm)) return;
    const reference = beside + step * Math.ceil(HIDDEN_ARM.referenceM / view.cellSize(depthMm[cell] + gapAt(cell)));
    if (reference < 0 || reference >= columns * rows || !(gapAt(reference) > gap - least)) near.push(beside);
  };
  for (const { cells } of blobs.filter(isOfBody)) {
    for (const cell of cells) {
      const gap = gapAt(cell);
      if (!(gap > 0 && gap < HIDDEN_ARM.bodyGapMm)) continue;
      const height = gap < MAX_GAP_ALONG_RAY_MM ? gap * background.heightPerDepth(view.pixelOf(cell)) : 0;
      if (height > 0 && height < LIMB_HEIGHT_MM) near.push(cell);
      else if (inset[cell] < 1) for (const step of [-1, 1, -columns, columns]) lookBeside(cell, step);
    }
  }
  for (const cell of near) marks[cell] = 1;
  return takeBlobs(marks, near, columns).filter((cells) => cells.length >= 2);
}
