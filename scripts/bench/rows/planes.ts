import { viewsOf } from '../../../server/scene/depth-view.js';
import { VOXEL_M } from '../../../server/scene/fusion.js';
import { findPlanes } from '../../../server/scene/planes.js';
import { MIN_SURFACE_M2 } from '../../../server/scene/surfaces.js';
import { gatherSurfels } from '../../../server/scene/surfels.js';
import { install } from '../../../simulator/installation.js';
import { trueRig } from '../support/against-truth.js';
import { cpuMs } from '../support/cpu-time.js';
import { type Figure, runPeer } from '../support/measure.js';
import { scanAll } from '../support/true-surfaces.js';

const BAND_M = 0.02;
const LARGE_M2 = 0.25;

/** All planes of the simulated six-unit room. Open3D's segment_plane is repeated only as often as there are large ones. */
export async function run(): Promise<Figure[]> {
  const installation = install({ units: 6 });
  const cloud = gatherSurfels(viewsOf(trueRig(installation), await scanAll(installation)), VOXEL_M);
  const planes = findPlanes(cloud, MIN_SURFACE_M2);
  const ours = await cpuMs(() => findPlanes(cloud, MIN_SURFACE_M2), 5);
  const large = planes.filter(({ areaM2 }) => areaM2 > LARGE_M2).length;
  const peer = runPeer<{ cpuMs: number }>('open3d_planes.py', {
    points: [...cloud.points],
    planes: large,
    bandM: BAND_M,
  });
  return [
    {
      name: 'planes: time',
      value: ours,
      unit: 'ms',
      note: `${planes.length} planes in ${cloud.weights.length} points`,
    },
    peer
      ? {
          name: 'planes: speed over Open3D',
          value: peer.cpuMs / ours,
          unit: 'x',
          note: `Open3D ${peer.cpuMs.toFixed(0)} ms for ${large} planes; goal 5x`,
        }
      : { name: 'Open3D', value: 'not run', note: 'needs python3-open3d' },
  ];
}
