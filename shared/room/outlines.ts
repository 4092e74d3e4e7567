import earcut from 'earcut';
import clipping from 'polygon-clipping';
import { type Bounds, clearance, type Outline, type Ring, signedArea } from '../geometry/polygon.js';
import { sum } from '../math/statistics.js';
import type { Vec2 } from '../math/vec3.js';

export function rectangle({ min, max }: Bounds): Ring {
  return [min, [max[0], min[1]], max, [min[0], max[1]]];
}

/** Sorts an outline's rings into pieces: an outer ring, then its holes. */
export function piecesOf(outline: Outline): Outline[] {
  const rings = outline.toSorted((a, b) => Math.abs(signedArea(b)) - Math.abs(signedArea(a)));
  // Rings may touch, so the corner that is furthest from the other ring decides.
  const isWithin = (inner: Ring, outer: Ring): boolean =>
    inner.map((point) => clearance([outer], point)).reduce((a, b) => (Math.abs(a) > Math.abs(b) ? a : b)) > 0;
  const pieces = new Map<Ring, Outline>();
  rings.forEach((ring, i) => {
    const parent = rings.slice(0, i).findLast((outer) => isWithin(ring, outer));
    const piece = parent && pieces.get(parent);
    if (piece) piece.push(ring);
    else pieces.set(ring, [ring]);
  });
  return [...pieces.values()];
}

export function areaOfPiece([outer, ...holes]: Outline): number {
  return Math.abs(signedArea(outer)) - sum(holes.map((hole) => Math.abs(signedArea(hole))));
}

export const areaOf = (outline: Outline): number => sum(piecesOf(outline).map(areaOfPiece));

/** Corners that differ only by rounding would defeat the clipper. */
const CLIP_STEPS_PER_M = 1e5;
const rounded = (ring: Ring): Ring =>
  ring.map(([x, y]) => [
    Math.round(x * CLIP_STEPS_PER_M) / CLIP_STEPS_PER_M,
    Math.round(y * CLIP_STEPS_PER_M) / CLIP_STEPS_PER_M,
  ]);

export function without(outline: Outline, cuts: Ring[]): Outline {
  if (cuts.length === 0) return outline;
  const pieces = piecesOf(outline.map(rounded));
  return clipping
    .difference(pieces, ...cuts.map((cut) => [rounded(cut)]))
    .flat()
    .map((closed) => closed.slice(1));
}

/** Counter-clockwise triangles that cover an outline. */
export function triangulate(outline: Outline): { points: Vec2[]; indices: number[] } {
  let points: Vec2[] = [];
  const indices: number[] = [];
  for (const piece of piecesOf(outline)) {
    const corners = piece.flat();
    const holeStarts = piece.slice(1).map((_, i) => sum(piece.slice(0, i + 1).map((ring) => ring.length)));
    const cut = earcut(corners.flat(), holeStarts);
    for (let i = 0; i < cut.length; i += 3) {
      const triangle = [cut[i], cut[i + 1], cut[i + 2]];
      if (signedArea(triangle.map((corner) => corners[corner])) < 0) triangle.reverse();
      indices.push(...triangle.map((corner) => points.length + corner));
    }
    points = points.concat(corners);
  }
  return { points, indices };
}
