import type { Lens } from '../../shared/geometry/lens.js';
import { quantile } from '../../shared/math/statistics.js';
import type { OverlapReport, Problem, ProjectorReport } from '../../shared/rig/report.js';
import type { ViewErrors } from './held-out-errors.js';
import { problem } from './problems.js';

interface Limits {
  warn: number;
  fail: number;
}

/** For an image up to 1920 pixels wide; larger ones scale. */
const MEDIAN_PX: Limits = { warn: 2, fail: 12 };
const MEDIAN_MM: Limits = { warn: 6, fail: 40 };
const DOUBLE_IMAGE_MM: Limits = { warn: 8, fail: 50 };
const FOCAL_SIGMA_PERCENT: Limits = { warn: 1.5, fail: 8 };
const OUTLIER_SHARE: Limits = { warn: 0.2, fail: 0.65 };
const DROWNED = { outlierShare: 0.35, p25Px: 4 };
const VIEW_MM: Limits = { warn: 15, fail: 50 };
const MAX_EDGE_DOUBT_MM = 4;
const MIN_COVERAGE = 0.5;
const MAX_STRETCH = 0.03;
const UNEVEN = { mm: 10, timesMedian: 3, blocks: 3 };
const MIN_VIEW_POINTS = 1000;

function severityOf(value: number, { warn, fail }: Limits): Problem['severity'] | null {
  if (value <= warn) return null;
  return value <= fail ? 'warn' : 'fail';
}

export function isLensUncertain(focalSigmaPercent: number): boolean {
  return severityOf(focalSigmaPercent, FOCAL_SIGMA_PERCENT) !== null;
}

export function judgeProjector(report: ProjectorReport, lens: Lens): Problem[] {
  const { name, medianPx, medianMm, uncertainty, coverage, outlierShare } = report;
  if (medianPx === null || medianMm === null || !uncertainty) return [];
  const { edgeDoubtMm = 0 } = report;
  // Doubt about edges has a remedy of its own.
  const ownMm = edgeDoubtMm > MAX_EDGE_DOUBT_MM ? Math.sqrt(Math.max(0, medianMm ** 2 - edgeDoubtMm ** 2)) : medianMm;
  const problems: Problem[] = [];

  const sizeFactor = Math.max(1, lens.width / 1920);
  const severities = [severityOf(medianPx / sizeFactor, MEDIAN_PX), severityOf(ownMm, MEDIAN_MM)];
  // Reflections can outnumber the rest, and then make the median, while the fit is still good.
  const isDrowned = outlierShare > DROWNED.outlierShare && (report.p25Px ?? Number.NaN) / sizeFactor < DROWNED.p25Px;
  const error = severities.includes('fail') && !isDrowned ? 'fail' : severities.some(Boolean) && 'warn';
  if (error)
    problems.push(
      problem(
        'high-error',
        error,
        [name],
        `Light from projector ${name} misses by ${medianMm} mm (${medianPx} px) at the median.`,
      ),
    );

  if (edgeDoubtMm > MAX_EDGE_DOUBT_MM) {
    const message = `The sensors saw too few clear outlines to match colour to depth, so light from projector ${name} may sit about ${Math.round(edgeDoubtMm)} mm beside the edges of things. The stated error includes that.`;
    problems.push(problem('edges-uncertain', 'warn', [name], message));
  }

  const outliers = severityOf(outlierShare, OUTLIER_SHARE);
  if (outliers) {
    problems.push(
      problem(
        'many-outliers',
        outliers,
        [name],
        `${percent(outlierShare)} of the light from projector ${name} was seen far from where it belongs.`,
      ),
    );
  }

  const doubt = severityOf(uncertainty.focalPercent, FOCAL_SIGMA_PERCENT);
  if (doubt === 'fail') problems.push(flatScene(name));
  if (doubt === 'warn') {
    const message = `The lens of projector ${name} is known only to ${uncertainty.focalPercent}% and its place to ${Math.round(uncertainty.positionMm)} mm, so light will miss things that are moved into its beam.`;
    problems.push(problem('lens-uncertain', 'warn', [name], message));
  }

  const stretch = lens.fx / lens.fy - 1;
  if (Math.abs(stretch) > MAX_STRETCH && !doubt) {
    const message = `The signal to projector ${name} looks stretched: its pixels are ${percent(Math.abs(stretch))} ${stretch > 0 ? 'taller than they are wide' : 'wider than they are tall'}. The calibration allows for it.`;
    problems.push(problem('stretched', 'warn', [name], message));
  }

  if (coverage < MIN_COVERAGE) {
    problems.push(
      problem(
        'low-coverage',
        'warn',
        [name],
        `The sensors saw only ${percent(coverage)} of the picture of projector ${name}; the rest is unchecked.`,
      ),
    );
  }
  return [...problems, ...judgeEvenness(report, medianMm)];
}

function judgeEvenness({ name, errorMapMm }: ProjectorReport, medianMm: number): Problem[] {
  const bad = errorMapMm
    .flatMap((cells, row) =>
      cells.map((mm, col) => ({ mm: mm ?? 0, x: (col + 0.5) / cells.length, y: (row + 0.5) / errorMapMm.length })),
    )
    .filter(({ mm }) => mm > Math.max(UNEVEN.mm, UNEVEN.timesMedian * medianMm))
    .sort((a, b) => b.mm - a.mm);
  if (bad.length < UNEVEN.blocks) return [];
  const [{ mm, x, y }] = bad;
  const place = `${['top', 'middle', 'bottom'][Math.floor(3 * y)]} ${['left', 'centre', 'right'][Math.floor(3 * x)]}`;
  return [
    problem(
      'uneven-error',
      'warn',
      [name],
      `${bad.length} parts of the picture of projector ${name} miss by far more than the rest: up to ${Math.round(mm)} mm at its ${place}.`,
    ),
  ];
}

export function judgeOverlap({ projectors, medianMm }: OverlapReport): Problem[] {
  const severity = severityOf(medianMm, DOUBLE_IMAGE_MM);
  return severity
    ? [
        problem(
          'double-image',
          severity,
          projectors,
          `Where ${projectors.join(' and ')} overlap, their pictures are ${medianMm} mm apart.`,
        ),
      ]
    : [];
}

/** A projector's median can hide one sensor that disagrees. That fails only when the sensor agrees with no projector at all. */
export function judgeViews(views: ViewErrors[], sensorNames: string[], projectorNames: string[]): Problem[] {
  if (views.length < 2) return [];
  // The lower quartile, because reflections may be most of a view that is still sound.
  const graded = views.map((view) => ({ view, mm: quantile(view.mm, 0.25) }));
  return graded.flatMap(({ view, mm }) => {
    const isPlaced = graded.some((other) => other.view.sensor === view.sensor && other.mm <= VIEW_MM.fail);
    if (mm <= VIEW_MM.warn || (isPlaced && view.mm.length < MIN_VIEW_POINTS)) return [];
    const [sensor, projector] = [sensorNames[view.sensor], projectorNames[view.projector]];
    const message = `Sensor ${sensor} saw the light of projector ${projector} ${Math.round(mm)} mm or more from where the calibration puts it.`;
    return [problem('views-disagree', isPlaced ? 'warn' : 'fail', [sensor, projector], message)];
  });
}

export function flatScene(name: string): Problem {
  return problem(
    'flat-scene',
    'fail',
    [name],
    `All that the sensors saw of projector ${name} is nearly one flat surface, which cannot tell its lens from its distance.`,
  );
}

export function notConverged(names: string[]): Problem {
  const message = 'The search for the lenses and positions did not settle, so its result cannot be trusted.';
  return problem('not-converged', 'fail', names, message);
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;
