import { type Random, sampleIndices } from './random.js';

export interface Estimator<Model> {
  count: number;
  sampleSize: number;
  /** Fits a minimal sample, or all inliers. Null when they are degenerate. */
  fit(indices: number[]): Model | null;
  error(model: Model, index: number): number;
  /** Replaces uniform sampling, for data in which most samples would be degenerate. */
  sampler?: {
    draw(): number[];
    /** The chance of drawing only from these. */
    cleanChance(inliers: number[]): number;
  };
}

export interface RansacOptions {
  /** The largest `error` of an inlier. */
  threshold: number;
  random: Random;
  minIterations?: number;
  maxIterations?: number;
}

export interface RansacReport<Model> {
  model: Model;
  inliers: number[];
}

const MISS_CHANCE = 1e-4;
const REFITS = 3;

/** MSAC scoring (Torr and Zisserman 2000), with a refit to the inliers of each new best model. */
export function ransac<Model>(estimator: Estimator<Model>, options: RansacOptions): RansacReport<Model> | null {
  const { threshold, random, minIterations = 30, maxIterations = 1000 } = options;
  const { count, sampleSize, sampler } = estimator;
  if (count < sampleSize) return null;

  let best: (RansacReport<Model> & { cost: number }) | null = null;
  let needed = maxIterations;
  for (let iteration = 0; iteration < Math.max(minIterations, needed); iteration++) {
    let indices = sampler?.draw() ?? sampleIndices(random, count, sampleSize);
    for (let refit = 0; refit <= REFITS && indices.length >= sampleSize; refit++) {
      const model = estimator.fit(indices);
      if (!model) break;
      const scored = score(estimator, model, threshold);
      if (best && scored.cost >= best.cost) break;
      best = { model, ...scored };
      indices = scored.inliers;
      const cleanSample = sampler?.cleanChance(indices) ?? (indices.length / count) ** sampleSize;
      needed = Math.min(maxIterations, Math.log(MISS_CHANCE) / Math.log1p(-Math.max(cleanSample, 1e-12)));
    }
  }
  return best && { model: best.model, inliers: best.inliers };
}

function score<Model>(
  estimator: Estimator<Model>,
  model: Model,
  threshold: number,
): { cost: number; inliers: number[] } {
  const inliers: number[] = [];
  let cost = 0;
  for (let i = 0; i < estimator.count; i++) {
    const error = estimator.error(model, i);
    if (error < threshold) inliers.push(i);
    cost += error < threshold ? error * error : threshold * threshold;
  }
  return { cost, inliers };
}
