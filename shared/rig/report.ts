export type Verdict = 'pass' | 'warn' | 'fail';

export interface Problem {
  code: string;
  severity: 'warn' | 'fail';
  devices: string[];
  message: string;
  remedy: string;
}

/** One standard deviation each. */
export interface LensUncertainty {
  focalPercent: number;
  centrePx: number;
  positionMm: number;
}

/** Every error is measured on points that were held out of the fit, and none is dropped as an outlier. */
export interface ProjectorReport {
  name: string;
  /** Null for a projector that could not be solved. */
  medianPx: number | null;
  /** Between where light lands and where it should, on the surface. It combines `fitMm`, `edgeDoubtMm` and `uncertainty`. */
  medianMm: number | null;
  p95Mm: number | null;
  /** The median miss against the room as the sensors measure it. Absent when unsolved, and in older reports. */
  fitMm?: number;
  /** How far light may be off real edges besides, because colour is matched to depth only so well. Absent likewise. */
  edgeDoubtMm?: number;
  /** The lower quartile, which tells a good fit among many reflections from a bad fit. */
  p25Px: number | null;
  points: number;
  /** The share of the image that some sensor saw. */
  coverage: number;
  /** The share of points that miss grossly, as reflections do. */
  outlierShare: number;
  uncertainty: LensUncertainty | null;
  /** The median error in each block of the image, row by row; null where nothing was seen. */
  errorMapMm: (number | null)[][];
}

export interface OverlapReport {
  projectors: [string, string];
  points: number;
  /** How far apart the two projectors put the same content. */
  medianMm: number;
  p95Mm: number;
}

export interface LinkReport {
  sensors: [string, string];
  /** Patches of projected light that both sensors saw in the same place. */
  inliers: number;
  inSpanningTree: boolean;
}

export interface CalibrationReport {
  verdict: Verdict;
  projectors: ProjectorReport[];
  overlaps: OverlapReport[];
  links: LinkReport[];
  problems: Problem[];
}

export function verdictOf(problems: Problem[]): Verdict {
  if (problems.some(({ severity }) => severity === 'fail')) return 'fail';
  return problems.length > 0 ? 'warn' : 'pass';
}

/** The median error of the worst projector, or null if none was solved. */
export function worstMedianMm({ projectors }: CalibrationReport): number | null {
  const errors = projectors.flatMap(({ medianMm }) => medianMm ?? []);
  return errors.length > 0 ? Math.max(...errors) : null;
}
