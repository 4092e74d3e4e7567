import { DepthBuffer } from '../geometry/depth-buffer.js';
import { type Lens, resizeLens, unproject } from '../geometry/lens.js';
import { transformInto } from '../math/rigid.js';
import { clamp } from '../math/scalar.js';
import { pointAt, type Vec2, type Vec3 } from '../math/vec3.js';
import { REFLECTION_GRID, type RigProjector } from '../rig/rig.js';
import type { Room } from '../room/room.js';
import { NO_LIGHT } from '../room/tags.js';
import { Facets, PART } from './facets.js';
import { Footprint } from './footprint.js';
import { ReturnedLight } from './returned-light.js';
import { WhiteLevel } from './white-level.js';

const COARSE_WIDTH = 480;
/** The projectors' depth buffers share these texels, so that a hall costs no more than a room. */
const DEPTH = { texels: 6e6, leastWidth: 640, mostWidth: 1920 };
/** Four coarse cells whose shares or depths differ by more than this have an edge among them. */
const SMOOTH = { share: 0.12, depth: 0.03 };
/** On a black or deeply coloured thing, more gain would only flatten the picture. A brighter white leaves less to give. */
const MAX_GAIN = { brightest: 3, mostEven: 6 };
/** A neighbouring pixel that lands this many of a pixel's widths further away is beyond an outline. */
const SPILL_PIXELS = 4;
/** Such a pixel keeps this much of its light, since none at all would draw a dark line round the thing. */
const RIM_SHARE = 0.5;
const MAX_BLACK_LEVEL = 0.05;
/** A part of the room that takes less of the pictures than this has no white of its own. */
const LEAST_PART = 0.05;

/** Numbers for each place of a projector's picture, top row first. */
export interface LightMap {
  width: number;
  height: number;
  cells: Float32Array;
}

interface Survey {
  /** Its share of the light, and the inverse depth of the room. */
  blend: LightMap;
  /** The drive of red, green and blue for each unit of white, and the drive that the projectors' black is worth. */
  gains: Float32Array;
  isFloor: Uint8Array;
}

/**
 * Shares the room's light among the projectors. All that reach a point work out the same drive for it, which makes
 * their light together come back as the wanted colour, and each gives its share of that drive.
 */
export class LightPlan {
  /** What each projector reaches. */
  readonly reaches: DepthBuffer[];
  private readonly facets: Facets;
  private readonly footprints: Footprint[];
  private readonly blacks: number[];
  /** Null for a rig whose light was not measured. */
  private readonly measured: { returns: ReturnedLight[]; floor: WhiteLevel; rest: WhiteLevel } | null = null;
  private readonly surveys: Survey[] = [];
  private readonly blends: LightMap[] = [];
  /** What `shareAt` found, for each projector. */
  private readonly seen: { weight: number; nearness: number; pixel: Vec2 }[];
  private readonly point: Vec3 = [0, 0, 0];

  /** The room should have its gaps closed. */
  constructor(projectors: RigProjector[], room: Room) {
    const masks = room.tags.filter(({ name }) => name === NO_LIGHT);
    this.reaches = projectors.map(
      ({ lens, worldFromProjector }) =>
        new DepthBuffer(lens, worldFromProjector, room.mesh, depthWidth(lens, projectors.length), true),
    );
    this.facets = new Facets(room);
    this.footprints = this.reaches.map((reach) => new Footprint(reach, this.facets, masks));
    this.blacks = projectors.map(({ response }) => Math.min(MAX_BLACK_LEVEL, response?.blackLevel ?? 0));
    this.seen = projectors.map(() => ({ weight: 0, nearness: 0, pixel: [0, 0] }));
    if (!projectors.some(({ reflection }) => reflection)) return;
    const returns = this.reaches.map((reach, i) => new ReturnedLight(reach, projectors[i].reflection));
    const colors = returns.map((each) => each.typicalColor());
    const anyColor = colors.find(Boolean);
    if (!anyColor) return;
    for (const [i, each] of returns.entries()) each.complete(colors[i] ?? anyColor);
    this.measured = { returns, ...this.whitesOf(returns) };
  }

  get isMeasured(): boolean {
    return this.measured !== null;
  }

  /** Two numbers for each of a projector's pixels: its share of the light, and the inverse depth of the room. */
  blendOf(own: number): LightMap {
    this.blends[own] ??= this.refine(own, this.surveyOf(own).blend);
    return this.blends[own];
  }

  /** Four numbers a cell: the drive of red, green and blue that gives white, and what the projectors' black is worth. */
  compensationOf(own: number, evenness: number): LightMap | null {
    if (!this.measured) return null;
    const { blend, gains, isFloor } = this.surveyOf(own);
    const whites = [this.measured.rest.at(evenness), this.measured.floor.at(evenness)];
    const maxGain = MAX_GAIN.brightest + evenness * (MAX_GAIN.mostEven - MAX_GAIN.brightest);
    const cells = gains.map((gain, i) => (i % 4 === 3 ? gain : Math.min(maxGain, gain * whites[isFloor[i >> 2]])));
    return { width: blend.width, height: blend.height, cells };
  }

  /** A dark floor has a white of its own, so that it need not dim the walls. */
  private whitesOf(returns: ReturnedLight[]): { floor: WhiteLevel; rest: WhiteLevel } {
    const byPart: Vec3[][] = Object.values(PART).map(() => []);
    returns.forEach(({ light, nearness }, i) => {
      const grid = resizeLens(this.reaches[i].lens, REFLECTION_GRID.width, REFLECTION_GRID.height);
      nearness.forEach((near, cell) => {
        const ray = near > 0 && unproject(grid, cell % grid.width, Math.floor(cell / grid.width));
        if (ray) byPart[this.facets.parts[this.reaches[i].triangleAlong(ray)]]?.push(pointAt(light, cell));
      });
    });
    const all = byPart.flat();
    const whiteOf = (...parts: number[]): WhiteLevel =>
      new WhiteLevel(
        parts.map((part) => byPart[part]).find(({ length }) => length > LEAST_PART * all.length) ?? all,
        all,
      );
    return { floor: whiteOf(PART.floor, PART.wall), rest: whiteOf(PART.wall, PART.other) };
  }

  /** One projector's share along a ray of its own, at a pixel. It leaves every projector's weight there in `seen`. */
  private shareAt(own: number, ray: Vec3, u: number, v: number): number {
    const { footprints, facets, seen, point } = this;
    const reach = this.reaches[own];
    const nearness = reach.inverseDepthAlong(ray);
    const triangle = reach.triangleAlong(ray);
    seen[own].nearness = triangle < 0 ? 0 : nearness;
    if (seen[own].nearness === 0) return 0;
    transformInto(reach.worldFromDevice, ray[0] / nearness, ray[1] / nearness, 1 / nearness, point);
    const litSide = Math.sign(facets.heightOf(reach.worldFromDevice.translation, triangle));
    seen[own].pixel[0] = u;
    seen[own].pixel[1] = v;
    let total = 0;
    for (let j = 0; j < footprints.length; j++) {
      const slant = footprints[j].slantAt(point, triangle) * litSide;
      const exposure = j === own ? 1 : slant > 0 ? footprints[j].exposureAt(point, seen[j]) : 0;
      seen[j].weight = exposure && exposure * footprints[j].weightAt(seen[j].pixel, slant);
      total += seen[j].weight;
    }
    return (seen[own].weight * footprints[own].opennessAt(seen[own].pixel)) / total || 0;
  }

  private surveyOf(own: number): Survey {
    if (this.surveys[own]) return this.surveys[own];
    const { seen, blacks, measured } = this;
    const reach = this.reaches[own];
    const { lens } = reach;
    const grid = narrowed(lens, COARSE_WIDTH);
    const { width, height } = grid;
    const cells = new Float32Array(2 * width * height);
    const gains = new Float32Array(measured ? 4 * width * height : 0);
    const isFloor = new Uint8Array(gains.length / 4);
    const [light, mixed] = [0, 1].map((): Vec3 => [0, 0, 0]);
    for (let i = 0; i < width * height; i++) {
      const [column, row] = [i % width, Math.floor(i / width)];
      const ray = unproject(grid, column, row);
      if (!ray) continue;
      const u = ((column + 0.5) * lens.width) / width - 0.5;
      cells[2 * i] = this.shareAt(own, ray, u, ((row + 0.5) * lens.height) / height - 0.5);
      cells[2 * i + 1] = seen[own].nearness;
      if (!measured || seen[own].nearness === 0) continue;
      let total = 0;
      let black = 0;
      mixed[0] = mixed[1] = mixed[2] = 0;
      for (let j = 0; j < seen.length; j++) {
        if (seen[j].weight === 0) continue;
        measured.returns[j].lightAt(seen[j].pixel, seen[j].nearness, light);
        for (let channel = 0; channel < 3; channel++) mixed[channel] += seen[j].weight * light[channel];
        total += seen[j].weight;
        black += (light[1] * blacks[j]) / (1 - blacks[j]);
      }
      if (!(mixed[1] > 0)) continue;
      for (let channel = 0; channel < 3; channel++) gains[4 * i + channel] = total / mixed[channel];
      gains[4 * i + 3] = black * gains[4 * i + 1];
      isFloor[i] = Number(this.facets.parts[reach.triangleAlong(ray)] === PART.floor);
    }
    this.surveys[own] = { blend: { width, height, cells }, gains, isFloor };
    return this.surveys[own];
  }

  /** Interpolates where the coarse map is smooth, and works out every pixel along an edge. */
  private refine(own: number, coarse: LightMap): LightMap {
    const { lens, pinhole } = this.reaches[own];
    const grid = narrowed(lens, pinhole.width);
    const { width, height } = grid;
    if (width <= coarse.width) return coarse;
    const cells = new Float32Array(2 * width * height);
    const known = coarse.cells;
    const stride = 2 * coarse.width;
    const isSmooth = new Uint8Array(coarse.width * coarse.height).map((_, cell) => {
      const depthRange = SMOOTH.depth * known[2 * cell + 1];
      return Number(
        rangeAt(known, 2 * cell, stride) <= SMOOTH.share && rangeAt(known, 2 * cell + 1, stride) <= depthRange,
      );
    });
    for (let row = 0, i = 0; row < height; row++) {
      const y = ((row + 0.5) * coarse.height) / height - 0.5;
      const top = clamp(Math.floor(y), 0, coarse.height - 2);
      for (let column = 0; column < width; column++, i += 2) {
        const x = ((column + 0.5) * coarse.width) / width - 0.5;
        const left = clamp(Math.floor(x), 0, coarse.width - 2);
        const cell = top * coarse.width + left;
        if (isSmooth[cell]) {
          cells[i] = clamp(between(known, 2 * cell, stride, x - left, y - top), 0, 1);
          cells[i + 1] = between(known, 2 * cell + 1, stride, x - left, y - top);
          continue;
        }
        const ray = unproject(grid, column, row);
        if (!ray) continue;
        const u = ((column + 0.5) * lens.width) / width - 0.5;
        cells[i] = this.shareAt(own, ray, u, ((row + 0.5) * lens.height) / height - 0.5);
        cells[i + 1] = this.seen[own].nearness;
      }
    }
    return keptOffFarSides({ width, height, cells }, grid.fx);
  }
}

/**
 * A pixel on a thing's outline spills onto what lies behind it, or along a face that it grazes. Where other projectors light
 * that, the pixel is dimmed, since a slightly darker rim of one pixel shows less than a sliver of the wrong colour.
 */
function keptOffFarSides({ width, height, cells }: LightMap, focalPixels: number): LightMap {
  const kept = cells.slice();
  const ratio = 1 - SPILL_PIXELS / focalPixels;
  const neighbours = [-2, 2, -2 * width, 2 * width];
  for (let row = 1; row < height - 1; row++) {
    for (let i = 2 * (row * width + 1), end = i + 2 * (width - 2); i < end; i += 2) {
      const farther = ratio * cells[i + 1];
      for (let side = 0; side < 4; side++) {
        const other = i + neighbours[side];
        if (cells[other + 1] >= farther || cells[other + 1] === 0) continue;
        kept[i] = Math.min(kept[i], Math.max(cells[other], RIM_SHARE * cells[i]));
      }
    }
  }
  return { width, height, cells: kept };
}

function depthWidth({ width, height }: Lens, projectors: number): number {
  const affordable = Math.round(Math.sqrt((DEPTH.texels * width) / (projectors * height)));
  return Math.min(width, clamp(affordable, DEPTH.leastWidth, DEPTH.mostWidth));
}

function narrowed(lens: Lens, mostWidth: number): Lens {
  const width = Math.min(mostWidth, lens.width);
  return resizeLens(lens, width, Math.max(2, Math.round((width * lens.height) / lens.width)));
}

/** Of one of the two numbers, over a square of four cells. */
function rangeAt(cells: Float32Array, at: number, stride: number): number {
  const [a, b, c, d] = [cells[at], cells[at + 2], cells[at + stride], cells[at + stride + 2]];
  return Math.max(a, b, c, d) - Math.min(a, b, c, d);
}

function between(cells: Float32Array, at: number, stride: number, across: number, down: number): number {
  const upper = cells[at] + across * (cells[at + 2] - cells[at]);
  const lower = cells[at + stride] + across * (cells[at + stride + 2] - cells[at + stride]);
  return upper + down * (lower - upper);
}
