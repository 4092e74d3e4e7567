import { DisjointSets } from '../../../shared/math/disjoint-sets.js';
import { addScaled, cross, perpendicular, pointAt } from '../../../shared/math/vec3.js';
import { CellTable } from '../fusion/cell-table.js';
import { DistanceField, VOXEL_M } from '../fusion/fusion.js';
import { smoothRims } from '../fusion/rims.js';
import { type ColoredMesh, extractSurface } from '../fusion/surface-nets.js';
import { compacted } from '../plan/coarsen.js';
import { type Discs, discsOf } from './discs.js';
import { faceTheRoom } from './face-the-room.js';
import { type Box, type ColoredPoints, thinned } from './thin.js';

/** Wider than a phone's noise, which would otherwise fill several layers of cells. */
const MIN_CELL_M = 0.035;
/** A hall gets larger cells, so that all the work after the first pass over the points is bounded. */
const MOST_CELLS = 500_000;

const MIN_PIECE_VERTICES = 60;

/** A surface through points that have no normals, in metres. It faces into the room. `bulk` is the box of the room. */
export function meshOfCloud(points: Float32Array, colors: Uint8Array | null, bulk: Box): ColoredMesh {
  const [x, y, z] = bulk.max.map((high, axis) => high - bulk.min[axis]);
  let cellM = Math.max(MIN_CELL_M, Math.sqrt((4 * (x * y + y * z + z * x)) / MOST_CELLS));
  let thin = thinned(points, colors, bulk, cellM, 2 * MOST_CELLS);
  while (!thin) {
    cellM *= 1.5;
    thin = thinned(points, colors, bulk, cellM, 2 * MOST_CELLS);
  }

  const surfels = filledIn(discsOf(thin, cellM), cellM);
  if (surfels.points.length === 0)
    return { positions: surfels.points, colors: surfels.colors, indices: new Uint32Array() };
  faceTheRoom({ ...surfels, spacing: cellM }, bulk);
  // The field's voxels have one size, so the cloud is scaled to suit them.
  const field = new DistanceField();
  field.integrate({
    ...surfels,
    points: surfels.points.map((value) => (value * VOXEL_M) / cellM),
    weights: new Float32Array(surfels.points.length / 3).fill(1),
  });
  const mesh = withoutSpecks(extractSurface(field));
  smoothRims(mesh);
  return { ...mesh, positions: mesh.positions.map((value) => (value * cellM) / VOXEL_M) };
}

/** Stray points that happen to line up leave scraps in mid-air, which would block the floor under them. */
function withoutSpecks(mesh: ColoredMesh): ColoredMesh {
  const { indices } = mesh;
  const sets = new DisjointSets(mesh.positions.length / 3);
  for (let corner = 0; corner < indices.length; corner++) sets.join(indices[corner], indices[corner - (corner % 3)]);
  const sizes = new Int32Array(mesh.positions.length / 3);
  for (let vertex = 0; vertex < sizes.length; vertex++) sizes[sets.rootOf(vertex)]++;
  return compacted({ ...mesh, indices: indices.filter((vertex) => sizes[sets.rootOf(vertex)] >= MIN_PIECE_VERTICES) });
}

/** One point in each cell that a disc reaches. A disc's own point comes before any that another spreads there. */
function filledIn(discs: Discs, cellM: number): ColoredPoints & { normals: Float32Array } {
  const cells = new CellTable();
  const points: number[] = [];
  const sources: number[] = [];
  const put = (x: number, y: number, z: number, disc: number): void => {
    if (cells.add(Math.round(x / cellM), Math.round(y / cellM), Math.round(z / cellM)) < sources.length) return;
    points.push(x, y, z);
    sources.push(disc);
  };
  for (const [disc, radius] of discs.radii.entries()) if (radius > 0) put(...pointAt(discs.points, disc), disc);
  discs.radii.forEach((radius, disc) => {
    const steps = Math.floor(radius / cellM);
    if (steps === 0) return;
    const [centre, normal] = [pointAt(discs.points, disc), pointAt(discs.normals, disc)];
    const across = perpendicular(normal);
    const along = cross(normal, across);
    for (let u = -steps; u <= steps; u++)
      for (let v = -steps; v <= steps; v++)
        if (Math.hypot(u, v) * cellM <= radius)
          put(...addScaled(addScaled(centre, across, u * cellM), along, v * cellM), disc);
  });
  const sourceOf = (i: number): number => 3 * sources[Math.floor(i / 3)] + (i % 3);
  return {
    points: new Float32Array(points),
    normals: new Float32Array(points.length).map((_, i) => discs.normals[sourceOf(i)]),
    colors: new Uint8Array(points.length).map((_, i) => discs.colors[sourceOf(i)]),
  };
}
