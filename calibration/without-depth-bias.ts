import { DepthBuffer } from '../shared/geometry/depth-buffer.js';
import { unproject } from '../shared/geometry/lens.js';
import type { TriangleMesh } from '../shared/geometry/mesh.js';
import { invert, transform } from '../shared/math/rigid.js';
import { scale, type Vec2 } from '../shared/math/vec3.js';
import type { Correspondences } from '../shared/rig/observations.js';
import { NO_DEPTH_BIAS, type Rig, type RigSensor } from '../shared/rig/rig.js';
import { adjust } from './adjustment/adjust.js';
import { UNBIASED } from './adjustment/state.js';
import { countOf } from './correspondences.js';

const PIXEL_STEP = 10;
const MIN_POINTS = 20;
/** With less, the robust loss takes a biased sensor's whole view for outliers. With more, the typical miss grows. */
const TOLERANCE_RADIANS = 0.00025;

/**
 * The rig that best reproduces this one from uncorrected depth, for formats that have no place for a depth bias.
 * Poses and lenses take up what they can of it, over the surfaces of the room.
 */
export function withoutDepthBias(rig: Rig, mesh: TriangleMesh): Rig {
  if (rig.sensors.every(({ depthBias }) => depthBias.offset === 0 && depthBias.scale === 1)) return rig;
  const reaches = rig.projectors.map(({ lens, worldFromProjector }) => new DepthBuffer(lens, worldFromProjector, mesh));
  const views = rig.sensors
    .flatMap((each, sensor) =>
      rawViewsOf(each, mesh, reaches).map((sample, projector) => ({
        sensor,
        projector,
        sample,
        worth: countOf(sample),
      })),
    )
    .filter(({ worth }) => worth >= MIN_POINTS);
  const { state } = adjust(
    {
      sensors: rig.sensors.map(({ worldFromSensor }) => ({ ...UNBIASED, worldFromSensor })),
      projectors: rig.projectors.map(({ lens, worldFromProjector }) => ({
        lens,
        projectorFromWorld: invert(worldFromProjector),
      })),
    },
    { views, overlaps: [], tolerance: TOLERANCE_RADIANS },
    {
      sensors: rig.sensors.map((_, i) => ({ pose: i > 0 && views.some(({ sensor }) => sensor === i), bias: null })),
      projectors: rig.projectors.map((_, i) =>
        views.some(({ projector }) => projector === i)
          ? { pose: true, lens: 'pinhole' }
          : { pose: false, lens: 'fixed' },
      ),
    },
  );
  return {
    sensors: rig.sensors.map((sensor, i) => ({
      ...sensor,
      depthBias: NO_DEPTH_BIAS,
      worldFromSensor: state.sensors[i].worldFromSensor,
    })),
    projectors: rig.projectors.map((projector, i) => ({
      ...projector,
      lens: state.projectors[i].lens,
      worldFromProjector: invert(state.projectors[i].projectorFromWorld),
    })),
  };
}

/** For each projector, what the sensor would read of the room, with the pixels that light it. */
function rawViewsOf(
  { model: { depthLens }, depthBias, worldFromSensor }: RigSensor,
  mesh: TriangleMesh,
  reaches: DepthBuffer[],
): Correspondences[] {
  const seen = new DepthBuffer(depthLens, worldFromSensor, mesh);
  const rows = reaches.map((): { points: number[]; pixels: number[] } => ({ points: [], pixels: [] }));
  const pixel: Vec2 = [0, 0];
  for (let v = 0; v < depthLens.height; v += PIXEL_STEP) {
    for (let u = 0; u < depthLens.width; u += PIXEL_STEP) {
      const ray = unproject(depthLens, u, v);
      const depth = ray ? seen.depthAlong(ray) : Number.NaN;
      if (!ray || !Number.isFinite(depth)) continue;
      reaches.forEach((reach, projector) => {
        if (!reach.sees(transform(worldFromSensor, scale(ray, depth)), pixel)) return;
        rows[projector].points.push(...scale(ray, (depth - depthBias.offset) / depthBias.scale));
        rows[projector].pixels.push(...pixel);
      });
    }
  }
  return rows.map(({ points, pixels }) => ({
    points: Float32Array.from(points),
    pixels: Float32Array.from(pixels),
    normals: new Float32Array(points.length),
    confidences: new Float32Array(pixels.length / 2).fill(1),
    sources: new Uint32Array(pixels.length / 2),
  }));
}
