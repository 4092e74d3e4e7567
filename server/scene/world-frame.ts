import type { Scan } from '../../shared/devices/scan.js';
import { depthToCloud, type PointCloud, withoutDepthEdges } from '../../shared/geometry/depth-image.js';
import { compose, invert, type Rigid, rotateVectors, transform, transformPoints } from '../../shared/math/rigid.js';
import { column, fromRotationVector, fromRows, rotate } from '../../shared/math/rotation.js';
import { maxBy, quantile, radians, sum } from '../../shared/math/statistics.js';
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  normalize,
  perpendicular,
  pointAt,
  scale,
  subtract,
  type Vec3,
} from '../../shared/math/vec3.js';
import { correctDepth, moveRig, type Rig } from '../../shared/rig/rig.js';
import { type FoundPlane, findPlanes } from './planes.js';

export type ScansBySensor = ReadonlyMap<string, Scan>;

const CLOUD_STRIDE = 4;
const MIN_PLANE_POINTS = 100;
const ALIGNED_SINE = Math.sin(radians(6));
/** With no accelerometer, sensors are taken to be roughly upright and tilted down by about this much. */
const USUAL_PITCH = radians(25);
/** A floor has at most this share of the room's points under it. */
const MAX_SHARE_BELOW_FLOOR = 0.03;
const UNMOVED_M = 0.03;

/**
 * Moves a rig into the room's world: +Y up, the floor at y = 0, the largest wall along X, and the origin under the first
 * sensor. With an earlier rig, its heading and origin carry over from the sensors that have not moved.
 */
export function placeInWorld(rig: Rig, scans: ScansBySensor, earlier: Rig | null): Rig {
  const cloud = gatherCloud(rig, scans);
  const planes = findPlanes(cloud, MIN_PLANE_POINTS);
  const up = findUp(rig, scans, planes);
  const wall = maxBy(
    planes.filter(({ normal }) => Math.abs(dot(normal, up)) < ALIGNED_SINE),
    ({ members }) => members.length,
  );
  const x = wall ? normalize(cross(up, wall.normal)) : perpendicular(up);
  const rotation = fromRows(x, up, cross(x, up));
  const [firstX, , firstZ] = rotate(rotation, rig.sensors[0].worldFromSensor.translation);
  const levelled = moveRig(rig, { rotation, translation: [-firstX, -floorHeight(cloud, planes, up), -firstZ] });
  const keptFromLevelled = earlier && matchHeading(levelled, earlier);
  return keptFromLevelled ? moveRig(levelled, keptFromLevelled) : levelled;
}

function gatherCloud({ sensors }: Rig, scans: ScansBySensor): PointCloud {
  const clouds = sensors.flatMap(({ name, model, depthBias, worldFromSensor }) => {
    const scan = scans.get(name);
    if (!scan) return [];
    const { points, normals } = depthToCloud(
      model.depthLens,
      withoutDepthEdges(model.depthLens, correctDepth(depthBias, scan.depth)),
      CLOUD_STRIDE,
      3,
    );
    return [
      { points: transformPoints(worldFromSensor, points), normals: rotateVectors(worldFromSensor.rotation, normals) },
    ];
  });
  return {
    points: Float32Array.from(clouds.flatMap(({ points }) => [...points])),
    normals: Float32Array.from(clouds.flatMap(({ normals }) => [...normals])),
  };
}

/** Accelerometers, or else the sensors' own attitude, say roughly where up is. The planes then say exactly. */
function findUp({ sensors }: Rig, scans: ScansBySensor, planes: FoundPlane[]): Vec3 {
  const measured = sensors.flatMap(({ name, worldFromSensor }) => {
    const gravity = scans.get(name)?.gravity;
    return gravity ? [rotate(worldFromSensor.rotation, scale(gravity, -1))] : [];
  });
  const assumed = sensors.map(({ worldFromSensor }) =>
    rotate(worldFromSensor.rotation, [0, -Math.cos(USUAL_PITCH), -Math.sin(USUAL_PITCH)]),
  );
  const rough = normalize((measured.length > 0 ? measured : assumed).reduce(add));
  const minCosine = Math.cos(radians(measured.length > 0 ? 8 : 60));

  const largest = planes.toSorted((a, b) => b.members.length - a.members.length).slice(0, 12);
  const normals = largest.map(({ normal }) => normal);
  const corners = normals
    .flatMap((a, i) => normals.slice(0, i).map((b) => cross(a, b)))
    .filter((edge) => length(edge) > 0.5);
  const alongPlanes = normals
    .map((normal) => addScaled(rough, normal, -dot(rough, normal)))
    .filter((direction) => length(direction) > 0.5);
  const candidates = [...normals, ...corners, ...alongPlanes]
    .map((direction) => normalize(scale(direction, Math.sign(dot(direction, rough)) || 1)))
    .filter((direction) => dot(direction, rough) > minCosine);
  const support = (up: Vec3): number =>
    sum(largest.filter(({ normal }) => tiltOf(normal, up) < ALIGNED_SINE).map(({ members }) => members.length));
  const best = maxBy(candidates, (up) => support(up) * (3 + dot(up, rough)));
  return best ? refineUp(best, largest) : rough;
}

/** The sine of the angle by which a plane misses being level or plumb. */
function tiltOf(normal: Vec3, up: Vec3): number {
  return Math.min(Math.abs(dot(normal, up)), length(cross(normal, up)));
}

function refineUp(start: Vec3, planes: FoundPlane[]): Vec3 {
  const aligned = planes.filter(({ normal }) => tiltOf(normal, start) < ALIGNED_SINE);
  // A large plane's normal is far better known than a small one's.
  const weightOf = ({ members }: FoundPlane): number => members.length ** 2;
  const total = sum(aligned.map(weightOf));
  let up = start;
  for (let iteration = 0; iteration < 200 && total > 0; iteration++) {
    for (const plane of aligned) {
      const along = dot(plane.normal, up);
      const pull = Math.abs(along) > 0.5 ? Math.sign(along) : -along;
      up = normalize(addScaled(up, plane.normal, (0.2 * pull * weightOf(plane)) / total));
    }
  }
  return up;
}

/** The lowest plane that faces up, unless much of the room lies under it; then the floor was not seen, and the lowest points stand in. */
function floorHeight({ points }: PointCloud, planes: FoundPlane[], up: Vec3): number {
  const heights = Float32Array.from({ length: points.length / 3 }, (_, i) => dot(pointAt(points, i), up));
  const low = quantile(heights, MAX_SHARE_BELOW_FLOOR);
  const floors = planes.filter(
    ({ normal, centre }) => dot(normal, up) > 1 - ALIGNED_SINE ** 2 && dot(centre, up) < low + 0.05,
  );
  const floor = maxBy(floors, ({ members }) => members.length);
  return floor ? dot(floor.centre, up) : quantile(heights, 0.002);
}

/** The turn about Y and the shift along the floor that put the most sensors back where they were. */
function matchHeading(levelled: Rig, earlier: Rig): Rigid | null {
  const pairs = levelled.sensors.flatMap(({ name, worldFromSensor: now }) => {
    const before = earlier.sensors.find((sensor) => sensor.name === name)?.worldFromSensor;
    return before ? [{ now, before }] : [];
  });
  const candidates = pairs.map(({ now, before }): Rigid => {
    const [x, , z] = column(compose(before, invert(now)).rotation, 0);
    const rotation = fromRotationVector([0, Math.atan2(-z, x), 0]);
    const [dx, , dz] = subtract(before.translation, rotate(rotation, now.translation));
    return { rotation, translation: [dx, 0, dz] };
  });
  const ahead: Vec3 = [0, 0, 3];
  const agreement = (candidate: Rigid): number =>
    sum(
      pairs.map(
        ({ now, before }) =>
          1 / (1 + (distance(transform(compose(candidate, now), ahead), transform(before, ahead)) / UNMOVED_M) ** 2),
      ),
    );
  return maxBy(candidates, agreement) ?? null;
}
