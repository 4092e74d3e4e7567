import type { DepthBuffer } from '../geometry/depth-buffer.js';
import { resizeLens, unproject } from '../geometry/lens.js';
import { transformInto } from '../math/rigid.js';
import { quantile } from '../math/statistics.js';
import type { Vec2, Vec3 } from '../math/vec3.js';
import type { RigProjector } from '../rig/rig.js';
import type { Tag } from '../room/room.js';
import { NO_LIGHT } from '../room/tags.js';
import { Footprint } from './footprint.js';
import { ReturnedLight } from './returned-light.js';

const MAP_WIDTH = 640;
/** Up to this share of a projector's light, colours are exact. Beyond it they are eased into what it can do. */
export const GAMUT_KNEE = 0.85;
/** White is set so that all but this share of the picture reaches it. Less would dim the room for its darkest corners. */
const OUT_OF_REACH = 0.15;
/** On a black or deeply coloured thing, more gain would only flatten the picture. */
const MAX_GAIN = 6;
const MAX_BLACK_LEVEL = 0.05;

/** What one projector needs to know at each place of its picture. Top row first. */
export interface LightMap {
  width: number;
  height: number;
  /** Its share of the light, and the inverse depth of the room. */
  blend: Float32Array;
  /** The drive of red, green and blue that gives white, and the drive that the projectors' black is worth. */
  compensation: Float32Array | null;
}

/**
 * Shares the room's light among the projectors. All that reach a point work out the same drive for it, which makes
 * their light together come back as the wanted colour, and each gives its share of that drive.
 */
export class LightPlan {
  private readonly footprints: Footprint[];
  /** Null for a rig whose light was not measured. */
  private readonly returns: ReturnedLight[] | null = null;
  /** The light that is to come back from white. */
  private readonly white: number = 1;
  private readonly maps: LightMap[] = [];

  constructor(
    private readonly projectors: RigProjector[],
    reaches: DepthBuffer[],
    tags: Tag[],
  ) {
    const masks = tags.filter(({ name }) => name === NO_LIGHT);
    this.footprints = reaches.map((reach) => new Footprint(reach, masks));
    if (!projectors.some(({ reflection }) => reflection)) return;
    const returns = reaches.map((reach, i) => new ReturnedLight(reach, projectors[i].reflection));
    const colors = returns.map((each) => each.typicalColor());
    const anyColor = colors.find(Boolean);
    if (!anyColor) return;
    for (const [i, each] of returns.entries()) each.complete(colors[i] ?? anyColor);
    this.returns = returns;
    const weakest = returns.flatMap(({ light, nearness }) =>
      [...nearness.keys()].flatMap((cell) =>
        nearness[cell] > 0 ? Math.min(...light.subarray(3 * cell, 3 * cell + 3)) : [],
      ),
    );
    this.white = GAMUT_KNEE * quantile(weakest, OUT_OF_REACH);
  }

  get isMeasured(): boolean {
    return this.returns !== null;
  }

  mapOf(projector: number): LightMap {
    this.maps[projector] ??= this.draw(projector);
    return this.maps[projector];
  }

  private draw(own: number): LightMap {
    const { footprints, returns } = this;
    const { reach } = footprints[own];
    const { lens } = reach;
    const width = Math.min(MAP_WIDTH, lens.width);
    const height = Math.round((width * lens.height) / lens.width);
    const grid = resizeLens(lens, width, height);
    const blend = new Float32Array(2 * width * height);
    const compensation = returns && new Float32Array(4 * width * height);
    const blacks = this.projectors.map(({ response }) => Math.min(MAX_BLACK_LEVEL, response?.blackLevel ?? 0));
    const pixel: Vec2 = [0, 0];
    const [point, light, mixed] = [0, 1, 2].map((): Vec3 => [0, 0, 0]);
    for (let i = 0; i < width * height; i++) {
      const ray = unproject(grid, i % width, Math.floor(i / width));
      const nearness = ray ? reach.inverseDepthAlong(ray) : 0;
      if (!ray || nearness === 0) continue;
      transformInto(reach.worldFromDevice, ray[0] / nearness, ray[1] / nearness, 1 / nearness, point);
      let total = 0;
      let black = 0;
      mixed[0] = mixed[1] = mixed[2] = 0;
      for (let j = 0; j < footprints.length; j++) {
        if (j === own) {
          pixel[0] = (((i % width) + 0.5) * lens.width) / width - 0.5;
          pixel[1] = ((Math.floor(i / width) + 0.5) * lens.height) / height - 0.5;
        } else if (!footprints[j].reach.sees(point, pixel)) continue;
        const weight = footprints[j].weightAt(pixel);
        if (j === own) blend[2 * i] = weight * footprints[j].opennessAt(pixel);
        total += weight;
        if (!returns) continue;
        returns[j].lightAt(pixel, j === own ? nearness : 1 / depthOf(point, footprints[j].reach), light);
        for (let channel = 0; channel < 3; channel++) mixed[channel] += weight * light[channel];
        black += (light[1] * blacks[j]) / (1 - blacks[j]);
      }
      blend[2 * i] = blend[2 * i] / total || 0;
      blend[2 * i + 1] = nearness;
      if (!compensation || !(mixed[1] > 0)) continue;
      for (let channel = 0; channel < 3; channel++)
        compensation[4 * i + channel] = Math.min(MAX_GAIN, (this.white * total) / mixed[channel]);
      compensation[4 * i + 3] = (black / this.white) * compensation[4 * i + 1];
    }
    return { width, height, blend, compensation };
  }
}

function depthOf(point: Vec3, { worldFromDevice: { rotation, translation } }: DepthBuffer): number {
  return (
    rotation[2] * (point[0] - translation[0]) +
    rotation[5] * (point[1] - translation[1]) +
    rotation[8] * (point[2] - translation[2])
  );
}
