import { buildRoom } from '../../../server/reconstruction/build-room.js';
import { viewsOf } from '../../../server/reconstruction/fusion/depth-view.js';
import { DistanceField, VOXEL_M } from '../../../server/reconstruction/fusion/fusion.js';
import { extractSurface } from '../../../server/reconstruction/fusion/surface-nets.js';
import { gatherSurfels } from '../../../server/reconstruction/fusion/surfels.js';
import { placeInWorld } from '../../../server/reconstruction/world-frame.js';
import type { TriangleMesh } from '../../../shared/geometry/mesh.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { cpuTime } from '../../../tests/harness/cpu-time.js';
import { gapsToFrames, KITCHEN_LENS, loadKitchen } from '../../../tests/harness/kitchen.js';
import { compared, type Figure, runPeer, timingOf } from '../../../tests/harness/measure.js';
import { hasRecordedData } from '../../../tests/harness/recorded-data.js';

const REPEATS = 11;

/** Fifty recorded frames to a mesh, against Open3D's scalable TSDF with the same voxels. */
export async function run(): Promise<Figure[]> {
  if (!hasRecordedData) return [{ name: 'fusion', value: 'not run', note: 'needs the recorded data' }];
  const kitchen = await loadKitchen();
  const views = viewsOf(kitchen.rig, kitchen.scans);
  const fuse = (): TriangleMesh => {
    const field = new DistanceField();
    field.integrate(gatherSurfels(views, VOXEL_M));
    return extractSurface(field);
  };
  const closeness = (name: string, mesh: TriangleMesh, rig = kitchen.rig): Figure => {
    const gaps = gapsToFrames(mesh, { ...kitchen, rig });
    const note = `95th percentile ${quantile(gaps, 0.95).toFixed(1)} mm, ${mesh.indices.length / 3} triangles`;
    return { name: `${name}: readings to mesh`, value: median(gaps), unit: 'mm', note };
  };
  const ours = await cpuTime(fuse, REPEATS);
  const upright = placeInWorld(kitchen.rig, kitchen.scans, null);
  const figures: Figure[] = [
    closeness('fusion', fuse()),
    closeness('flattened light mesh', (await buildRoom(upright, kitchen.scans)).mesh, upright),
  ];
  const job = { lens: KITCHEN_LENS, frames: kitchen.frames, voxelM: VOXEL_M, repeats: REPEATS };
  const peer = runPeer<{ timesMs: number[]; positions: number[]; indices: number[] }>('open3d_fusion.py', job);
  const speed = compared('fusion: time', ours, 'Open3D', peer && timingOf(peer.timesMs), 'goal 1.5x');
  if (!peer) return [speed, ...figures];
  const mesh = { positions: new Float32Array(peer.positions), indices: new Uint32Array(peer.indices) };
  return [speed, ...figures, closeness('Open3D', mesh)];
}
