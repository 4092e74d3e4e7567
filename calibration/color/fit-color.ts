import { inverse, Matrix } from 'ml-matrix';
import type { SensorModel } from '../../shared/devices/sensor.js';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { groupBy, median, quantile, sum } from '../../shared/math/statistics.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import type { EdgeSighting } from '../../shared/rig/observations.js';
import { COLOR_TERMS, type ColorBelief, FACTORY_SIGMAS, outwardsPerTerm, ZOOM_TERM } from './correction.js';
import { EDGE_REACH, WIDE_GAP } from './depth-edges.js';

// Lengths here are in depth pixels, whose size limits how well an edge is known.

/**
 * Depth cameras make near things swell or shrink, which moves edges that face each other in opposite directions, while a
 * wrong colour model moves them alike. The swelling has a common part, and a part for each width of gap along each axis.
 */
const SWELLING_BY_GAP = [0.2, 0.2, 0.2, 0.8];
const SWELLING_SIGMAS = [0.4, ...SWELLING_BY_GAP, ...SWELLING_BY_GAP];
/** How many times the usual error an edge has, by its gap. One mixed pixel between two clean ones places it best. */
const ROUGHNESS_BY_GAP = [2, 1, 2.5, 5];
const UNKNOWNS = COLOR_TERMS + SWELLING_SIGMAS.length;
/** How far one image edge may be from its depth edge, while searching and afterwards. */
const SCATTER = { searching: 0.8, fitting: 0.7 };
const ROUNDS = 6;
/** The error that a whole stretch of edge shares, from the pixel grid and the brightness of its two sides. */
const STRETCH_SIGMA = { usual: 0.3, least: 0.2 };
/** The usual value counts as this many stretches. */
const STRETCH_SIGMA_WORTH = 8;
/** The outline of a rounded thing is further away than its last reading, and readings are biased. */
const OUTLINE_DEPTH_SIGMA_M = 0.02;
const MIN_STRETCH_EDGES = 1.5;
/** The side of a square within which edges that face one way are one stretch, in focal lengths. */
const STRETCH_SIZE = 0.05;
/** Those within this larger square are mostly of one thing, and have this share of their error in common. */
const THING = { size: 0.3, share: 0.7 };
/** The weight of finding no image edge at all, beside those of the candidates. */
const UNMATCHED_WEIGHT = 0.5;
const SEARCH = { step: 0.7, sigmas: 3.5, edges: 400 };
/** In standard deviations of a stretch. */
const ROBUST_SCALE = 3;

interface Edge {
  /** How far each unknown moves the edge outwards. */
  slopes: number[];
  offsets: number[];
  weights: number[];
  gap: number;
  /** How far an error in its depth moves it, since the two cameras stand apart. */
  parallax: number;
  stretch: string;
  thing: string;
}

/** The mean of a stretch's edges, which is one measurement since they share their error. */
interface Stretch {
  slopes: number[];
  /** From where its image is to where the unknowns put it. */
  miss: number;
  count: number;
  /** How many times the usual error it has. */
  roughness: number;
  parallax: number;
  thing: string;
}

interface WeighedStretch extends Stretch {
  sigma: number;
  weight: number;
}

/** What the edges that a sensor saw in both depth and colour say of its colour model. With none, that is only the prior. */
export function fitColorModel({ depthLens, color }: SensorModel, sightings: EdgeSighting[]): ColorBelief {
  const baseline = color?.colorFromDepth.translation ?? [0, 0, 0];
  const edges = sightings
    .filter(({ candidates }) => candidates.length > 0)
    .map((each) => edgeOf(each, depthLens.fx, baseline));
  const sigmas = [...FACTORY_SIGMAS, ...SWELLING_SIGMAS];
  const stray = UNMATCHED_WEIGHT / (2 * EDGE_REACH * depthLens.fx);
  let unknowns = searchWidely(edges, depthLens.fx, stray);
  const grouped = [...groupBy(edges, ({ stretch }) => stretch).values()];
  for (let round = 1; ; round++) {
    const stretches = weighed(grouped.flatMap((members) => measureStretch(members, unknowns, stray)));
    const equations = new NormalEquations(UNKNOWNS);
    for (const { slopes, miss, weight } of stretches) equations.add(slopes, miss, weight);
    for (const [i, sigma] of sigmas.entries()) equations.addPrior(i, unknowns[i], 1 / sigma ** 2);
    const step = equations.solve() as number[];
    unknowns = unknowns.map((value, i) => value + step[i]);
    if (round < ROUNDS) continue;
    const covariance = covarianceOf(equations, stretches).subMatrix(0, COLOR_TERMS - 1, 0, COLOR_TERMS - 1);
    return { correction: unknowns.slice(0, COLOR_TERMS), information: inverse(covariance).to2DArray() };
  }
}

function edgeOf(sighting: EdgeSighting, focal: number, baseline: Vec3): Edge {
  const { point, outwards, gap, candidates } = sighting;
  const [[x, y, z], [nx, ny]] = [point, outwards];
  const facing = Math.round(Math.atan2(ny, nx) / (Math.PI / 2)) & 3;
  const square = (side: number): string => `${Math.floor(x / z / side)} ${Math.floor(y / z / side)} ${facing}`;
  return {
    slopes: [
      ...outwardsPerTerm(sighting).map((slope) => focal * slope),
      ...SWELLING_SIGMAS.map((_, k) => Number(k === 0 || k === 1 + gap + (facing & 1) * SWELLING_BY_GAP.length)),
    ],
    offsets: candidates.map(([offset]) => focal * offset),
    weights: candidates.map(([, weight]) => weight),
    stretch: `${square(STRETCH_SIZE)} ${gap === WIDE_GAP}`,
    thing: square(THING.size),
    gap,
    parallax: (focal * OUTLINE_DEPTH_SIGMA_M * Math.abs(nx * baseline[0] + ny * baseline[1])) / z ** 2,
  };
}

function predict({ slopes }: Edge, unknowns: number[]): number {
  let offset = 0;
  for (let i = 0; i < UNKNOWNS; i++) offset += slopes[i] * unknowns[i];
  return offset;
}

/** How likely an edge's candidate `k` is to be its image, if that is expected at `offset`. */
function likelihood({ offsets, weights }: Edge, k: number, offset: number, scatter: number): number {
  return (weights[k] * Math.exp(-0.5 * ((offsets[k] - offset) / scatter) ** 2)) / (Math.sqrt(2 * Math.PI) * scatter);
}

/** Tries every turn and zoom that a factory might have left, since the nearest image edge is often the wrong one. */
function searchWidely(edges: Edge[], focal: number, stray: number): number[] {
  const some = edges.filter((_, i) => i % Math.ceil(edges.length / SEARCH.edges) === 0);
  const stretchesPerEdge = new Set(some.map(({ stretch }) => stretch)).size / Math.max(1, some.length);
  const valuesOf = (term: number, pixelsPerUnit: number): number[] => {
    const step = SEARCH.step / pixelsPerUnit;
    const count = Math.ceil((SEARCH.sigmas * FACTORY_SIGMAS[term]) / step);
    return Array.from({ length: 2 * count + 1 }, (_, k) => (k - count) * step);
  };
  let best = { unknowns: [] as number[], score: Number.NEGATIVE_INFINITY };
  for (const pitch of valuesOf(0, focal)) {
    for (const yaw of valuesOf(1, focal)) {
      for (const zoom of valuesOf(ZOOM_TERM, focal / 2)) {
        const unknowns = Object.assign(Array<number>(UNKNOWNS).fill(0), { 0: pitch, 1: yaw, [ZOOM_TERM]: zoom });
        let score = -0.5 * sum(FACTORY_SIGMAS.map((sigma, term) => (unknowns[term] / sigma) ** 2));
        for (const edge of some) {
          const offset = predict(edge, unknowns);
          let total = stray;
          for (let k = 0; k < edge.offsets.length; k++) total += likelihood(edge, k, offset, SCATTER.searching);
          score += stretchesPerEdge * Math.log(total);
        }
        if (score > best.score) best = { unknowns, score };
      }
    }
  }
  return best.unknowns;
}

/** Slides a stretch onto the image edges nearest to where it is expected, by expectation maximisation. */
function measureStretch(edges: Edge[], unknowns: number[], stray: number): Stretch[] {
  const STEPS = 6;
  const expected = edges.map((edge) => predict(edge, unknowns));
  const matched = edges.map(() => 0);
  let slide = 0;
  for (let step = 0; step < STEPS; step++) {
    let pull = 0;
    edges.forEach((edge, i) => {
      let total = stray;
      let moment = 0;
      for (let k = 0; k < edge.offsets.length; k++) {
        const chance = likelihood(edge, k, expected[i] + slide, SCATTER.fitting);
        total += chance;
        moment += chance * (edge.offsets[k] - expected[i]);
      }
      matched[i] = 1 - stray / total;
      pull += moment / total;
    });
    if (sum(matched) < MIN_STRETCH_EDGES) return [];
    slide = pull / sum(matched);
  }
  const count = sum(matched);
  const slopes = unknowns.map(
    (_, j) => edges.reduce((total, edge, i) => total + matched[i] * edge.slopes[j], 0) / count,
  );
  return [
    {
      slopes,
      miss: -slide,
      count,
      thing: edges[0].thing,
      parallax: edges[0].parallax,
      roughness: sum(edges.map(({ gap }, i) => matched[i] * ROUGHNESS_BY_GAP[gap])) / count,
    },
  ];
}

/** The stretches' own disagreement says how much to trust them. */
function weighed(stretches: Stretch[]): WeighedStretch[] {
  const MEDIAN_TO_SIGMA = 1.4826;
  // Not every make of sensor has mixed pixels, so roughness counts from the best kind that this one has.
  const best = quantile(
    stretches.map(({ roughness }) => roughness),
    0.15,
  );
  const seen =
    MEDIAN_TO_SIGMA * median(stretches.map(({ miss, roughness }) => (Math.abs(miss) * best) / roughness)) || 0;
  const shared = Math.max(
    STRETCH_SIGMA.least ** 2,
    (STRETCH_SIGMA_WORTH * STRETCH_SIGMA.usual ** 2 + stretches.length * seen ** 2) /
      (STRETCH_SIGMA_WORTH + stretches.length),
  );
  return stretches.map((stretch) => {
    const times = stretch.roughness / best;
    const sigma = Math.hypot(times * Math.sqrt(shared), stretch.parallax);
    const variance = sigma ** 2 + (times * SCATTER.fitting) ** 2 / stretch.count;
    return { ...stretch, sigma, weight: 1 / (variance + (stretch.miss / ROBUST_SCALE) ** 2) };
  });
}

/** The fit's own covariance, widened for the error that the stretches of each thing have in common. */
function covarianceOf(equations: NormalEquations, stretches: WeighedStretch[]): Matrix {
  const plain = equations.covariance() as Matrix;
  const covariance = plain.clone();
  for (const members of groupBy(stretches, ({ thing }) => thing).values()) {
    const pull = members[0].slopes.map((_, j) =>
      sum(members.map(({ slopes, weight, sigma }) => weight * sigma * slopes[j])),
    );
    const shift = plain.mmul(Matrix.columnVector(pull)).mul(THING.share);
    covariance.add(shift.mmul(shift.transpose()));
  }
  return covariance;
}
