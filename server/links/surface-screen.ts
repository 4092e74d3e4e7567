import { boundsOf } from '../../shared/geometry/polygon.js';
import { maxBy } from '../../shared/math/statistics.js';
import type { Vec2, Vec3 } from '../../shared/math/vec3.js';
import { type Surface, surfaceToWorld, worldToSurface } from '../../shared/room/room.js';

/** A surface's bounding rectangle as TUIO sees it: from 0 to 1, from the top left for someone who faces it. */
export class SurfaceScreen {
  private readonly corner: Vec2;
  private readonly size: Vec2;

  constructor(readonly surface: Surface) {
    const { min, max } = boundsOf(surface.outline);
    this.corner = [min[0], max[1]];
    this.size = [max[0] - min[0], min[1] - max[1]];
  }

  /** The surface of that id, or else the largest with that label. */
  static of(surfaces: Surface[], name: string): SurfaceScreen | null {
    const labelled = surfaces.filter(({ label }) => label === name);
    const surface = surfaces.find(({ id }) => id === name) ?? maxBy(labelled, ({ areaM2 }) => areaM2);
    return surface ? new SurfaceScreen(surface) : null;
  }

  toWorld([x, y]: Vec2): Vec3 {
    return surfaceToWorld(this.surface, [this.corner[0] + x * this.size[0], this.corner[1] + y * this.size[1]]);
  }

  fromWorld(point: Vec3): Vec2 {
    const onSurface = worldToSurface(this.surface, point);
    return [0, 1].map((axis) =>
      Math.min(1, Math.max(0, (onSurface[axis] - this.corner[axis]) / this.size[axis])),
    ) as Vec2;
  }
}
