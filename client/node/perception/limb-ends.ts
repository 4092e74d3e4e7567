import { pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import type { Blob, Foreground } from './foreground.js';
import { MIN_BODY_AREA_M2 } from './heads.js';
import type { SensorView } from './sensor-view.js';

/** A wrist or an ankle this near a surface is where the search for a press starts. */
export const LIMB_HEIGHT_MM = 140;
export const MAX_GAP_ALONG_RAY_MM = 260;
const BODY_REACH_M = 1;
/** A palm whose wrist is hidden shows as a low plateau. Cells are tried this far apart, and compared with their surroundings. */
const PLATEAU = { cellStep: 2, minMm: 14, minSigmas: 2, maxMm: 90, surroundM: 0.15 };

/** Groups of cells in which a body comes close to the room, and lone cells that may be palms. `marks` is scratch space, all zero. */
export function limbEnds(
  view: SensorView,
  background: Background,
  image: Uint16Array,
  foreground: Foreground,
  blobs: Blob[],
  marks: Uint8Array,
): { limbs: number[][]; plateaus: number[] } {
  const { depthMm, points } = foreground;
  const bodies = blobs.filter(({ areaM2, isCut }) => areaM2 >= MIN_BODY_AREA_M2 || isCut);
  if (bodies.length === 0) return { limbs: [], plateaus: [] };
  const isInReach = (point: Vec3): boolean =>
    bodies.some(({ cells }) => foreground.comesNear(cells, point, BODY_REACH_M));
  const near: number[] = [];
  const plateaus = lowPlateaus(view, background, image).filter((cell) => {
    const pixel = view.pixelOf(cell);
    return isInReach(view.pointAt(pixel, image[pixel]));
  });
  for (const { cells } of blobs.filter((blob) => isInReach(pointAt(points, blob.cells[0])))) {
    for (const cell of cells) {
      const pixel = view.pixelOf(cell);
      const gap = background.depthMm[pixel] - depthMm[cell];
      const height = gap < MAX_GAP_ALONG_RAY_MM ? gap * background.heightPerDepth(pixel) : 0;
      if (height > 0 && height < LIMB_HEIGHT_MM) near.push(cell);
    }
  }
  for (const cell of near) marks[cell] = 1;
  return { limbs: takeBlobs(marks, near, view.columns).filter((cells) => cells.length > 1), plateaus };
}

/** NaN where either gives no reading. */
const gapAt = (roomMm: Float32Array, image: Uint16Array, pixel: number): number =>
  image[pixel] > 0 && roomMm[pixel] > 0 ? roomMm[pixel] - image[pixel] : Number.NaN;

function lowPlateaus(view: SensorView, { depthMm: roomMm, sigmaMm }: Background, image: Uint16Array): number[] {
  const { columns, rows, stride, lens } = view;
  const sides = [-1, 1, -lens.width, lens.width];
  const found: number[] = [];
  // These loops make no closure, which would put their variables on the heap for every cell.
  for (let row = 1; row < rows - 1; row += PLATEAU.cellStep) {
    for (let column = 1; column < columns - 1; column += PLATEAU.cellStep) {
      const pixel = stride * (row * lens.width + column);
      const own = roomMm[pixel] - image[pixel];
      if (own < PLATEAU.minMm || own > PLATEAU.maxMm) continue;
      const least = Math.max(PLATEAU.minMm, PLATEAU.minSigmas * sigmaMm[pixel]);
      if (own < least) continue;
      let gap = 0;
      for (const side of sides) gap += gapAt(roomMm, image, pixel + side) / sides.length;
      if (!(gap > least && gap < PLATEAU.maxMm)) continue;
      const reach = Math.ceil((1000 * PLATEAU.surroundM * lens.fx) / roomMm[pixel]);
      let isAlone = true;
      for (const side of sides) isAlone &&= !(Math.abs(gapAt(roomMm, image, pixel + side * reach) - gap) < 0.8 * least);
      if (isAlone) found.push(row * columns + column);
    }
  }
  return found;
}
