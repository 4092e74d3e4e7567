import type { Scan } from '../../shared/devices/scan.js';
import { type Lens, projectInto } from '../../shared/geometry/lens.js';
import { invert, type Rigid, transformInto } from '../../shared/math/rigid.js';
import type { Vec2, Vec3 } from '../../shared/math/vec3.js';
import { correctDepth, type Rig } from '../../shared/rig/rig.js';

export type ScansBySensor = ReadonlyMap<string, Scan>;

/** What a sensor found along its line of sight to a point. `blank` is no reading, and `unseen` is outside its image. */
export type Sighting = 'unseen' | 'blank' | 'hidden' | 'at' | 'through';

const MARGIN_M = 0.05;
const MARGIN_PER_M = 0.015;

/** One sensor's scan in the world, with the sensor's bias taken out. */
export class DepthView {
  private readonly sensorFromWorld: Rigid;
  private readonly local: Vec3 = [0, 0, 0];
  private readonly pixel: Vec2 = [0, 0];

  constructor(
    readonly lens: Lens,
    readonly worldFromSensor: Rigid,
    readonly scan: Scan,
  ) {
    this.sensorFromWorld = invert(worldFromSensor);
  }

  look(x: number, y: number, z: number): Sighting {
    const { local, pixel, lens } = this;
    const { depth } = this.scan;
    transformInto(this.sensorFromWorld, x, y, z, local);
    if (!projectInto(lens, local[0], local[1], local[2], pixel)) return 'unseen';
    if (!(pixel[0] >= 2 && pixel[1] >= 2 && pixel[0] < lens.width - 3 && pixel[1] < lens.height - 3)) return 'unseen';
    const at = Math.round(pixel[1]) * lens.width + Math.round(pixel[0]);
    const margin = MARGIN_M + MARGIN_PER_M * local[2];
    if (!(depth[at] > 0)) return 'blank';
    if (depth[at] < local[2] - margin) return 'hidden';
    if (depth[at] < local[2] + margin) return 'at';
    // Beside an edge, a pixel that sees past the point proves nothing.
    const rows = 2 * lens.width;
    const nearest = Math.min(depth[at - rows - 2], depth[at - rows + 2], depth[at + rows - 2], depth[at + rows + 2]);
    return nearest > local[2] + margin ? 'through' : 'at';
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
