import { RefusedError } from '../../shared/errors.js';
import { depthToCloud } from '../../shared/geometry/depth-image.js';
import type { Lens } from '../../shared/geometry/lens.js';
import { facing, fitPlane, heightAbove, type Plane } from '../../shared/geometry/plane.js';
import { seededRandom } from '../../shared/math/random.js';
import { ransac } from '../../shared/math/ransac.js';
import type { Rigid } from '../../shared/math/rigid.js';
import { fromRows } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { maxBy } from '../../shared/math/statistics.js';
import { addScaled, cross, dot, normalize, pointAt, scale, type Vec3 } from '../../shared/math/vec3.js';

const CLOUD = { columns: 80, normalSpread: 4 };
const PLANES = { most: 8, minShare: 0.015, thicknessM: 0.025, normalCosine: 0.8 };
/** Without an accelerometer, a sensor is taken to be roughly upright, and to look anywhere from level to straight down. */
const USUAL_UP: Vec3 = [0, -Math.cos(radians(35)), -Math.sin(radians(35))];
const MAX_TILT = { guessed: radians(62), measured: radians(15) };
const PARALLEL_COSINE = Math.cos(radians(10));
const BELOW = { metres: 0.15, maxShare: 0.04 };

/** The pose of a lone sensor over the floor that it sees: +Y up, the origin under it, and -Z the way it looks. */
export function levelSensor(lens: Lens, depthMm: Float32Array, gravity?: Vec3): Rigid {
  const stride = Math.max(1, Math.round(lens.width / CLOUD.columns));
  const { points, normals, pixels } = depthToCloud(
    lens,
    depthMm.map((mm) => mm / 1000),
    stride,
    CLOUD.normalSpread,
  );
  const all = [...pixels.keys()];
  const roughUp = gravity ? scale(normalize(gravity), -1) : USUAL_UP;
  const planes: (Plane & { size: number })[] = [];
  for (let left = all; planes.length < PLANES.most; ) {
    const pool = left;
    const found = ransac<Plane>(
      {
        count: pool.length,
        sampleSize: 3,
        fit(indices) {
          const plane = fitPlane(
            points,
            indices.map((k) => pool[k]),
          );
          return plane && facing(plane, scale(plane.centre, -1));
        },
        error(plane, k) {
          const point = pointAt(points, pool[k]);
          const agrees = dot(plane.normal, pointAt(normals, pool[k])) > PLANES.normalCosine;
          // Depth is rougher far away.
          return agrees ? Math.abs(heightAbove(plane, point)) / Math.max(1, point[2] / 2.5) : Number.POSITIVE_INFINITY;
        },
      },
      { threshold: PLANES.thicknessM, random: seededRandom(1), maxIterations: 300 },
    );
    if (!found || found.inliers.length < PLANES.minShare * all.length) break;
    planes.push({ ...found.model, size: found.inliers.length });
    const used = new Set(found.inliers);
    left = pool.filter((_, k) => !used.has(k));
  }

  const upwards = planes.filter(
    ({ normal }) => dot(normal, roughUp) > Math.cos(MAX_TILT[gravity ? 'measured' : 'guessed']),
  );
  // A wall seen from above can be within the tilt too, but the floor is nearer to up.
  const level = maxBy(upwards, ({ normal, size }) => dot(normal, roughUp) + 0.05 * Math.log(size));
  const parallel = upwards.filter(({ normal }) => level && dot(normal, level.normal) > PARALLEL_COSINE);
  const shareBelow = (plane: Plane): number =>
    all.filter((k) => heightAbove(plane, pointAt(points, k)) < -BELOW.metres).length / all.length;
  const floor =
    maxBy(
      parallel.filter((plane) => shareBelow(plane) < BELOW.maxShare),
      ({ size }) => size,
    ) ?? maxBy(parallel, ({ offset }) => -offset);
  if (!floor)
    throw new RefusedError(
      'No floor shows in this recording, so heights cannot be told. Tilt the sensor down until it sees some.',
    );
  const up = floor.normal;
  const right = normalize(addScaled([1, 0, 0], up, -up[0]));
  return { rotation: fromRows(right, up, cross(right, up)), translation: [0, -floor.offset, 0] };
}
