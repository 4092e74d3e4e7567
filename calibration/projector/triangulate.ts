import { addScaled, distance, dot, subtract, type Vec3 } from '../../shared/math/vec3.js';

export interface Ray {
  origin: Vec3;
  /** A unit vector. */
  direction: Vec3;
}

export interface Meeting {
  /** On the projector's ray. */
  point: Vec3;
  /** How far the rays pass each other, as the projector sees it. */
  missAngle: number;
  /** The sine of the angle between the rays. An error of angle moves the point by its distance over this. */
  parallax: number;
}

/** No projector focuses nearer, and no room is deeper. */
const RANGE_M = { min: 0.3, max: 15 };

/** Where a camera's ray meets a projector's. Null when that is no place in a room. */
export function triangulate(camera: Ray, projector: Ray): Meeting | null {
  const baseline = subtract(projector.origin, camera.origin);
  const cosine = dot(camera.direction, projector.direction);
  const sineSquared = 1 - cosine * cosine;
  const [onCamera, onProjector] = [dot(baseline, camera.direction), dot(baseline, projector.direction)];
  const fromCamera = (onCamera - cosine * onProjector) / sineSquared;
  const fromProjector = (cosine * onCamera - onProjector) / sineSquared;
  if (!(Math.min(fromCamera, fromProjector) > RANGE_M.min && fromProjector < RANGE_M.max)) return null;
  const point = addScaled(projector.origin, projector.direction, fromProjector);
  const miss = distance(point, addScaled(camera.origin, camera.direction, fromCamera));
  return { point, missAngle: miss / fromProjector, parallax: Math.sqrt(sineSquared) };
}
