import type { Lens } from '../shared/geometry/lens.js';
import { IDENTITY, invert, type Rigid } from '../shared/math/rigid.js';
import { maxBy } from '../shared/math/statistics.js';
import type { FitFailure, ProjectorFit, View } from '../shared/rig/observations.js';
import type { LinkReport } from '../shared/rig/report.js';
import type { Rig } from '../shared/rig/rig.js';
import type { OverlapEvidence } from './adjustment/adjust.js';
import type { CapturedDevices, CapturedProjector, CapturedSensor } from './capture.js';
import { concatenate, countOf, moved, thin } from './correspondences.js';
import { fitProjector, placeProjector } from './projector/fit-projector.js';
import { landmarksOf } from './registration/landmarks.js';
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

export type Overlap = Omit<OverlapEvidence, 'worth'>;

export const WORLD = Symbol('world');
export type Node = Device | typeof WORLD;
/** Ranks a sensor's view of a projector below any direct link between sensors. */
const VIEW_WEIGHT = 1e-6;

/** Sensors and projectors, and the transforms between them that are known so far. */
export class DeviceGraph {
  readonly lenses = new Map<CapturedProjector, Lens>();
  readonly assumed = new Set<CapturedProjector>();
  readonly failures = new Map<CapturedProjector, FitFailure>();
  /** Links between sensors that share no patch of light, only a projector. */
  readonly bridges: LinkReport[] = [];
  private readonly solvedFrom = new Map<CapturedProjector, View>();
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

  async linkSensors(overlaps: Overlap[]): Promise<PoseEdge<CapturedSensor>[]> {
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

  /** What one sensor could not solve may yield to all sensors together, to a lens that is already known, or to another sensor. */
  solveRemainingProjectors(): void {
    for (const [projector, failure] of [...this.failures]) {
      const [best, ...others] = this.viewsOf(projector);
      const { poses } = chainPoses<Node>(this.sensorOf(best), this.edges);
      const parts = [best, ...others].flatMap((view) => {
        const pose = poses.get(this.sensorOf(view));
        return pose ? [moved(thin(view, 8000), pose)] : [];
      });
      const together = concatenate(parts);
      // Little relief can make a linear fit look mirrored; a lens settles that.
      const staysMirrored = (fit: ProjectorFit): boolean =>
        failure === 'mirrored' && ('failure' in fit || 'failure' in placeProjector(best, fit.lens));
      let fit: ProjectorFit = parts.length > 1 ? fitProjector(together, projector) : { failure };
      if (staysMirrored(fit)) fit = { failure };
      const known = this.input.knownLenses.get(projector.name);
      if ('failure' in fit && known) {
        const placed = placeProjector(together, known);
        if (!('failure' in placed) || fit.failure === 'flat-scene') fit = placed;
        if (!('failure' in fit)) this.assumed.add(projector);
      }
      this.record(projector, best, fit);
      for (const view of others) {
        if (!this.failures.has(projector)) break;
        const alone = fitProjector(view, projector);
        if (!('failure' in alone) && !staysMirrored(alone)) this.record(projector, view, alone);
      }
    }
  }

  /** Sensors that see different parts of one picture are linked through its projector. */
  bridgeThroughProjectors(): void {
    for (const [projector, lens] of this.lenses) {
      for (const view of this.viewsOf(projector)) {
        if (chainPoses<Node>(projector, this.edges).poses.has(this.sensorOf(view))) continue;
        const fit = placeProjector(view, lens);
        if ('failure' in fit) continue;
        this.addViewEdge(projector, view, fit.projectorFromPoints);
        this.bridges.push({
          sensors: [(this.solvedFrom.get(projector) ?? this.viewsOf(projector)[0]).sensor, view.sensor],
          inliers: landmarksOf(view, projector).size,
          inSpanningTree: true,
        });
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
    this.solvedFrom.set(projector, view);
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
