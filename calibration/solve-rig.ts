import { inverse } from 'ml-matrix';
import { type Lens, widenLens } from '../shared/geometry/lens.js';
import { IDENTITY, invert } from '../shared/math/rigid.js';
import type { View } from '../shared/rig/observations.js';
import { type CalibrationReport, type LinkReport, type Problem, verdictOf } from '../shared/rig/report.js';
import type { Rig, RigSensor } from '../shared/rig/rig.js';
import { type ChosenModel, chooseModel, WIDE_BIAS } from './adjustment/choose-model.js';
import { gatherEvidence, type IndexedView } from './adjustment/evidence.js';
import { LENS_TERMS, type RigState, type SensorState, TWIST_SIZE, UNBIASED } from './adjustment/state.js';
import type { Freedoms } from './adjustment/unknowns.js';
import type { CapturedDevices, CapturedSensor } from './capture.js';
import {
  type ColorBelief,
  correctedModel,
  correctionBetween,
  covarianceAfterStripes,
  priorAgainstStripes,
} from './color/correction.js';
import { fitColorModel } from './color/fit-color.js';
import { countOf } from './correspondences.js';
import type { EstimateInput } from './device-graph.js';
import { estimateRig, type FirstEstimate } from './first-estimate.js';
import { checkOutlines, checkSurfaces } from './quality/check-scene.js';
import { checkViews } from './quality/check-views.js';
import { heldOutErrors } from './quality/held-out-errors.js';
import { isLensUncertain, judgeOverlap, judgeProjector, judgeViews, notConverged } from './quality/judge.js';
import { predictedErrors } from './quality/predicted-errors.js';
import { problem } from './quality/problems.js';
import { lensUncertainty, summariseOverlaps, summariseProjector, unsolvedReport } from './quality/summarise.js';
import { LOCAL_STAGES, type UnitStages } from './stages.js';

export interface SolveOptions {
  stages?: UnitStages;
  /** Lenses from earlier calibrations, by projector. One is used only where the scene cannot determine it. */
  knownLenses?: ReadonlyMap<string, Lens>;
  /** Devices to hold exactly where they are. The result is then in their world. */
  kept?: Rig;
  /** Hears of the rig before it is judged, which takes a while. */
  onAdjusted?(rig: Rig): void;
}

export interface Solution {
  /** In the frame of one of its sensors, unless devices were kept. Null when the verdict is `fail`. */
  rig: Rig | null;
  report: CalibrationReport;
}

const MIN_VIEW_POINTS = 150;
const NO_DEVICES: Rig = { sensors: [], projectors: [] };

const byName = <T extends { name: string }>(devices: T[]): T[] =>
  devices.toSorted((a, b) => (a.name < b.name ? -1 : 1));

/** From decoded views to a rig and its verdict. The order of the devices does not change the result. */
export async function solveRig(
  devices: CapturedDevices,
  allViews: View[],
  options: SolveOptions = {},
): Promise<Solution> {
  const { stages = LOCAL_STAGES, kept = NO_DEVICES } = options;
  const [sensors, projectors] = [byName(devices.sensors), byName(devices.projectors)];
  const views = sensors.flatMap((sensor) =>
    projectors.flatMap(({ name }) =>
      allViews.filter(
        (view) => view.sensor === sensor.name && view.projector === name && countOf(view) >= MIN_VIEW_POINTS,
      ),
    ),
  );
  const knownLenses = new Map(
    [...(options.knownLenses ?? [])].filter(([name, lens]) =>
      projectors.some((each) => each.name === name && each.width === lens.width && each.height === lens.height),
    ),
  );
  const input: EstimateInput = { sensors, projectors, views, stages, knownLenses, kept };
  const refuse = (problems: Problem[], links: LinkReport[] = []): Solution => ({
    rig: null,
    report: {
      verdict: 'fail',
      projectors: projectors.map(({ name }) => unsolvedReport(name)),
      overlaps: [],
      links,
      problems,
    },
  });

  const open = {
    sensors: sensors.filter((each) => !find(kept.sensors, each)),
    projectors: projectors.filter((each) => !find(kept.projectors, each)),
  };
  const unusable = checkViews(open, allViews, views);
  if (unusable.length > 0) return refuse(unusable);
  const beliefs = sensors.map(({ name, model }) =>
    fitColorModel(
      model,
      views.flatMap((view) => (view.sensor === name ? view.edges : [])),
    ),
  );
  const changed = checkOutlines(sensors, beliefs, views);
  if (changed.length > 0) return refuse(changed);
  const estimate = await estimateRig(input);
  if (verdictOf(estimate.problems) === 'fail') return refuse(estimate.problems, estimate.links);

  const indexed = views.map((view): IndexedView => {
    const projector = projectors.findIndex(({ name }) => name === view.projector);
    return {
      sensor: sensors.findIndex(({ name }) => name === view.sensor),
      projector,
      size: projectors[projector],
      correspondences: view,
    };
  });
  const model = adjustJointly(input, estimate, indexed, beliefs);
  const rig = toRig(input, model, devices);
  options.onAdjusted?.(rig);
  // Every other figure would blame the wrong cause.
  const moved = checkSurfaces(input, indexed, model.state);
  if (moved.length > 0) return refuse(moved, estimate.links);
  const report = assess(input, estimate, indexed, model, beliefs);
  return { rig: report.verdict === 'fail' ? null : rig, report };
}

function find<T extends { name: string }>(among: T[], { name }: { name: string }): T | undefined {
  return among.find((each) => each.name === name);
}

function adjustJointly(
  input: EstimateInput,
  estimate: FirstEstimate,
  views: IndexedView[],
  beliefs: ColorBelief[],
): ChosenModel {
  const { sensors, projectors, kept, knownLenses } = input;
  const { worldFrom, lenses, assumed, overlaps } = estimate;
  const start: RigState = {
    sensors: sensors.map((sensor, i) => {
      const earlier = find(kept.sensors, sensor);
      const bias = earlier
        ? {
            ...earlier.depthBias,
            spread: sensor.model.depthLens.fx / earlier.model.depthLens.fx,
            color: correctionBetween(sensor.model, earlier.model),
          }
        : { ...UNBIASED, color: beliefs[i].correction };
      return { ...bias, worldFromSensor: worldFrom.get(sensor) ?? IDENTITY };
    }),
    projectors: projectors.map((projector) => ({
      lens: lenses.get(projector) as Lens,
      projectorFromWorld: invert(worldFrom.get(projector) ?? IDENTITY),
    })),
  };
  const isAnchored = kept.sensors.length + kept.projectors.length > 0;
  const freedoms = (): Freedoms => ({
    sensors: sensors.map((sensor, i) => {
      if (find(kept.sensors, sensor)) return { pose: false, bias: null };
      const overlapsAnother = overlaps.some(({ first, second }) => first === i || second === i);
      // Only a second sensor can show a depth bias. The colour model also shows in where the stripes bend around corners.
      const bias = overlapsAnother ? WIDE_BIAS : null;
      return { pose: isAnchored || i > 0, bias, color: priorAgainstStripes(beliefs[i]) };
    }),
    projectors: projectors.map((projector) => {
      const isFree = !find(kept.projectors, projector);
      return { pose: isFree, lens: isFree && !assumed.has(projector) ? 'radial' : 'fixed' };
    }),
  });
  const evidence = gatherEvidence(views, overlaps);
  const model = chooseModel(start, evidence, freedoms());

  // A lens that this scene barely determines is better taken from the calibration that did.
  const sigmas = model.uncertainty().projectors;
  const doubtful = projectors.filter(({ name }, i) => {
    const focalSigma = sigmas[i][TWIST_SIZE + LENS_TERMS.indexOf('fx')] / model.state.projectors[i].lens.fx;
    return knownLenses.has(name) && isLensUncertain(100 * focalSigma);
  });
  if (doubtful.length === 0) return model;
  for (const projector of doubtful) {
    assumed.add(projector);
    start.projectors[projectors.indexOf(projector)].lens = knownLenses.get(projector.name) as Lens;
  }
  return chooseModel(start, evidence, freedoms());
}

function assess(
  { sensors, projectors, kept }: EstimateInput,
  estimate: FirstEstimate,
  views: IndexedView[],
  model: ChosenModel,
  beliefs: ColorBelief[],
): CalibrationReport {
  const { projectors: sigmas, colors, ofPair } = model.uncertainty();
  const covariances = colors.map((adjusted, i) =>
    adjusted ? covarianceAfterStripes(adjusted) : inverse(beliefs[i].information).to2DArray(),
  );
  const errors = views.map((view) => heldOutErrors(view, model.withoutFold, covariances[view.sensor]));
  const names = projectors.map(({ name }) => name);
  const reports = names.map((name, i) => {
    const own = errors.filter((view) => view.projector === i);
    const { sensors: placed, projectors: lamps } = model.state;
    const predicted = own.map(({ sensor }) =>
      predictedErrors(sensors[sensor], placed[sensor], lamps[i], ofPair(sensor, i)),
    );
    return own.length > 0 ? summariseProjector(name, lamps[i], sigmas[i], own, predicted) : unsolvedReport(name);
  });
  const overlaps = summariseOverlaps(names, errors);
  const problems = [
    ...estimate.problems,
    ...(model.converged ? [] : [notConverged(names)]),
    ...[...estimate.assumed].map(({ name }) =>
      problem(
        'lens-assumed',
        'warn',
        [name],
        `The scene in front of projector ${name} is flat, so its lens was taken from an earlier calibration.`,
      ),
    ),
    ...reports.flatMap((report, i) =>
      find(kept.projectors, report) ? [] : judgeProjector(report, model.state.projectors[i].lens),
    ),
    ...overlaps.flatMap(judgeOverlap),
    ...judgeViews(
      errors,
      sensors.map(({ name }) => name),
      names,
    ),
  ];
  return { verdict: verdictOf(problems), projectors: reports, overlaps, links: estimate.links, problems };
}

function toRig(
  { sensors, projectors, kept }: EstimateInput,
  { state, uncertainty }: ChosenModel,
  order: CapturedDevices,
): Rig {
  const sigmas = uncertainty().projectors;
  return {
    sensors: order.sensors.map(
      (sensor) => find(kept.sensors, sensor) ?? toRigSensor(sensor, state.sensors[sensors.indexOf(sensor)]),
    ),
    projectors: order.projectors.map((projector) => {
      const index = projectors.indexOf(projector);
      const { lens, projectorFromWorld } = state.projectors[index];
      return (
        find(kept.projectors, projector) ?? {
          name: projector.name,
          unit: projector.unit,
          lens,
          worldFromProjector: invert(projectorFromWorld),
          focalSigmaPercent: lensUncertainty(lens, sigmas[index]).focalPercent,
          response: projector.response,
        }
      );
    }),
  };
}

function toRigSensor(
  { name, unit, model: factory }: CapturedSensor,
  { worldFromSensor, offset, scale, spread, color: correction }: SensorState,
): RigSensor {
  const model = correctedModel(factory, correction);
  // Both lenses widen alike, which keeps colour registered to depth. An unchanged one keeps its cached rays.
  const widen = (lens: Lens): Lens => (spread === 1 ? lens : widenLens(lens, spread));
  const color = model.color && { ...model.color, lens: widen(model.color.lens) };
  return {
    name,
    unit,
    model: { depthLens: widen(model.depthLens), color },
    depthBias: { offset, scale },
    worldFromSensor,
  };
}
