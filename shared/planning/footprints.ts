import type { Lens } from '../geometry/lens.js';
import { distance, dot, scale, subtract, type Vec3 } from '../math/vec3.js';
import { MIN_INCIDENCE_COSINE } from '../room/coverage.js';
import { isInField, rangesOf, SENSOR_MAKES, type SensorMake } from '../room/sensor-makes.js';
import { crossesBox, NO_LIGHT, NO_LIGHT_MARGIN_M } from '../room/tags.js';
import { canDazzle } from './criteria.js';
import { type Hardware, lensOfProjector } from './hardware.js';
import type { Mounts } from './mounts.js';
import { SENSOR_DROP_M, type UnitPose } from './planned-rig.js';
import type { Survey } from './survey.js';

export const [LIT, SENSED] = [1, 2];

/** What one unit reaches. Each entry is four times the index of a probe, or of an eye after the probes, plus its flags. */
export type Footprint = Int32Array;

/** Nobody hangs a unit exactly, so the search counts on a little less than each device's field and range. */
const SURE_SHARE = 0.98;
/** Light further than this beyond the sensor's range makes nothing playable, and is not followed. */
const BEYOND_RANGE_M = 1;
const SHORT_OF_TARGET_M = 0.06;
/** Per target: its position, its normal, and the square of the range within which it is sensed. */
const FIELDS = 7;

/**
 * Works out footprints a thousand times as fast as `Coverage` would. Units within one cell of a coarse grid share their
 * lines of sight, so only the fields of view are tested for each pose.
 */
export class Footprints {
  private readonly targets: Float32Array;
  private readonly lens: Lens;
  private readonly make: SensorMake;
  private readonly reachM: number;
  private readonly inSight = new Map<string, Footprint>();
  private readonly scratch: Footprint;

  constructor(
    private readonly survey: Survey,
    private readonly mounts: Mounts,
    { sensor, projector }: Hardware,
    private readonly cellM: number,
  ) {
    this.lens = lensOfProjector(projector);
    this.make = SENSOR_MAKES[sensor];
    const ranges = rangesOf(this.make);
    const squared = (range: number): number => (SURE_SHARE * range) ** 2;
    this.reachM = ranges.foot + BEYOND_RANGE_M;
    this.targets = Float32Array.from([
      ...survey.probes.flatMap(({ point, surface }) => [
        ...point,
        ...surface.normal,
        squared(surface.label === 'floor' ? ranges.foot : ranges.touch),
      ]),
      ...survey.eyes.flatMap(({ point }) => [...point, 0, 0, 0, squared(ranges.head)]),
    ]);
    this.scratch = new Int32Array(this.targets.length / FIELDS);
  }

  /** Valid until the next call. For an eye, being lit is being dazzled. */
  of({ position, yaw, pitch, sensorPitch }: UnitPose): Footprint {
    const { targets, lens, make, scratch } = this;
    const [lensX, lensY, lensZ] = position;
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const [beamSin, beamCos, viewSin, viewCos] = [
      Math.sin(pitch),
      Math.cos(pitch),
      Math.sin(sensorPitch),
      Math.cos(sensorPitch),
    ];
    const [beamAcross, beamDown] = [(SURE_SHARE * lens.width) / 2 / lens.fx, (SURE_SHARE * lens.height) / 2 / lens.fy];
    const drop = ((lens.height - 1) / 2 - lens.cy) / lens.fy;
    const { depthLens } = make;
    const [viewAcross, viewDown] = [
      (SURE_SHARE * depthLens.width) / 2 / depthLens.fx,
      (SURE_SHARE * depthLens.height) / 2 / depthLens.fy,
    ];
    const nearest2 = make.range.nearest ** 2;
    const sighted = this.sightedFrom(position);
    let count = 0;
    for (let k = 0; k < sighted.length; k++) {
      const at = FIELDS * (sighted[k] >> 2);
      const x = targets[at] - lensX;
      const z = targets[at + 2] - lensZ;
      const right = cos * x - sin * z;
      const ahead = -sin * x - cos * z;
      const below = lensY - targets[at + 1];
      const beamDepth = beamCos * ahead + beamSin * below;
      let flags = 0;
      if (
        Math.abs(right) < beamAcross * beamDepth &&
        Math.abs(beamCos * below - beamSin * ahead - drop * beamDepth) < beamDown * beamDepth
      )
        flags = LIT;
      const under = below - SENSOR_DROP_M;
      const depth = viewCos * ahead + viewSin * under;
      if (Math.abs(right) < viewAcross * depth) {
        const range2 = x * x + z * z + under * under;
        const down = (viewCos * under - viewSin * ahead) / (viewDown * depth);
        if (range2 < targets[at + 6] && range2 > nearest2 && isInField(make, right / (viewAcross * depth), down))
          flags |= SENSED;
      }
      if (flags & sighted[k]) scratch[count++] = sighted[k] & (flags | ~3);
    }
    return scratch.subarray(0, count);
  }

  /** All that a unit near a position could reach, however it were aimed. */
  private sightedFrom(position: Vec3): Footprint {
    const [column, row] = [Math.round(position[0] / this.cellM), Math.round(position[2] / this.cellM)];
    const key = `${column},${row}`;
    const known = this.inSight.get(key);
    if (known) return known;
    const { survey } = this;
    const from = this.mounts.at(column * this.cellM, row * this.cellM) ?? position;
    const masks = survey.room.tags.filter(({ name }) => name === NO_LIGHT);
    const entries: number[] = [];
    const look = (index: number, point: Vec3, normal: Vec3 | null): void => {
      const length = distance(point, from);
      if (length > this.reachM + this.cellM) return;
      const direction = scale(subtract(point, from), 1 / length);
      if (
        (normal && -dot(direction, normal) < MIN_INCIDENCE_COSINE) ||
        survey.cast(from, direction, length - SHORT_OF_TARGET_M)
      )
        return;
      const isDark =
        masks.some((mask) => crossesBox(mask, from, point, NO_LIGHT_MARGIN_M)) || !(normal || canDazzle(from, point));
      entries.push(4 * index + (isDark ? SENSED : LIT | SENSED));
    };
    for (const [i, { point, surface }] of survey.probes.entries()) look(i, point, surface.normal);
    for (const [i, { point }] of survey.eyes.entries()) look(survey.probes.length + i, point, null);
    const sighted = Int32Array.from(entries);
    this.inSight.set(key, sighted);
    return sighted;
  }
}
