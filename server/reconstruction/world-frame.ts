import { compose, invert, type Rigid, transform } from '../../shared/math/rigid.js';
import { column, fromRotationVector, fromRows, rotate } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import { cross, distance, dot, normalize, perpendicular, subtract, UP, type Vec3 } from '../../shared/math/vec3.js';
import { moveRig, type Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { type ScansBySensor, viewsOf } from './fusion/depth-view.js';
import { ALIGNED_SINE, findUp } from './gravity.js';
import { matchWalls } from './match-walls.js';

const SAME_UP_COSINE = Math.cos(radians(20));
const UNMOVED_M = 0.03;

/**
 * Moves a rig into the room's world: +Y up, the floor at y = 0, the largest wall along X, and the origin under the first
 * sensor. With an earlier rig, its heading and origin carry over from the sensors that have not moved. A lone sensor
 * cannot tell that it has, so the earlier room's walls have the last word.
 */
export function placeInWorld(solved: Rig, scans: ScansBySensor, earlier: Rig | null, earlierRoom?: Room | null): Rig {
  const ups = pairsOf(solved, earlier).map(({ now, before }) => rotate(compose(now, invert(before)).rotation, UP));
  const wasGiven = earlier?.up === 'given';
  const { up, floor, planes, isCloseCall } = findUp({
    views: viewsOf(solved, scans),
    projectors: solved.projectors.map(({ worldFromProjector }) => worldFromProjector.rotation),
    // A guess gets no likelier by being made twice.
    earlier: earlier?.up === 'doubtful' ? undefined : { ups, wasGiven },
  });
  const isAsBefore = ups.some((before) => dot(before, up) > SAME_UP_COSINE);
  const isDoubtful = isCloseCall || (wasGiven && ups.length > 0 && !isAsBefore);
  const rig: Rig = { ...solved, up: wasGiven && isAsBefore ? 'given' : isDoubtful ? 'doubtful' : undefined };
  const wall = planes.find(({ normal }) => Math.abs(dot(normal, up)) < ALIGNED_SINE);
  const x = wall ? normalize(cross(up, wall.normal)) : perpendicular(up);
  const rotation = fromRows(x, up, cross(x, up));
  const [firstX, , firstZ] = rotate(rotation, rig.sensors[0].worldFromSensor.translation);
  const levelledFromSolved: Rigid = { rotation, translation: [-firstX, -floor.height, -firstZ] };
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
