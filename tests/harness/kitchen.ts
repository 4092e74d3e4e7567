import { readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Scan } from '../../shared/devices/scan.js';
import type { Lens } from '../../shared/geometry/lens.js';
import type { TriangleMesh } from '../../shared/geometry/mesh.js';
import { transform } from '../../shared/math/rigid.js';
import { fromRows } from '../../shared/math/rotation.js';
import { pointAt } from '../../shared/math/vec3.js';
import { NO_DEPTH_BIAS, type Rig } from '../../shared/rig/rig.js';
import { recorded } from './recorded-data.js';

export const KITCHEN_LENS: Lens = { width: 640, height: 480, fx: 585, fy: 585, cx: 320, cy: 240, k1: 0, k2: 0 };
const NO_READING = 0xffff;

export interface Kitchen {
  /** One sensor for each frame, in the recording's own world. */
  rig: Rig;
  scans: Map<string, Scan>;
  /** Poses are 4x4, by rows. */
  frames: { path: string; worldFromSensor: number[] }[];
}

export async function loadKitchen(): Promise<Kitchen> {
  const kitchen: Kitchen = { rig: { sensors: [], projectors: [] }, scans: new Map(), frames: [] };
  for (const name of readdirSync(recorded('kitchen-depth'))
    .filter((file) => file.endsWith('.depth.png'))
    .sort()) {
    const path = recorded(`kitchen-depth/${name}`);
    const pose = readFileSync(path.replace('.depth.png', '.pose.txt'), 'utf8').trim().split(/\s+/).map(Number);
    const bytes = await sharp(path).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
    const depth = new Float32Array(new Uint16Array(new Uint8Array(bytes).buffer)).map((mm) =>
      mm === NO_READING ? 0 : mm / 1000,
    );
    // Single frames have no measured noise, so it comes from Nguyen, Izadi and Lovell 2012.
    const noise = depth.map((z) => 0.0012 + 0.0019 * (z - 0.4) ** 2);
    const [x, y, z] = [0, 4, 8].map((at) => pointAt(pose.slice(at), 0));
    kitchen.scans.set(name, { depth, noise, color: null, gravity: null });
    kitchen.frames.push({ path, worldFromSensor: pose });
    kitchen.rig.sensors.push({
      name,
      unit: name,
      model: { depthLens: KITCHEN_LENS, color: null },
      depthBias: NO_DEPTH_BIAS,
      worldFromSensor: { rotation: fromRows(x, y, z), translation: [pose[3], pose[7], pose[11]] },
    });
  }
  return kitchen;
}

/** The distance in millimetres from a spread of the frames' readings to a mesh. */
export function gapsToFrames({ positions, indices }: TriangleMesh, { rig, scans }: Kitchen): number[] {
  const PIXEL_STEP = 397;
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices.slice(), 1));
  const tree = new MeshBVH(geometry);
  const { width, fx, fy, cx, cy } = KITCHEN_LENS;
  const gaps: number[] = [];
  for (const { name, worldFromSensor } of rig.sensors) {
    const depth = scans.get(name)?.depth ?? [];
    for (let i = 0; i < depth.length; i += PIXEL_STEP) {
      const z = depth[i];
      if (z === 0) continue;
      const point = transform(worldFromSensor, [
        (z * ((i % width) - cx)) / fx,
        (z * (Math.floor(i / width) - cy)) / fy,
        z,
      ]);
      gaps.push(1000 * (tree.closestPointToPoint(new Vector3(...point))?.distance ?? Number.POSITIVE_INFINITY));
    }
  }
  return gaps;
}
