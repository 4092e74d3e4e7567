import { RefusedError } from '../../shared/errors.js';
import { type Lens, rayTable } from '../../shared/geometry/lens.js';
import { IDENTITY, type Rigid } from '../../shared/math/rigid.js';
import { fromRows } from '../../shared/math/rotation.js';
import { addScaled, cross, normalize, type Vec3 } from '../../shared/math/vec3.js';
import { DepthView } from '../reconstruction/fusion/depth-view.js';
import { findUp } from '../reconstruction/gravity.js';

/** What is this much nearer than the empty room has moved. */
const MOVED_MM = { least: 150, share: 0.06 };
const MIN_MOVED_SHARE = 0.01;
const MIN_GUIDING_FLOOR_M2 = 1;
const PIXEL_STEP = 7;

export interface LevelledSensor {
  /** +Y is up, the origin is under the sensor, and -Z is the way that it looks. */
  worldFromSensor: Rigid;
  /** Without a floor in view, its height is a guess. */
  seesFloor: boolean;
  isCloseCall: boolean;
}

/** Stands a lone sensor upright, by the empty room in its view and by whoever is in some of its frames. */
export function levelSensor(lens: Lens, roomMm: Float32Array, frames: Uint16Array[], gravity?: Vec3): LevelledSensor {
  const depth = roomMm.map((mm) => mm / 1000);
  // The roughest sensor's noise (Nguyen, Izadi and Lovell 2012), since a recording does not say which it was.
  const noise = depth.map((z) => 0.0012 + 0.0019 * (z - 0.4) ** 2);
  const view = new DepthView(lens, IDENTITY, { depth, noise, color: null, gravity: gravity ?? null });
  const movers = frames
    .map((frame) => movedPoints(lens, roomMm, frame))
    .filter(({ length }) => (length / 3) * PIXEL_STEP > MIN_MOVED_SHARE * depth.length);
  const { floor, planes, isCloseCall, ...found } = findUp({ views: [view], movers });
  if (planes.length === 0)
    throw new RefusedError(
      'No floor and no wall shows within 10 m in this recording, so heights cannot be told. Aim the sensor at the floor. If the depth is not in millimetres, give --depth-scale.',
    );
  // Feet are judged against the floor, so it has the last word over far walls.
  const { normal: up, offset } =
    floor.plane && floor.plane.areaM2 > MIN_GUIDING_FLOOR_M2 ? floor.plane : { normal: found.up, offset: floor.height };
  const right = normalize(addScaled([1, 0, 0], up, -up[0]));
  return {
    worldFromSensor: { rotation: fromRows(right, up, cross(right, up)), translation: [0, -offset, 0] },
    seesFloor: floor.isSeen,
    isCloseCall,
  };
}

function movedPoints(lens: Lens, roomMm: Float32Array, frame: Uint16Array): Float32Array {
  const rays = rayTable(lens);
  const points: number[] = [];
  for (let i = 0; i < frame.length; i += PIXEL_STEP) {
    const z = frame[i] / 1000;
    if (z > 0 && roomMm[i] - frame[i] > MOVED_MM.least + MOVED_MM.share * roomMm[i])
      points.push(rays[2 * i] * z, rays[2 * i + 1] * z, z);
  }
  return Float32Array.from(points);
}
