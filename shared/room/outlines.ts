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

const opened = (pieces: Outline[]): Outline => pieces.flat().map((closed) => closed.slice(1));

export function without(outline: Outline, cuts: Ring[]): Outline {
  if (cuts.length === 0) return outline;
  return opened(clipping.difference(piecesOf(outline.map(rounded)), ...cuts.map((cut) => [rounded(cut)])));
}

/** Each piece is an outer ring, then its holes. */
export const union = (pieces: Outline[]): Outline => opened(clipping.union(pieces.map((piece) => piece.map(rounded))));

export const within = (outline: Outline, limit: Outline): Outline =>
  opened(clipping.intersection(piecesOf(outline.map(rounded)), piecesOf(limit.map(rounded))));

/** Without corners that lie within `toleranceM` of the last one, or of the line between their neighbours. */
export function withoutIdleCorners(ring: Ring, toleranceM: number): Ring {
  const kept = [...ring];
  for (let i = 0; i < kept.length && kept.length >= 3; i++) {
    const [before, after] = [kept.at(i - 1) as Vec2, kept[(i + 1) % kept.length]];
    const base = Math.hypot(after[0] - before[0], after[1] - before[1]);
    const bend = (kept[i][0] - before[0]) * (after[1] - before[1]) - (kept[i][1] - before[1]) * (after[0] - before[0]);
    if (base > toleranceM && Math.abs(bend) > toleranceM * base) continue;
    kept.splice(i, 1);
    i = Math.max(-1, i - 2);
  }
  return kept;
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
