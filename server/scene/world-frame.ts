import { compose, invert, type Rigid, transform } from '../../shared/math/rigid.js';
import { column, fromRotationVector, fromRows, rotate } from '../../shared/math/rotation.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import { cross, distance, dot, normalize, perpendicular, subtract, UP, type Vec3 } from '../../shared/math/vec3.js';
import { moveRig, type Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { type ScansBySensor, viewsOf } from './depth-view.js';
import { type Floor, findFloor } from './find-floor.js';
import { ALIGNED_SINE, findUp } from './gravity.js';
import { matchWalls } from './match-walls.js';
import { findPlanes } from './planes.js';
import { gatherSurfels } from './surfels.js';

const COARSE_VOXEL_M = 0.05;
const MIN_PLANE_M2 = 0.12;
const UNMOVED_M = 0.03;

/**
 * Moves a rig into the room's world: +Y up, the floor at y = 0, the largest wall along X, and the origin under the first
 * sensor. With an earlier rig, its heading and origin carry over from the sensors that have not moved. A lone sensor
 * cannot tell that it has, so the earlier room's walls have the last word.
 */
export function placeInWorld(rig: Rig, scans: ScansBySensor, earlier: Rig | null, earlierRoom?: Room | null): Rig {
  const views = viewsOf(rig, scans);
  const cloud = gatherSurfels(views, COARSE_VOXEL_M);
  const planes = findPlanes(cloud, MIN_PLANE_M2);
  const floorFor = (up: Vec3): Floor =>
    findFloor(cloud, planes, up, (point) => views[cloud.seenBy[point]].worldFromSensor.translation);
  const earlierUps = pairsOf(rig, earlier).map(({ now, before }) => rotate(compose(now, invert(before)).rotation, UP));
  const up = findUp(views, planes, floorFor, earlierUps);
  const wall = planes.find(({ normal }) => Math.abs(dot(normal, up)) < ALIGNED_SINE);
  const x = wall ? normalize(cross(up, wall.normal)) : perpendicular(up);
  const rotation = fromRows(x, up, cross(x, up));
  const [firstX, , firstZ] = rotate(rotation, rig.sensors[0].worldFromSensor.translation);
  const levelledFromSolved: Rigid = { rotation, translation: [-firstX, -floorFor(up).height, -firstZ] };
  const levelled = moveRig(rig, levelledFromSolved);
  const keptFromLevelled = earlier && matchHeading(levelled, earlier);
  if (!keptFromLevelled) return levelled;
  const keptFromSolved = compose(keptFromLevelled, levelledFromSolved);
  const kept = moveRig(rig, keptFromSolved);
  if (!earlierRoom) return kept;
  const seen = planes.map(({ normal, centre, areaM2 }) => ({
    normal: rotate(keptFromSolved.rotation, normal),
    centre: transform(keptFromSolved, centre),
    areaM2,
  }));
  return moveRig(kept, matchWalls(seen, kept.sensors[0].worldFromSensor.translation, earlierRoom));
}

/** The poses of the sensors that both rigs have. */
function pairsOf(rig: Rig, earlier: Rig | null): { now: Rigid; before: Rigid }[] {
  return rig.sensors.flatMap(({ name, worldFromSensor: now }) => {
    const before = earlier?.sensors.find((sensor) => sensor.name === name)?.worldFromSensor;
    return before ? [{ now, before }] : [];
  });
}

/** The turn about Y and the shift along the floor that put the most sensors back where they were. */
function matchHeading(levelled: Rig, earlier: Rig): Rigid | null {
  const pairs = pairsOf(levelled, earlier);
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
