import { buildRoom } from '../../../server/reconstruction/build-room.js';
import { viewsOf } from '../../../server/reconstruction/fusion/depth-view.js';
import { DistanceField, VOXEL_M } from '../../../server/reconstruction/fusion/fusion.js';
import { extractSurface } from '../../../server/reconstruction/fusion/surface-nets.js';
import { gatherSurfels, stridesFor } from '../../../server/reconstruction/fusion/surfels.js';
import { placeInWorld } from '../../../server/reconstruction/world-frame.js';
import type { TriangleMesh } from '../../../shared/geometry/mesh.js';
import { median, quantile, sum } from '../../../shared/math/statistics.js';
import { cpuTime } from '../../../tests/harness/cpu-time.js';
import { gapsToFrames, KITCHEN_LENS, loadKitchen } from '../../../tests/harness/kitchen.js';
import { compared, type Figure, runPeer, timingOf } from '../../../tests/harness/measure.js';
import { hasRecordedData } from '../../../tests/harness/recorded-data.js';

const REPEATS = 5;

/** Fifty recorded frames to a mesh, against Open3D's scalable TSDF with the same voxels and the same readings. */
export async function run(): Promise<Figure[]> {
  if (!hasRecordedData) return [{ name: 'fusion', value: 'not run', note: 'needs the recorded data' }];
  const kitchen = await loadKitchen();
  const views = viewsOf(kitchen.rig, kitchen.scans);
  const fuse = (strides: number[]): TriangleMesh => {
    const field = new DistanceField();
    field.integrate(gatherSurfels(views, VOXEL_M, strides));
    return extractSurface(field);
  };
  const closeness = (name: string, mesh: TriangleMesh, rig = kitchen.rig): Figure => {
    const gaps = gapsToFrames(mesh, { ...kitchen, rig });
    const note = `95th percentile ${quantile(gaps, 0.95).toFixed(1)} mm, ${mesh.indices.length / 3} triangles`;
    return { name: `${name}: readings to mesh`, value: median(gaps), unit: 'mm', note };
  };
  const upright = placeInWorld(kitchen.rig, kitchen.scans, null);
  const figures = [closeness('flattened light mesh', (await buildRoom(upright, kitchen.scans)).mesh, upright)];
  for (const [name, strides] of [
    ['the readings that Roomlight picks', stridesFor(views, VOXEL_M)],
    ['every reading', views.map(() => 1)],
  ] as const) {
    const ours = await cpuTime(() => fuse(strides), REPEATS);
    const job = { lens: KITCHEN_LENS, frames: kitchen.frames, strides, voxelM: VOXEL_M, repeats: REPEATS };
    const peer = runPeer<{ timesMs: number[]; positions: number[]; indices: number[] }>('open3d_fusion.py', job);
    const share = `${((100 * sum(strides.map((stride) => stride ** -2))) / strides.length).toFixed(0)}% of the pixels`;
    figures.push(
      compared(`${name}: time`, ours, 'Open3D', peer && timingOf(peer.timesMs), share),
      closeness(name, fuse(strides)),
    );
    if (!peer) continue;
    const mesh = { positions: new Float32Array(peer.positions), indices: new Uint32Array(peer.indices) };
    figures.push(closeness(`${name}, Open3D`, mesh));
  }
  return figures;
}
