import { type Ray, triangulate } from '../../calibration/projector/triangulate.js';
import { type Lens, unproject } from '../../shared/geometry/lens.js';
import { compose, IDENTITY, invert, type Rigid } from '../../shared/math/rigid.js';
import { rotate } from '../../shared/math/rotation.js';
import { length, normalize, type Vec3 } from '../../shared/math/vec3.js';
import type { View } from '../../shared/rig/observations.js';
import type { RigProjector, RigSensor } from '../../shared/rig/rig.js';

/** How far a code may be out, in colour pixels. */
const CODE_SIGMA_PX = 0.7;
const MAX_MISS_SIGMAS = 3;
/** A short baseline says less of the depth than the surroundings do. */
const MAX_SIGMA_M = 0.08;

export type DepthlessLight = Pick<View, 'sensor' | 'projector' | 'depthless'>;

/** A lit point that gave no depth, in its projector's frame. */
export interface StripePoint {
  point: Vec3;
  /** Of its distance. */
  sigma: number;
}

/** Finds where a projector's light fell on things that gave no depth, from the baseline to each colour camera. */
export function stripePoints(projector: RigProjector, sensors: RigSensor[], views: DepthlessLight[]): StripePoint[] {
  return views.flatMap(({ depthless, ...names }) => {
    const sensor = sensors.find(({ name }) => name === names.sensor);
    if (names.projector !== projector.name || !sensor?.model.color) return [];
    const { lens, colorFromDepth } = sensor.model.color;
    const projectorFromSensor = compose(invert(projector.worldFromProjector), sensor.worldFromSensor);
    const projectorFromColor = compose(projectorFromSensor, invert(colorFromDepth));
    const angle = CODE_SIGMA_PX / Math.min(lens.fx, projector.lens.fx);
    const points: StripePoint[] = [];
    for (let i = 0; i < depthless.length; i += 4) {
      const seen = rayOf(lens, projectorFromColor, depthless[i], depthless[i + 1]);
      const lit = rayOf(projector.lens, IDENTITY, depthless[i + 2], depthless[i + 3]);
      const met = seen && lit && triangulate(seen, lit);
      if (!met || met.missAngle > MAX_MISS_SIGMAS * angle) continue;
      const sigma = (angle * length(met.point)) / met.parallax;
      if (sigma < MAX_SIGMA_M) points.push({ point: met.point, sigma });
    }
    return points;
  });
}

function rayOf(lens: Lens, { rotation, translation }: Rigid, u: number, v: number): Ray | null {
  const ray = unproject(lens, u, v);
  return ray && { origin: translation, direction: normalize(rotate(rotation, ray)) };
}
