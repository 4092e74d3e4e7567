import type { DepthBuffer } from '../geometry/depth-buffer.js';
import { resizeLens, unproject } from '../geometry/lens.js';
import { clamp } from '../math/scalar.js';
import { median } from '../math/statistics.js';
import type { Vec2, Vec3 } from '../math/vec3.js';
import { type ProjectorReflection, REFLECTION_GRID, REFLECTION_UNIT } from '../rig/rig.js';

const { width: COLUMNS, height: ROWS } = REFLECTION_GRID;
const MOVED_M = 0.08;
/** Neighbouring cells whose depths differ by this share count half as much as those on one surface. */
const OTHER_SURFACE = 0.06;
/** In cells: how far a measured colour is carried into what no camera saw. */
const SPREAD = 6;
/** Readings that differ by less than this share are taken for one colour and the camera's noise. */
const SAME_LIGHT = 0.08;
const SLOPE_STEP = 0.003;

/** How much of one projector's white comes back from each part of its picture, in the room as it is now. */
export class ReturnedLight {
  /** RGB for each cell. */
  readonly light = new Float32Array(3 * COLUMNS * ROWS);
  /** Inverse depth; 0 where the room's model has nothing. */
  readonly nearness = new Float32Array(COLUMNS * ROWS);
  /** Light over what distance and angle explain: the surface's colour times the lamp's. 0 where it is not known. */
  private readonly colors = new Float32Array(3 * COLUMNS * ROWS);
  private readonly strengths = new Float32Array(COLUMNS * ROWS);

  constructor(
    private readonly reach: DepthBuffer,
    measured?: ProjectorReflection,
  ) {
    const grid = resizeLens(reach.lens, COLUMNS, ROWS);
    for (let cell = 0; cell < COLUMNS * ROWS; cell++) {
      const ray = unproject(grid, cell % COLUMNS, Math.floor(cell / COLUMNS));
      this.nearness[cell] = ray ? reach.inverseDepthAlong(ray) : 0;
      if (!ray || this.nearness[cell] === 0) continue;
      this.strengths[cell] = strengthAlong(reach, ray, this.nearness[cell]);
      if (!measured || Math.abs(measured.depthMm[cell] / 1000 - 1 / this.nearness[cell]) > MOVED_M) continue;
      for (let i = 3 * cell; i < 3 * cell + 3; i++) {
        this.light[i] = denoised(measured.light, i) / REFLECTION_UNIT;
        this.colors[i] = this.light[i] / this.strengths[cell];
      }
    }
  }

  /** Null when nothing was measured. */
  typicalColor(): Vec3 | null {
    const channels = [0, 1, 2].map((channel) => this.colors.filter((value, i) => i % 3 === channel && value > 0));
    return channels[0].length > 0 ? (channels.map(median) as Vec3) : null;
  }

  /** Gives what was not measured the colour of its neighbours on the same surface, or else a typical one. */
  complete(typical: Vec3): void {
    const { colors, nearness } = this;
    for (let round = 0; round < SPREAD; round++) {
      const known = colors.slice();
      for (let cell = 0; cell < nearness.length; cell++) {
        if (known[3 * cell] > 0 || nearness[cell] === 0) continue;
        const sources = [cell - 1, cell + 1, cell - COLUMNS, cell + COLUMNS].filter(
          (other) => known[3 * other] > 0 && Math.abs(nearness[other] / nearness[cell] - 1) < OTHER_SURFACE,
        );
        for (const other of sources)
          for (let channel = 0; channel < 3; channel++)
            colors[3 * cell + channel] += known[3 * other + channel] / sources.length;
      }
    }
    this.light.forEach((value, i) => {
      this.light[i] = value || (colors[i] || typical[i % 3]) * this.strengths[Math.floor(i / 3)];
    });
  }

  /** Writes the light at a pixel. Cells at another depth count for little, so furniture has no halo. */
  lightAt(pixel: Vec2, nearness: number, result: Vec3): void {
    const { width, height } = this.reach.lens;
    const x = clamp(((pixel[0] + 0.5) * COLUMNS) / width - 0.5, -0.49, COLUMNS - 0.51);
    const y = clamp(((pixel[1] + 0.5) * ROWS) / height - 0.5, -0.49, ROWS - 0.51);
    let total = 1e-12;
    result[0] = result[1] = result[2] = 0;
    for (let corner = 0; corner < 4; corner++) {
      const column = Math.floor(x) + (corner & 1);
      const row = Math.floor(y) + (corner >> 1);
      const cell = clamp(row, 0, ROWS - 1) * COLUMNS + clamp(column, 0, COLUMNS - 1);
      if (this.nearness[cell] === 0) continue;
      const gap = (this.nearness[cell] / nearness - 1) / OTHER_SURFACE;
      const weight = ((1.001 - Math.abs(x - column)) * (1.001 - Math.abs(y - row))) / (1 + gap * gap * gap * gap);
      for (let channel = 0; channel < 3; channel++) result[channel] += weight * this.light[3 * cell + channel];
      total += weight;
    }
    for (let channel = 0; channel < 3; channel++) result[channel] /= total;
  }
}

/** One channel of a cell, averaged with the pairs of opposite neighbours that are like it. Slopes and edges both stay. */
function denoised(light: ProjectorReflection['light'], i: number): number {
  const column = Math.floor(i / 3) % COLUMNS;
  const steps = column > 0 && column < COLUMNS - 1 ? [1, COLUMNS - 1, COLUMNS, COLUMNS + 1] : [COLUMNS];
  const isAlike = (other: number): boolean => Math.abs(light[other] - light[i]) < SAME_LIGHT * light[i];
  const pairs = steps.filter((step) => isAlike(i - 3 * step) && isAlike(i + 3 * step));
  return (
    pairs.reduce((total, step) => total + light[i - 3 * step] + light[i + 3 * step], light[i]) / (1 + 2 * pairs.length)
  );
}

/**
 * The light on a surface from a lamp that lights a facing wall evenly: cos(incidence) × distance / depth³. Inverse depth
 * is a·x + b·y + c on a plane, whose distance from the lamp is 1 / |(a, b, c)|.
 */
function strengthAlong(reach: DepthBuffer, [x, y]: Vec3, nearness: number): number {
  const slope = (dx: number, dy: number): number => {
    const ahead = reach.inverseDepthAlong([x + dx, y + dy, 1]) - nearness;
    const behind = nearness - reach.inverseDepthAlong([x - dx, y - dy, 1]);
    // The gentler side, since the other may be across an edge.
    return (Math.abs(ahead) < Math.abs(behind) ? ahead : behind) / SLOPE_STEP;
  };
  const [a, b] = [slope(SLOPE_STEP, 0), slope(0, SLOPE_STEP)];
  return nearness ** 3 / Math.hypot(a, b, nearness - a * x - b * y);
}
