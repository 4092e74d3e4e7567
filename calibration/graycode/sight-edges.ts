import type { Region } from '../../shared/devices/image.js';
import type { SensorModel } from '../../shared/devices/sensor.js';
import { project } from '../../shared/geometry/lens.js';
import { transform } from '../../shared/math/rigid.js';
import { median } from '../../shared/math/statistics.js';
import { addScaled, type Vec2 } from '../../shared/math/vec3.js';
import type { DepthEdge, EdgeSighting } from '../../shared/rig/observations.js';
import { EDGE_REACH } from '../color/depth-edges.js';
import type { CodeMap } from './decode.js';
import { FIRST_BALANCED_PAIR } from './exposure.js';

const MAX_EDGES = 3000;
const MAX_CANDIDATES = 4;
/** Stripes of three widths never share a boundary, so together they show every pixel fully lit and fully dark. */
const PAIRS_USED = 3;
/** In grey levels. It keeps the noise of dark places from counting as contrast. */
const NOISE_FLOOR = 16;
/** A camera's noise keeps the brightest of six frames above this level. */
const BLACKED_OUT = 1.5;
/** As shares of the local brightness over two pixels. */
const CONTRAST = { least: 0.03, half: 0.1 };
/** A brightness edge counts this many times more where the stripes break too, which no paint or shadow can cause. */
const BREAK_BONUS = 3;
/** In projector pixels, on top of what the stripes' slope explains. */
const MIN_BREAK_PX = 2.5;

/** A camera's frames of one projector's stripes, and their decoding. */
export interface StripeImages {
  region: Region;
  frames: Uint8Array[];
  codes: CodeMap;
  /** Whether the frames show left and right swapped. */
  isMirrored: boolean;
}

/** Carries depth edges into the colour image by the factory model, and notes the edges that the image has near each. */
export function sightEdges(model: SensorModel, edges: DepthEdge[], images: StripeImages): EdgeSighting[] {
  const { color, depthLens } = model;
  if (!color) return [];
  const { region, isMirrored } = images;
  const reach = Math.ceil(EDGE_REACH * color.lens.fx) + 3;
  const inFrames = ({ point, outwards }: DepthEdge, depthPixels: number): Vec2 | null => {
    const moved = addScaled(point, [...outwards, 0], (depthPixels * point[2]) / depthLens.fx);
    const pixel = project(color.lens, transform(color.colorFromDepth, moved));
    if (!pixel) return null;
    const [x, y] = [pixel[0] - region.x, pixel[1] - region.y];
    const isInside = Math.min(x, y, region.width - x, region.height - y) > reach + 3;
    return isInside ? [isMirrored ? region.width - 1 - x : x, y] : null;
  };
  const visible = edges.filter((edge) => inFrames(edge, 0));
  const every = Math.ceil(visible.length / MAX_EDGES);
  const crossing = new Crossing(images, reach);
  return visible.flatMap((edge, i): EdgeSighting[] => {
    const [at, ahead] = i % every === 0 ? [inFrames(edge, 0), inFrames(edge, 1)] : [];
    if (!at || !ahead) return [];
    crossing.read(at, ahead);
    if (crossing.meetsBlackedOutPart) return [];
    const candidates = crossing.candidates().map(([pixels, weight]): Vec2 => [pixels / color.lens.fx, weight]);
    return [{ ...edge, candidates, stripes: crossing.stripes() }];
  });
}

const riseAt = (levels: Float32Array, k: number): number =>
  (2 * (levels[k + 1] - levels[k - 1]) + levels[k + 2] - levels[k - 2]) / 4;

/** The image along a short line across an edge, one colour pixel a step. */
class Crossing {
  private readonly lit: Float32Array;
  private readonly dark: Float32Array;
  /** How far the code moves from each step to the next; NaN where either has none. */
  private readonly jumps: Float32Array;
  private readonly isCoded: Uint8Array;
  private readonly frames: Uint8Array[];
  /** Over `frames`, for each pixel that has been looked at. */
  private readonly brightest: Uint8Array;
  private readonly darkest: Uint8Array;
  private breakPx = 0;

  constructor(
    private readonly images: StripeImages,
    private readonly reach: number,
  ) {
    const steps = 2 * reach + 1;
    [this.lit, this.dark, this.jumps] = [0, 1, 2].map(() => new Float32Array(steps));
    this.isCoded = new Uint8Array(steps);
    const first = Math.max(0, Math.min(2 * FIRST_BALANCED_PAIR, images.frames.length - 2 * PAIRS_USED));
    this.frames = images.frames.slice(first, first + 2 * PAIRS_USED);
    [this.brightest, this.darkest] = [0, 1].map(() => new Uint8Array(images.frames[0].length));
  }

  read([x, y]: Vec2, ahead: Vec2): void {
    const { lit, dark, jumps, isCoded, reach } = this;
    const { columns, rows, contrast } = this.images.codes;
    const size = Math.hypot(ahead[0] - x, ahead[1] - y);
    const [dx, dy] = [(ahead[0] - x) / size, (ahead[1] - y) / size];
    lit.fill(0);
    dark.fill(0);
    for (let k = 0, before = 0; k < lit.length; k++) {
      const [u, v] = [x + (k - reach) * dx, y + (k - reach) * dy];
      for (let aside = -1; aside <= 1; aside++) this.addLevels(k, u - aside * dy, v + aside * dx);
      const at = Math.round(v) * this.images.region.width + Math.round(u);
      isCoded[k] = contrast[at] > 0 ? 1 : 0;
      const across = columns.step * (columns.positions[at] - columns.positions[before]);
      const down = rows.step * (rows.positions[at] - rows.positions[before]);
      jumps[k] = k > 0 && isCoded[k] && isCoded[k - 1] ? Math.sqrt(across * across + down * down) : Number.NaN;
      before = at;
    }
    this.breakPx = MIN_BREAK_PX + 2.5 * median(jumps.filter((jump) => jump >= 0));
  }

  /** Where another projector shone at the same time. The border of such a part is no edge in the room. */
  get meetsBlackedOutPart(): boolean {
    return this.lit.some((level) => level < BLACKED_OUT);
  }

  /** The strongest edges, as their distance outwards in pixels and their weight. */
  candidates(): Vec2[] {
    const { lit, dark, jumps, isCoded, reach } = this;
    const [litLevel, darkLevel] = [lit, dark].map((levels) => levels.reduce((a, b) => a + b) / levels.length);
    const isBreak = (k: number): boolean => jumps[k] > this.breakPx || jumps[k + 1] > this.breakPx;
    const strengths = lit.map((_, k) => {
      const inDark = riseAt(dark, k) / (darkLevel + NOISE_FLOOR);
      // Light that rises further out with no break in its stripes may be the far side of the thing's shadow.
      const mayEndShadow = riseAt(lit, k) > 0 && isCoded[k + 2] === 1 && !isBreak(k);
      const inLight = mayEndShadow ? inDark : riseAt(lit, k) / (litLevel + NOISE_FLOOR);
      return Math.sqrt((inLight * inLight + inDark * inDark) / 2);
    });
    const found: Vec2[] = [];
    for (let k = 3; k < lit.length - 3; k++) {
      const [before, here, after] = [strengths[k - 1], strengths[k], strengths[k + 1]];
      if (!(here > CONTRAST.least && here >= before && here > after)) continue;
      found.push([
        k - reach + (0.5 * (before - after)) / (before - 2 * here + after),
        here * (isBreak(k) ? BREAK_BONUS : 1),
      ]);
    }
    // An outline is usually the strongest edge near it, so texture beside one counts for little.
    return found
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_CANDIDATES)
      .map(([offset, strength]) => [offset, strength ** 2 / (found[0][1] * (found[0][1] + CONTRAST.half))]);
  }

  /** What the stripes do over the middle half of the line, where the edge is expected. */
  stripes(): EdgeSighting['stripes'] {
    const [from, to] = [this.reach >> 1, this.lit.length - (this.reach >> 1)];
    if (this.jumps.subarray(from, to).every((jump) => jump < this.breakPx)) return 'unbroken';
    return this.isCoded.subarray(from, to).includes(1) ? 'broken' : 'none';
  }

  private addLevels(k: number, u: number, v: number): void {
    const { width } = this.images.region;
    const { brightest, darkest, frames } = this;
    const left = Math.floor(u);
    const top = Math.floor(v);
    for (let corner = 0; corner < 4; corner++) {
      const at = (top + (corner >> 1)) * width + left + (corner & 1);
      const share = ((corner & 1 ? u - left : 1 - u + left) * (corner >> 1 ? v - top : 1 - v + top)) / 3;
      if (brightest[at] === 0) {
        let most = 0;
        let least = 255;
        for (let f = 0; f < frames.length; f++) {
          most = Math.max(most, frames[f][at]);
          least = Math.min(least, frames[f][at]);
        }
        brightest[at] = most;
        darkest[at] = least;
      }
      this.lit[k] += share * brightest[at];
      this.dark[k] += share * darkest[at];
    }
  }
}
