import { viewsOf } from '../../../server/reconstruction/fusion/depth-view.js';
import { VOXEL_M } from '../../../server/reconstruction/fusion/fusion.js';
import { gatherSurfels } from '../../../server/reconstruction/fusion/surfels.js';
import { findPlanes } from '../../../server/reconstruction/planes/planes.js';
import { MIN_SURFACE_M2 } from '../../../server/reconstruction/planes/surfaces.js';
import { heightAbove, type Plane } from '../../../shared/geometry/plane.js';
import { centroid, dot } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import { cpuTime } from '../../../tests/harness/cpu-time.js';
import { compared, type Figure, runPeer, timingOf } from '../../../tests/harness/measure.js';
import { scanAll, seenSurfaces } from '../../../tests/harness/true-surfaces.js';

const BAND_M = 0.02;
const SAME_PLANE_COSINE = 0.99;
const LARGE_M2 = 0.25;

/** All planes of the simulated six-unit room. Open3D's segment_plane is repeated only as often as there are large ones. */
export async function run(): Promise<Figure[]> {
  const installation = install({ units: 6 });
  const cloud = gatherSurfels(viewsOf(trueRig(installation), await scanAll(installation)), VOXEL_M);
  const planes = findPlanes(cloud, MIN_SURFACE_M2);
  const ours = await cpuTime(() => findPlanes(cloud, MIN_SURFACE_M2), 5);
  const large = planes.filter(({ areaM2 }) => areaM2 > LARGE_M2).length;
  const job = { points: [...cloud.points], planes: large, bandM: BAND_M, repeats: 3 };
  const peer = runPeer<{ timesMs: number[]; planes: Plane[] }>('open3d_planes.py', job);
  const faces = seenSurfaces(installation).map(({ normal, points }) => ({ normal, middle: centroid(points) }));
  const foundBy = (found: Plane[]): number =>
    faces.filter(({ normal, middle }) =>
      found.some(
        (plane) =>
          Math.abs(dot(plane.normal, normal)) > SAME_PLANE_COSINE && Math.abs(heightAbove(plane, middle)) < BAND_M,
      ),
    ).length;
  return [
    compared(`planes of ${cloud.weights.length} points`, ours, 'Open3D', peer && timingOf(peer.timesMs), 'goal 5x'),
    {
      name: 'true faces found',
      value: `${foundBy(planes)} of ${faces.length}`,
      note: peer ? `Open3D ${foundBy(peer.planes)} in ${large} rounds` : '',
    },
  ];
}
