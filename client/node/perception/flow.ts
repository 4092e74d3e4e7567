import type { Vec3 } from '../../../shared/math/vec3.js';
import { type FlowLevel, flowPyramid, PAD } from './flow-pyramid.js';
import type { Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** From the finest level up. */
const EFFORT = [
  { warps: 4, sweeps: 8 },
  { warps: 5, sweeps: 8 },
  { warps: 2, sweeps: 7 },
];
/** A level with more cells only inherits the flow of the one above, which bounds the time when someone is close. */
const MOST_CELLS_REFINED = 3000;
const WEIGHT = { outline: 3, depth: 0.6, smoothness: 1, damping: 0.0005 };
/** Where Charbonnier's penalty turns from square to linear, in cover and in cells. */
const SOFTNESS = { outline: 0.15, depth: 0.075, smoothness: 0.075 };
/** Neighbours this far apart in depth pull on each other half as much. */
const EDGE_STEP_CELLS = 1.5;
const OVER_RELAXATION = 1.6;
/** A cell's equations are four neighbour weights, a right side, and the upper half of an inverse matrix. */
const RIGHT_SIDE = 4;
const INVERSE = 7;
const SYSTEM_SIZE = 13;
/** The squared slope of depth at which its weight is halved. */
const STEEP = 0.5;

const robustWeight = (squared: number, softness: number): number => 1 / Math.sqrt(1 + squared / (softness * softness));

/**
 * Dense motion of the foreground, in the image and in depth: coarse to fine with warping, robust penalties and
 * over-relaxation (Brox et al. 2004). Outline and depth take the place of brightness, with the change of depth as a third
 * unknown (Spies et al. 2002), and smoothness stops at steps in depth.
 */
export class DepthFlow {
  private before: FlowLevel[];
  private now: FlowLevel[];
  /** For each level, three numbers for each cell of the earlier frame, in that level's cells. */
  private readonly fields: Float32Array[];
  private systems = new Float32Array(0);

  constructor(private readonly view: SensorView) {
    this.before = flowPyramid(view);
    this.now = flowPyramid(view);
    this.fields = this.now.map(({ cover }) => new Float32Array(3 * cover.length));
  }

  /** Finds the flow from the foreground of the previous call to this one. */
  advance(foreground: Foreground): void {
    [this.before, this.now] = [this.now, this.before];
    for (let level = this.now.length - 1; level >= 0; level--) {
      this.now[level].draw(foreground);
      this.inherit(level);
      if (this.before[level].cells.length > MOST_CELLS_REFINED) continue;
      for (let warp = 0; warp < EFFORT[level].warps; warp++) {
        this.linearise(level);
        for (let half = 0; half < 2 * EFFORT[level].sweeps; half++) this.relax(level, half & 1);
      }
    }
  }

  /** How a cell of the earlier foreground moved: columns, rows, and millimetres of depth. */
  at(column: number, row: number): Vec3 {
    const [finest] = this.before;
    const size = 2 ** finest.level;
    const mm = finest.depthMm[finest.cellAt(column, row)];
    const flow: Vec3 = [0, 0, 0];
    this.sample(0, (column + 0.5) / size - 0.5 + PAD, (row + 0.5) / size - 0.5 + PAD, size, flow, 0);
    flow[2] *= 1000 * this.view.cellSize(mm);
    return flow;
  }

  private inherit(level: number): void {
    const { cells, width } = this.before[level];
    const field = this.fields[level];
    for (const cell of cells) {
      if (level === this.fields.length - 1) field.fill(0, 3 * cell, 3 * cell + 3);
      else
        this.sample(
          level + 1,
          ((cell % width) + PAD - 0.5) / 2,
          (((cell / width) | 0) + PAD - 0.5) / 2,
          2,
          field,
          3 * cell,
        );
    }
  }

  /** Interpolates a level's flow among the cells that bodies cover. */
  private sample(level: number, x: number, y: number, factor: number, out: Float32Array | Vec3, at: number): void {
    const { cover, width } = this.before[level];
    const field = this.fields[level];
    let total = 1e-9;
    let u = 0;
    let v = 0;
    let w = 0;
    for (let corner = 0; corner < 4; corner++) {
      const column = (x | 0) + (corner & 1);
      const row = (y | 0) + (corner >> 1);
      const cell = row * width + column;
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row)) * cover[cell];
      total += weight;
      u += weight * field[3 * cell];
      v += weight * field[3 * cell + 1];
      w += weight * field[3 * cell + 2];
    }
    out[at] = (factor * u) / total;
    out[at + 1] = (factor * v) / total;
    out[at + 2] = (factor * w) / total;
  }

  /** Writes each cell's equations about the present flow. */
  private linearise(level: number): void {
    const { cells, cover, depthMm, width, height } = this.before[level];
    const { cover: coverNow, depthMm: depthNow } = this.now[level];
    const field = this.fields[level];
    if (this.systems.length < SYSTEM_SIZE * cells.length)
      this.systems = new Float32Array(2 * SYSTEM_SIZE * cells.length);
    const { systems } = this;
    const cellsPerMmAtOneMm = 1 / (1000 * this.view.cellSize(1) * 2 ** this.now[level].level);
    for (let k = 0, at = 0; k < cells.length; k++, at += SYSTEM_SIZE) {
      const cell = cells[k];
      const u = field[3 * cell];
      const v = field[3 * cell + 1];
      const w = field[3 * cell + 2];
      const mm = depthMm[cell];
      const perMm = cellsPerMmAtOneMm / mm;

      let pull = WEIGHT.damping;
      for (let side = 0; side < 4; side++) {
        const other = cell + (side < 2 ? 1 : width) * (side & 1 ? 1 : -1);
        let weight = 0;
        if (cover[other] > 0) {
          const step = ((depthMm[other] - mm) * perMm) / EDGE_STEP_CELLS;
          const difference =
            (field[3 * other] - u) ** 2 + (field[3 * other + 1] - v) ** 2 + (field[3 * other + 2] - w) ** 2;
          weight = (WEIGHT.smoothness * robustWeight(difference, SOFTNESS.smoothness)) / (1 + step * step);
        }
        systems[at + side] = weight;
        pull += weight;
      }
      let uu = pull;
      let vv = pull;
      let ww = pull;
      let uv = 0;
      let uw = 0;
      let vw = 0;
      let ru = 0;
      let rv = 0;
      let rw = 0;

      const x = (cell % width) + u;
      const y = ((cell / width) | 0) + v;
      if (x >= PAD && y >= PAD && x < width - PAD - 1 && y < height - PAD - 1) {
        const corner = (y | 0) * width + (x | 0);
        const fx = x - (x | 0);
        const fy = y - (y | 0);
        const c00 = coverNow[corner];
        const c10 = coverNow[corner + 1];
        const c01 = coverNow[corner + width];
        const c11 = coverNow[corner + width + 1];
        const cx = ((c10 - c00) * (1 - fy) + (c11 - c01) * fy + (cover[cell + 1] - cover[cell - 1]) / 2) / 2;
        const cy = ((c01 - c00) * (1 - fx) + (c11 - c10) * fx + (cover[cell + width] - cover[cell - width]) / 2) / 2;
        const coverMiss = (c00 + (c10 - c00) * fx) * (1 - fy) + (c01 + (c11 - c01) * fx) * fy - cover[cell];
        const outline = WEIGHT.outline * robustWeight(coverMiss * coverMiss, SOFTNESS.outline);
        const coverSide = outline * (cx * u + cy * v - coverMiss);
        uu += outline * cx * cx;
        uv += outline * cx * cy;
        vv += outline * cy * cy;
        ru += cx * coverSide;
        rv += cy * coverSide;

        if (c00 * c10 * c01 * c11 > 0) {
          const d00 = depthNow[corner];
          const d10 = depthNow[corner + 1];
          const d01 = depthNow[corner + width];
          const d11 = depthNow[corner + width + 1];
          const dx = ((d10 - d00) * (1 - fy) + (d11 - d01) * fy) * perMm;
          const dy = ((d01 - d00) * (1 - fx) + (d11 - d10) * fx) * perMm;
          const depthMiss = ((d00 + (d10 - d00) * fx) * (1 - fy) + (d01 + (d11 - d01) * fx) * fy - mm) * perMm - w;
          // Dividing by the slope measures the miss across the surface, not along the ray.
          const across = 1 / (1 + (dx * dx + dy * dy) / STEEP);
          const depth =
            WEIGHT.depth * cover[cell] * across * robustWeight(across * depthMiss * depthMiss, SOFTNESS.depth);
          const depthSide = depth * (dx * u + dy * v - w - depthMiss);
          uu += depth * dx * dx;
          uv += depth * dx * dy;
          uw -= depth * dx;
          vv += depth * dy * dy;
          vw -= depth * dy;
          ww += depth;
          ru += dx * depthSide;
          rv += dy * depthSide;
          rw -= depthSide;
        }
      }
      const first = vv * ww - vw * vw;
      const second = uw * vw - uv * ww;
      const third = uv * vw - uw * vv;
      const inverse = 1 / (uu * first + uv * second + uw * third);
      systems[at + RIGHT_SIDE] = ru + WEIGHT.damping * u;
      systems[at + RIGHT_SIDE + 1] = rv + WEIGHT.damping * v;
      systems[at + RIGHT_SIDE + 2] = rw + WEIGHT.damping * w;
      systems[at + INVERSE] = first * inverse;
      systems[at + INVERSE + 1] = second * inverse;
      systems[at + INVERSE + 2] = third * inverse;
      systems[at + INVERSE + 3] = (uu * ww - uw * uw) * inverse;
      systems[at + INVERSE + 4] = (uv * uw - uu * vw) * inverse;
      systems[at + INVERSE + 5] = (uu * vv - uv * uv) * inverse;
    }
  }

  /** Every other cell from `first`, so that none has to wait for the one before it. */
  private relax(level: number, first: number): void {
    const { cells, width } = this.before[level];
    const f = this.fields[level];
    const s = this.systems;
    const row = 3 * width;
    for (let k = first, at = first * SYSTEM_SIZE; k < cells.length; k += 2, at += 2 * SYSTEM_SIZE) {
      const i = 3 * cells[k];
      const left = s[at];
      const right = s[at + 1];
      const up = s[at + 2];
      const down = s[at + 3];
      const u = s[at + RIGHT_SIDE] + left * f[i - 3] + right * f[i + 3] + up * f[i - row] + down * f[i + row];
      const v =
        s[at + RIGHT_SIDE + 1] + left * f[i - 2] + right * f[i + 4] + up * f[i + 1 - row] + down * f[i + 1 + row];
      const w =
        s[at + RIGHT_SIDE + 2] + left * f[i - 1] + right * f[i + 5] + up * f[i + 2 - row] + down * f[i + 2 + row];
      f[i] += OVER_RELAXATION * (s[at + INVERSE] * u + s[at + INVERSE + 1] * v + s[at + INVERSE + 2] * w - f[i]);
      f[i + 1] +=
        OVER_RELAXATION * (s[at + INVERSE + 1] * u + s[at + INVERSE + 3] * v + s[at + INVERSE + 4] * w - f[i + 1]);
      f[i + 2] +=
        OVER_RELAXATION * (s[at + INVERSE + 2] * u + s[at + INVERSE + 4] * v + s[at + INVERSE + 5] * w - f[i + 2]);
    }
  }
}
