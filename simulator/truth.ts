// The one exit for what is really so. Only tests, benchmarks and the viewer may import it.

import { DepthCamera } from './optics/depth-camera.js';
import { Imager } from './optics/optics.js';
import type { Installation } from './optics/true-devices.js';
import { castRay, type Solid, type SurfaceHit } from './scene/solids.js';
import type { Vector } from './vectors.js';

/** Where the light of a projector's pixel really lands. */
export function traceLight(
  { room, units }: Installation,
  unit: number,
  column: number,
  row: number,
): SurfaceHit | null {
  const { optics } = units[unit].projector;
  const ray = new Imager(optics).rayOf(column, row);
  return ray && castRay(room.solids, optics.stance.origin, ray);
}

export interface SensedPoint {
  column: number;
  row: number;
  /** What the sensor reads there in metres, once noise is averaged out. */
  reading: number;
  point: Vector;
  normal: Vector;
  solid: Solid;
}

/** What every `stride`th depth pixel of a sensor really looks at. */
export function sensedPoints({ room, units }: Installation, unit: number, stride: number): SensedPoint[] {
  const camera = new DepthCamera(units[unit].sensor, room.solids);
  const { sight } = camera;
  const { width, height } = sight.optics;
  const points: SensedPoint[] = [];
  for (let row = 0; row < height; row += stride) {
    for (let column = 0; column < width; column += stride) {
      const pixel = row * width + column;
      const reading = camera.steadyReading(pixel);
      if (reading > 0)
        points.push({
          column,
          row,
          reading,
          point: sight.pointAt(pixel),
          normal: sight.normalAt(pixel),
          solid: room.solids[sight.solids[pixel]],
        });
    }
  }
  return points;
}

/** Whether a projector's light really reaches a point on a surface. */
export function isTrulyLit(installation: Installation, unit: number, point: Vector): boolean {
  const pixel = new Imager(installation.units[unit].projector.optics).pixelOf(point);
  const hit = pixel && traceLight(installation, unit, ...pixel);
  return hit !== null && Math.hypot(...hit.point.map((value, axis) => value - point[axis])) < 1e-3;
}
