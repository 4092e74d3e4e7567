import { sum } from '../math/statistics.js';
import { MAX_REACH_HEIGHT_M } from '../room/reach.js';
import type { SurfaceLabel } from '../room/room.js';
import { chainOf, LINK_M2, RELIEF_SHARE, shadingArea, solidAngleOf } from './criteria.js';
import { type Footprint, LIT, SENSED } from './footprints.js';
import type { UnitPose } from './planned-rig.js';
import { MAX_UNITS, type PlayedLabel } from './request.js';
import type { Survey } from './survey.js';

// Merit is counted in square metres of playable floor, and these say what everything else is worth in those.
/** Most play is on the floor, and a room has far more wall. */
const WORTH_OF_LABEL: Record<PlayedLabel, number> = { floor: 1, wall: 0.32, table: 1, seat: 1 };
const WORTH_UNASKED = 0.03;
const WORTH_OUT_OF_REACH = 0.3;
/** Light or sensing alone is worth a little, which leads the search towards having both. */
const HALF_COVERED = 0.08;
const WORTH_OF_HEADS = 0.25;
/** For each beam that can dazzle a player there. */
const COST_OF_GLARE = 0.25;
/** For each square metre of floor from which a player would shade a point that only one projector lights. */
const COST_OF_SHADE = 0.1;
const COST_OF_NO_RELIEF = 4;
const COST_OF_NO_LINK = 8;
/** The search asks for more than calibration needs, since its own figures are rough. */
const MARGIN = 1.6;

export interface Hung {
  pose: UnitPose;
  footprint: Footprint;
}

/** The units that hang so far, and what one more would add to them. */
export class Tally {
  readonly units: (Hung | null)[] = [];
  /** For each probe and eye, a bit for each unit that lights it, and that senses it. */
  private readonly lights: Int32Array;
  private readonly sensors: Int32Array;
  /** The sum of `shadingArea` over the units that light each probe. */
  private readonly shading: Float32Array;
  private readonly worth: Float32Array;
  private readonly surfaceOfProbe: Int32Array;
  private readonly viewOfSurface: Float32Array;
  private readonly overlaps = new Float32Array(MAX_UNITS ** 2);

  constructor(
    private readonly survey: Survey,
    private readonly on: SurfaceLabel[],
  ) {
    const { probes, eyes, room, space } = survey;
    this.lights = new Int32Array(probes.length + eyes.length);
    this.sensors = this.lights.slice();
    this.shading = new Float32Array(probes.length);
    const worthOf = (label: SurfaceLabel): number => WORTH_OF_LABEL[label as PlayedLabel];
    const most = Math.max(...on.map(worthOf));
    this.worth = Float32Array.from([
      ...probes.map(({ point, surface: { label }, areaM2 }) => {
        const isHigh = point[1] - space.floorY > MAX_REACH_HEIGHT_M;
        return (
          areaM2 * (on.includes(label) ? worthOf(label) / most : WORTH_UNASKED) * (isHigh ? WORTH_OUT_OF_REACH : 1)
        );
      }),
      ...eyes.map(({ areaM2 }) => areaM2),
    ]);
    const indices = new Map(room.surfaces.map((surface, i) => [surface, i]));
    this.surfaceOfProbe = Int32Array.from(probes, ({ surface }) => indices.get(surface) ?? 0);
    this.viewOfSurface = new Float32Array(room.surfaces.length);
  }

  /** Of the surfaces that matter, each by its worth. */
  get playableShare(): number {
    const asked = [...this.survey.probes.keys()].filter((i) => this.on.includes(this.survey.probes[i].surface.label));
    return (
      sum(asked.map((i) => (this.lights[i] && this.sensors[i] ? this.worth[i] : 0))) /
      sum(asked.map((i) => this.worth[i]))
    );
  }

  put(unit: number, hung: Hung): void {
    // For its overlaps, which that keeps.
    this.gain(unit, hung);
    this.units[unit] = hung;
    this.toggle(unit, hung, 1);
  }

  take(unit: number): Hung {
    const hung = this.units[unit] as Hung;
    this.units[unit] = null;
    this.toggle(unit, hung, -1);
    return hung;
  }

  /** The merit that a unit would add in a place that is empty or new, less what the whole lacks in links. */
  gain(unit: number, { pose: { position }, footprint }: Hung): number {
    const { lights, sensors, worth, shading, overlaps, viewOfSurface } = this;
    const { probes, space } = this.survey;
    const row = unit * MAX_UNITS;
    overlaps.fill(0, row, row + MAX_UNITS);
    viewOfSurface.fill(0);
    let [own, view, mostOfOne] = [0, 0, 0];
    for (let k = 0; k < footprint.length; k++) {
      const i = footprint[k] >> 2;
      const isLit = (footprint[k] & LIT) > 0;
      const isSensed = (footprint[k] & SENSED) > 0;
      const light = lights[i];
      if (i >= probes.length) {
        own += worth[i] * ((isSensed && !sensors[i] ? WORTH_OF_HEADS : 0) - (isLit ? COST_OF_GLARE : 0));
        continue;
      }
      const { point, areaM2, surface } = probes[i];
      const shade = light & (light - 1) ? 0 : shading[i];
      const newShade = !isLit ? shade : light ? 0 : shadingArea(position, point, space.floorY);
      own +=
        worth[i] *
        (meritOf(isLit || light !== 0, isSensed || sensors[i] !== 0, newShade) -
          meritOf(light !== 0, sensors[i] !== 0, shade));
      if (!isSensed) continue;
      for (let others = isLit ? sensors[i] : sensors[i] & light; others; others &= others - 1)
        overlaps[row + 31 - Math.clz32(others & -others)] += areaM2;
      if (!isLit) continue;
      const seen = solidAngleOf(point, surface.normal, areaM2, position);
      view += seen;
      viewOfSurface[this.surfaceOfProbe[i]] += seen;
      mostOfOne = Math.max(mostOfOne, viewOfSurface[this.surfaceOfProbe[i]]);
    }
    const count = Math.max(unit + 1, this.units.length);
    for (let other = 0; other < count; other++) overlaps[other * MAX_UNITS + unit] = overlaps[row + other];
    const chain = chainOf(count, (a, b) => overlaps[a * MAX_UNITS + b]);
    const relief = view > 0 ? 1 - mostOfOne / view : 0;
    return (
      own -
      COST_OF_NO_RELIEF * shortfall(relief, RELIEF_SHARE) -
      COST_OF_NO_LINK * sum(chain.map(({ areaM2 }) => shortfall(areaM2, LINK_M2)))
    );
  }

  private toggle(unit: number, { pose, footprint }: Hung, sign: number): void {
    const { probes, space } = this.survey;
    for (const entry of footprint) {
      const i = entry >> 2;
      if (entry & SENSED) this.sensors[i] ^= 1 << unit;
      if (!(entry & LIT)) continue;
      this.lights[i] ^= 1 << unit;
      if (i < probes.length) this.shading[i] += sign * shadingArea(pose.position, probes[i].point, space.floorY);
    }
  }
}

const shortfall = (value: number, needed: number): number => Math.max(0, 1 - value / (MARGIN * needed));

const meritOf = (isLit: boolean, isSensed: boolean, shade: number): number =>
  isLit && isSensed ? 1 - COST_OF_SHADE * shade : isLit || isSensed ? HALF_COVERED : 0;
