import { project, unproject } from '../../shared/geometry/lens.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { scale } from '../../shared/math/vec3.js';
import type { Rig } from '../../shared/rig/rig.js';
import { Imager } from '../../simulator/optics/optics.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { isTrulyLit, sensedPoints } from '../../simulator/truth.js';
import { intoDevice, minus, times, turned, type Vector } from '../../simulator/vectors.js';

const STRIDE = 16;

/** With one projector turned on its mount, about its own axes, by so many pixels at the middle of its lens. */
export function withProjectorTurned(installation: Installation, unit: number, pixels: Vector): Installation {
  const changed = structuredClone(installation);
  const { optics } = changed.units[unit].projector;
  optics.stance = turned(optics.stance, times(pixels, 1 / optics.focalX));
  return changed;
}

/** Between the pixel that a rig aims at what a unit's sensor sees and the pixel that truly lights it. */
export function trueMissesPx(installation: Installation, unit: number, rig: Rig): number[] {
  const { name, projector } = installation.units[unit];
  const sensor = rig.sensors.find((each) => each.name === name) as Rig['sensors'][number];
  const { lens, worldFromProjector } = rig.projectors.find((each) => each.name === name) as Rig['projectors'][number];
  const imager = new Imager(projector.optics);
  return sensedPoints(installation, unit, STRIDE).flatMap(({ column, row, reading, point }) => {
    const ray = isTrulyLit(installation, unit, point) && unproject(sensor.model.depthLens, column, row);
    const sensed =
      ray && transform(sensor.worldFromSensor, scale(ray, sensor.depthBias.scale * reading + sensor.depthBias.offset));
    const aimed = sensed && project(lens, transform(invert(worldFromProjector), sensed));
    const { stance } = projector.optics;
    return aimed && imager.toPixel(...intoDevice(stance, minus(point, stance.origin)))
      ? [Math.hypot(aimed[0] - imager.x, aimed[1] - imager.y)]
      : [];
  });
}
