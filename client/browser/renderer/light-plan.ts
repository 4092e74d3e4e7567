import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { resizeLens, unproject } from '../../../shared/geometry/lens.js';
import { transform } from '../../../shared/math/rigid.js';
import { scale, type Vec2 } from '../../../shared/math/vec3.js';
import type { RigProjector } from '../../../shared/rig/rig.js';
import { Footprint } from './footprint.js';

const MAP_WIDTH = 640;

/** What one projector needs to know at each place of its picture. Four numbers a cell, top row first. */
export interface LightMap {
  width: number;
  height: number;
  /** Its share of the light, and the inverse depth of the room. */
  blend: Float32Array;
}

/** Shares the room's light among the projectors. */
export class LightPlan {
  private readonly footprints: Footprint[];
  private readonly maps: LightMap[] = [];

  constructor(
    readonly projectors: RigProjector[],
    reaches: DepthBuffer[],
  ) {
    this.footprints = reaches.map((reach) => new Footprint(reach));
  }

  mapOf(projector: number): LightMap {
    this.maps[projector] ??= this.draw(this.footprints[projector]);
    return this.maps[projector];
  }

  private draw(own: Footprint): LightMap {
    const { lens, worldFromDevice } = own.reach;
    const width = Math.min(MAP_WIDTH, lens.width);
    const height = Math.round((width * lens.height) / lens.width);
    const grid = resizeLens(lens, width, height);
    const blend = new Float32Array(4 * width * height);
    const pixel: Vec2 = [0, 0];
    for (let i = 0; i < width * height; i++) {
      const ray = unproject(grid, i % width, Math.floor(i / width));
      const nearness = ray ? own.reach.inverseDepthAlong(ray) : 0;
      if (!ray || nearness === 0) continue;
      const point = transform(worldFromDevice, scale(ray, 1 / nearness));
      pixel[0] = (((i % width) + 0.5) * lens.width) / width - 0.5;
      pixel[1] = ((Math.floor(i / width) + 0.5) * lens.height) / height - 0.5;
      const weight = own.weightAt(pixel);
      let total = weight;
      for (const other of this.footprints)
        if (other !== own && other.reach.sees(point, pixel)) total += other.weightAt(pixel);
      blend[4 * i] = weight / total;
      blend[4 * i + 1] = nearness;
    }
    return { width, height, blend };
  }
}
