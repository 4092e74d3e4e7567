import type { Scan } from '../../../shared/devices/scan.js';
import { type Lens, projectInto } from '../../../shared/geometry/lens.js';
import type { Rigid } from '../../../shared/math/rigid.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { correctDepth, type Rig } from '../../../shared/rig/rig.js';

export type ScansBySensor = ReadonlyMap<string, Scan>;

/** What a sensor found along its line of sight to a point. `blank` is no reading, and `unseen` is outside its image. */
export type Visibility = 'unseen' | 'blank' | 'hidden' | 'at' | 'through';

const MARGIN_M = 0.05;
const MARGIN_PER_M = 0.015;

/** One sensor's scan in the world, with the sensor's bias taken out. */
export class DepthView {
  private readonly pixel: Vec2 = [0, 0];

  constructor(
    readonly lens: Lens,
    readonly worldFromSensor: Rigid,
    readonly scan: Scan,
  ) {}

  /** At one point of a flat xyz array. */
  look(points: ArrayLike<number>, index = 0): Visibility {
    const { lens } = this;
    const { depth } = this.scan;
    const { rotation: r, translation: t } = this.worldFromSensor;
    // Written out, because this runs for every surfel.
    const dx = points[3 * index] - t[0];
    const dy = points[3 * index + 1] - t[1];
    const dz = points[3 * index + 2] - t[2];
    const z = r[2] * dx + r[5] * dy + r[8] * dz;
    if (!projectInto(lens, r[0] * dx + r[3] * dy + r[6] * dz, r[1] * dx + r[4] * dy + r[7] * dz, z, this.pixel))
      return 'unseen';
    const u = this.pixel[0];
    const v = this.pixel[1];
    if (!(u >= 2 && v >= 2 && u < lens.width - 3 && v < lens.height - 3)) return 'unseen';
    const at = ((v + 0.5) | 0) * lens.width + ((u + 0.5) | 0);
    const margin = MARGIN_M + MARGIN_PER_M * z;
    if (!(depth[at] > 0)) return 'blank';
    if (depth[at] < z - margin) return 'hidden';
    if (depth[at] < z + margin) return 'at';
    // Beside an edge, a pixel that sees past the point proves nothing.
    const rows = 2 * lens.width;
    const nearest = Math.min(depth[at - rows - 2], depth[at - rows + 2], depth[at + rows - 2], depth[at + rows + 2]);
    return nearest > z + margin ? 'through' : 'at';
  }
}

export function viewsOf({ sensors }: Rig, scans: ScansBySensor): DepthView[] {
  return sensors.flatMap(({ name, model, depthBias, worldFromSensor }) => {
    const scan = scans.get(name);
    return scan
      ? [new DepthView(model.depthLens, worldFromSensor, { ...scan, depth: correctDepth(depthBias, scan.depth) })]
      : [];
  });
}
