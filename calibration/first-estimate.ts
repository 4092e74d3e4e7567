import type { Lens } from '../shared/geometry/lens.js';
import { IDENTITY, invert, type Rigid } from '../shared/math/rigid.js';
import { maxBy } from '../shared/math/statistics.js';
import type { FitFailure, ProjectorFit, View } from '../shared/rig/observations.js';
import type { LinkReport, Problem } from '../shared/rig/report.js';
import type { Rig } from '../shared/rig/rig.js';
import type { OverlapEvidence } from './adjustment/adjust.js';
import type { CapturedDevices, CapturedProjector, CapturedSensor } from './capture.js';
import { concatenate, countOf, moved, thin } from './correspondences.js';
import { fitProjector, placeProjector } from './projector/fit-projector.js';
import { flatScene } from './quality/judge.js';
import { problem } from './quality/problems.js';
import { matchLandmarks } from './registration/landmarks.js';
import { MIN_SHARED_LANDMARKS } from './registration/register-pair.js';
import { chainPoses, type PoseEdge, type PoseTree } from './registration/spanning-tree.js';
import type { UnitStages } from './stages.js';

export interface EstimateInput extends CapturedDevices {
  views: View[];
  stages: UnitStages;
  knownLenses: ReadonlyMap<string, Lens>;
  /** Devices that stay where they are, and so define the frame. */
  kept: Rig;
}

export type Device = CapturedSensor | CapturedProjector;

/** A rig that is close enough for the joint adjustment, unless `problems` holds a failure. */
export interface FirstEstimate {
  worldFrom: Map<Device, Rigid>;
  lenses: Map<CapturedProjector, Lens>;
  /** Projectors whose lens came from an earlier calibration, because this scene is flat. */
  assumed: Set<CapturedProjector>;
  overlaps: Omit<OverlapEvidence, 'worth'>[];
  links: LinkReport[];
  problems: Problem[];
}

const WORLD = Symbol('world');
type Node = Device | typeof WORLD;
/** Ranks a sensor's view of a projector below any direct link between sensors. */
const VIEW_WEIGHT = 1e-6;
/** Shared landmarks; a whole picture has about 900. */
const WEAK_LINK_INLIERS = 35;

/** Solves each projector, links each pair of sensors, and chains them all along a maximum spanning tree. */
export async function estimateRig(input: EstimateInput): Promise<FirstEstimate> {
  const graph = new DeviceGraph(input);
  const overlaps = findOverlaps(input);
  const [, pairEdges] = await Promise.all([graph.fitOwnProjectors(), graph.linkSensors(overlaps)]);
  graph.solveRemainingProjectors();
  graph.bridgeThroughProjectors();

  const tree = graph.largestTree();
  const links = pairEdges.map((edge): LinkReport => {
    return {
      sensors: [edge.first.name, edge.second.name],
      inliers: edge.weight,
      inSpanningTree: tree.edges.includes(edge),
    };
  });
  const problems = [...graph.failures].map(([projector, failure]) => fitProblem(projector, failure, input.views));
  if (problems.length === 0) problems.push(...linkProblems(input, tree, links));
  const linked = overlaps.filter(({ first, second }) =>
    pairEdges.some((edge) => edge.first === input.sensors[first] && edge.second === input.sensors[second]),
  );
  const worldFrom = new Map([...tree.poses].filter((entry): entry is [Device, Rigid] => entry[0] !== WORLD));
  return { worldFrom, lenses: graph.lenses, assumed: graph.assumed, overlaps: linked, links, problems };
}

function findOverlaps({ sensors, projectors, views }: EstimateInput): FirstEstimate['overlaps'] {
  const viewsOf = sensors.map(({ name }) => views.filter((view) => view.sensor === name));
  return sensors
    .flatMap((_, second) =>
      sensors
        .slice(0, second)
        .map((__, first) => ({ first, second, matches: matchLandmarks(viewsOf[first], viewsOf[second], projectors) })),
    )
    .filter(({ matches }) => matches.first.length >= MIN_SHARED_LANDMARKS);
}

class DeviceGraph {
  readonly lenses = new Map<CapturedProjector, Lens>();
  readonly assumed = new Set<CapturedProjector>();
  readonly failures = new Map<CapturedProjector, FitFailure>();
  private readonly edges: PoseEdge<Node>[] = [];

  constructor(private readonly input: EstimateInput) {
    const pin = (device: Device, firstFromSecond: Rigid): void => {
      this.edges.push({ first: WORLD, second: device, firstFromSecond, weight: Number.MAX_VALUE });
    };
    for (const sensor of input.sensors) {
      const kept = input.kept.sensors.find(({ name }) => name === sensor.name);
      if (kept) pin(sensor, kept.worldFromSensor);
    }
    for (const projector of input.projectors) {
      const kept = input.kept.projectors.find(({ name }) => name === projector.name);
      if (!kept) continue;
      pin(projector, kept.worldFromProjector);
      this.lenses.set(projector, kept.lens);
    }
  }

  /** Each projector, from the sensor that saw most of it. */
  async fitOwnProjectors(): Promise<void> {
    const open = this.input.projectors.filter((projector) => !this.lenses.has(projector));
    const views = open.map((projector) => this.viewsOf(projector)[0]);
    const fits = await Promise.all(open.map((projector, i) => this.input.stages.fitProjector(views[i], projector)));
    for (const [i, projector] of open.entries()) this.record(projector, views[i], fits[i]);
  }

  async linkSensors(overlaps: FirstEstimate['overlaps']): Promise<PoseEdge<CapturedSensor>[]> {
    const { sensors, stages } = this.input;
    const links = await Promise.all(
      overlaps.map(({ first, second, matches }) => stages.registerPair(sensors[first], sensors[second], matches)),
    );
    const edges = overlaps.flatMap(({ first, second }, i) => {
      const link = links[i];
      return link
        ? [
            {
              first: sensors[first],
              second: sensors[second],
              firstFromSecond: link.firstFromSecond,
              weight: link.inliers,
            },
          ]
        : [];
    });
    this.edges.push(...edges);
    return edges;
  }

  /** What one sensor could not solve may yield to all sensors together, or to a lens that is already known. */
  solveRemainingProjectors(): void {
    for (const [projector, failure] of [...this.failures]) {
      const views = this.viewsOf(projector);
      const { poses } = chainPoses<Node>(this.sensorOf(views[0]), this.edges);
      const parts = views.flatMap((view) => {
        const pose = poses.get(this.sensorOf(view));
        return pose ? [moved(thin(view, 8000), pose)] : [];
      });
      const together = concatenate(parts);
      let fit: ProjectorFit =
        parts.length > 1 && failure !== 'mirrored' ? fitProjector(together, projector) : { failure };
      const known = this.input.knownLenses.get(projector.name);
      if ('failure' in fit && known) {
        const placed = placeProjector(together, known);
        // Little relief can make a linear fit look mirrored; the known lens settles that.
        if (!('failure' in placed) || fit.failure === 'flat-scene') fit = placed;
        if (!('failure' in fit)) this.assumed.add(projector);
      }
      this.record(projector, views[0], fit);
    }
  }

  /** Sensors that see different parts of one picture are linked through its projector. */
  bridgeThroughProjectors(): void {
    for (const [projector, lens] of this.lenses) {
      for (const view of this.viewsOf(projector)) {
        if (chainPoses<Node>(projector, this.edges).poses.has(this.sensorOf(view))) continue;
        const fit = placeProjector(view, lens);
        if (!('failure' in fit)) this.addViewEdge(projector, view, fit.projectorFromPoints);
      }
    }
  }

  largestTree(): PoseTree<Node> {
    const roots: Node[] = this.edges.some(({ first }) => first === WORLD) ? [WORLD] : this.input.sensors;
    const trees = roots.map((root) => chainPoses(root, this.edges));
    return maxBy(trees, ({ poses }) => poses.size) ?? { poses: new Map([[WORLD, IDENTITY]]), edges: [] };
  }

  private record(projector: CapturedProjector, view: View, fit: ProjectorFit): void {
    if ('failure' in fit) {
      this.failures.set(projector, fit.failure);
      return;
    }
    this.failures.delete(projector);
    this.lenses.set(projector, fit.lens);
    this.addViewEdge(projector, view, fit.projectorFromPoints);
  }

  private addViewEdge(projector: CapturedProjector, view: View, projectorFromSensor: Rigid): void {
    this.edges.push({
      first: this.sensorOf(view),
      second: projector,
      firstFromSecond: invert(projectorFromSensor),
      weight: VIEW_WEIGHT * countOf(view),
    });
  }

  /** Largest first, and those of the projector's own unit before others of a like size. */
  private viewsOf(projector: CapturedProjector): View[] {
    const rank = (view: View): number => countOf(view) * (this.sensorOf(view).unit === projector.unit ? 2 : 1);
    return this.input.views.filter((view) => view.projector === projector.name).sort((a, b) => rank(b) - rank(a));
  }

  private sensorOf(view: View): CapturedSensor {
    const sensor = this.input.sensors.find(({ name }) => name === view.sensor);
    if (!sensor) throw new Error(`A view names sensor ${view.sensor}, which is not in the capture.`);
    return sensor;
  }
}

function fitProblem({ name }: CapturedProjector, failure: FitFailure, views: View[]): Problem {
  if (failure === 'flat-scene') return flatScene(name);
  const witness =
    maxBy(
      views.filter((view) => view.projector === name),
      countOf,
    )?.sensor ?? name;
  const message =
    failure === 'mirrored'
      ? `The picture of projector ${name} is a mirror image, as sensor ${witness} sees it.`
      : `No lens and position explain what sensor ${witness} saw of projector ${name}.`;
  return problem(failure, 'fail', [name, witness], message);
}

function linkProblems({ sensors, projectors }: EstimateInput, tree: PoseTree<Node>, links: LinkReport[]): Problem[] {
  const apart = [
    ...new Set([...sensors, ...projectors].filter((device) => !tree.poses.has(device)).map(({ name }) => name)),
  ];
  if (apart.length > 0)
    return [
      problem(
        'no-overlap',
        'fail',
        apart,
        `Nothing ties ${apart.join(' and ')} to the rest of the room: no light is seen by both sides.`,
      ),
    ];
  return links
    .filter(({ inSpanningTree, inliers }) => inSpanningTree && inliers < WEAK_LINK_INLIERS)
    .map(({ sensors: pair }) =>
      problem(
        'weak-overlap',
        'warn',
        pair,
        `Part of the room hangs on a very small overlap between ${pair.join(' and ')}.`,
      ),
    );
}
