import type { Lens } from '../../shared/geometry/lens.js';
import { joined } from '../../shared/math/arrays.js';
import { median, quantile } from '../../shared/math/statistics.js';
import { distance, pointAt } from '../../shared/math/vec3.js';
import type { LensUncertainty, OverlapReport, ProjectorReport } from '../../shared/rig/report.js';
import { BLOCK_COLUMNS, BLOCK_ROWS, blocksCovered } from '../adjustment/evidence.js';
import type { ProjectorState } from '../adjustment/state.js';
import { isStray, type ViewErrors } from './held-out-errors.js';

const MIN_POINTS_FOR_A_FIGURE = 100;
const SAMPLES_PER_SPOT = 50;

const round = (value: number): number => Math.round(Math.min(value, 1e6) * 100) / 100;

const resampled = (values: Float32Array, count: number): Float32Array =>
  new Float32Array(count).map((_, i) => values[Math.floor(((i + 0.5) * values.length) / count)]);

export function unsolvedReport(name: string): ProjectorReport {
  return {
    name,
    medianPx: null,
    medianMm: null,
    p95Mm: null,
    p25Px: null,
    points: 0,
    coverage: 0,
    outlierShare: 0,
    uncertainty: null,
    errorMapMm: [],
  };
}

/** `sigmas` are those of the projector's unknowns, in the adjustment's order. */
export function lensUncertainty(lens: Lens, [, , , tx, ty, tz, fx, fy, cx, cy]: number[]): LensUncertainty {
  return {
    focalPercent: round(100 * Math.max(fx / lens.fx, fy / lens.fy)),
    centrePx: round(Math.hypot(cx, cy)),
    positionMm: round(1000 * Math.hypot(tx, ty, tz)),
  };
}

/** `predictedMm` has, for each view, the miss that the `sigmas` amount to at evenly spaced spots of its sensor's image. */
export function summariseProjector(
  name: string,
  { lens }: ProjectorState,
  sigmas: number[],
  views: ViewErrors[],
  predictedMm: number[][],
): ProjectorReport {
  const px = joined(
    Float32Array,
    views.map((view) => view.px),
  );
  const seenMm = views.map((view, k) => {
    const predicted = median(predictedMm[k]) || 0;
    return view.mm.map((mm, i) => Math.sqrt(mm * mm + view.doubtMm[i] ** 2 + predicted ** 2));
  });
  // Content is placed by all that a sensor measures, however few stripes it could read there.
  const pooled = (byView: Float32Array[]): Float32Array =>
    joined(
      Float32Array,
      byView.map((errors, k) => resampled(errors, SAMPLES_PER_SPOT * Math.max(1, predictedMm[k].length))),
    );
  const mm = pooled(seenMm);
  const byBlock: number[][] = Array.from({ length: BLOCK_COLUMNS * BLOCK_ROWS }, () => []);
  for (const [k, { blocks }] of views.entries())
    for (let i = 0; i < blocks.length; i++) byBlock[blocks[i]].push(seenMm[k][i]);
  const blockMedians = byBlock.map((errors) =>
    errors.length >= MIN_POINTS_FOR_A_FIGURE ? round(median(errors)) : null,
  );
  return {
    name,
    medianPx: round(median(px)),
    medianMm: round(median(mm)),
    p95Mm: round(quantile(mm, 0.95)),
    fitMm: round(median(pooled(views.map((view) => view.mm)))),
    edgeDoubtMm: round(median(pooled(views.map((view) => view.doubtMm)))),
    p25Px: round(quantile(px, 0.25)),
    points: px.length,
    coverage: round(
      blocksCovered(
        lens,
        views.map((view) => view.correspondences),
      ) / byBlock.length,
    ),
    outlierShare: round(px.filter((error) => isStray(error, lens)).length / px.length),
    uncertainty: lensUncertainty(lens, sigmas),
    errorMapMm: Array.from({ length: BLOCK_ROWS }, (_, row) =>
      blockMedians.slice(row * BLOCK_COLUMNS, (row + 1) * BLOCK_COLUMNS),
    ),
  };
}

/** The double image of each pair of projectors, at the depth pixels where one sensor saw both. */
export function summariseOverlaps(names: string[], views: ViewErrors[]): OverlapReport[] {
  return names.flatMap((firstName, first) =>
    names.slice(first + 1).flatMap((secondName, k): OverlapReport[] => {
      const gaps = views
        .filter((view) => view.projector === first)
        .flatMap((view) => {
          const other = views.find(({ sensor, projector }) => sensor === view.sensor && projector === first + 1 + k);
          return other ? doubleImageMm(view, other) : [];
        });
      if (gaps.length < MIN_POINTS_FOR_A_FIGURE) return [];
      return [
        {
          projectors: [firstName, secondName],
          points: gaps.length,
          medianMm: round(median(gaps)),
          p95Mm: round(quantile(gaps, 0.95)),
        },
      ];
    }),
  );
}

/** Both views list their depth pixels in rising order. */
function doubleImageMm(first: ViewErrors, second: ViewErrors): number[] {
  const others = second.correspondences.sources;
  const gaps: number[] = [];
  let j = 0;
  first.correspondences.sources.forEach((source, i) => {
    while (others[j] < source) j++;
    // A reflection of one projector inside the other's picture is no overlap.
    const isDirect = !isStray(first.px[i], first.size) && !isStray(second.px[j], second.size);
    if (others[j] === source && isDirect)
      gaps.push(1000 * distance(pointAt(first.misses, i), pointAt(second.misses, j)));
  });
  return gaps;
}
