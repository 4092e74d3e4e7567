import type { ProjectorInfo } from '../../shared/devices/projector.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import type { Correspondences } from '../../shared/rig/observations.js';
import { countOf, thin, where } from '../correspondences.js';
import type { Evidence, OverlapEvidence } from './adjust.js';

/** A projector's image is judged, and held out, in a grid of blocks. */
export const BLOCK_COLUMNS = 8;
export const BLOCK_ROWS = 6;
/** Shared among all views, so that a small rig uses more of each. */
const POINT_BUDGET = 3000;
const MIN_POINTS_PER_BLOCK = 12;
const MIN_POINTS_IN_BLOCK = 10;
/** Errors of depth and lens are smooth, so a whole block is worth only a few independent measurements. */
const WORTH_PER_BLOCK = 2;
const LANDMARKS_PER_MEASUREMENT = 20;
const MAX_MATCHES = 300;

export interface IndexedView {
  sensor: number;
  projector: number;
  size: ProjectorInfo;
  correspondences: Correspondences;
}

export type Fold = 0 | 1;

export function blockOf({ width, height }: ProjectorInfo, { pixels }: Correspondences, index: number): number {
  const cell = (position: number, extent: number, cells: number): number =>
    Math.max(0, Math.min(cells - 1, Math.floor((position / extent) * cells)));
  return (
    cell(pixels[2 * index + 1], height, BLOCK_ROWS) * BLOCK_COLUMNS + cell(pixels[2 * index], width, BLOCK_COLUMNS)
  );
}

/** The blocks alternate like a chessboard, so held-out points are not just neighbours of fitted ones. */
export const foldOf = (block: number): Fold => ((Math.floor(block / BLOCK_COLUMNS) + block) % 2) as Fold;

/** How many blocks of the projector's image a view covers. */
export function blocksCovered(size: ProjectorInfo, views: Correspondences[]): number {
  const counts = new Uint32Array(BLOCK_COLUMNS * BLOCK_ROWS);
  for (const view of views) for (let i = 0; i < countOf(view); i++) counts[blockOf(size, view, i)]++;
  return counts.filter((count) => count >= MIN_POINTS_IN_BLOCK).length;
}

export function gatherEvidence(views: IndexedView[], overlaps: Omit<OverlapEvidence, 'worth'>[]): Evidence {
  return {
    views: views.map(({ sensor, projector, size, correspondences }) => {
      const blocks = Math.max(1, blocksCovered(size, [correspondences]));
      const sample = thin(correspondences, Math.max(POINT_BUDGET / views.length, MIN_POINTS_PER_BLOCK * blocks));
      return { sensor, projector, sample, worth: Math.min(WORTH_PER_BLOCK * blocks, countOf(correspondences) / 100) };
    }),
    overlaps: overlaps.map(({ first, second, matches }) => {
      const step = Math.ceil(matches.first.length / MAX_MATCHES);
      const some = (all: Vec3[]): Vec3[] => all.filter((_, i) => i % step === 0);
      const thinned = {
        first: some(matches.first),
        second: some(matches.second),
        firstNormals: some(matches.firstNormals),
        secondNormals: some(matches.secondNormals),
      };
      return { first, second, matches: thinned, worth: matches.first.length / LANDMARKS_PER_MEASUREMENT };
    }),
  };
}

/** The evidence without one fold's Gray-code points. */
export function holdOut(evidence: Evidence, sizes: ProjectorInfo[], fold: Fold): Evidence {
  const views = evidence.views.map((view) => {
    const sample = where(view.sample, (i) => foldOf(blockOf(sizes[view.projector], view.sample, i)) !== fold);
    return { ...view, sample, worth: (view.worth * countOf(sample)) / Math.max(1, countOf(view.sample)) };
  });
  return { ...evidence, views };
}
