import type { Vec2 } from '../math/vec3.js';
import type { Bounds, Outline } from './polygon.js';

/** One byte for each square cell of a rectangle of the plane. */
export class Raster {
  readonly origin: Vec2;
  readonly width: number;
  readonly height: number;
  readonly cells: Uint8Array;

  /** `origin`, the low corner of the first cell, lies `marginCells` outside the bounds. */
  constructor(
    private readonly bounds: Bounds,
    readonly cellM: number,
    private readonly marginCells = 0,
  ) {
    const { min, max } = bounds;
    this.origin = [min[0] - marginCells * cellM, min[1] - marginCells * cellM];
    [this.width, this.height] = [0, 1].map(
      (axis) => Math.max(1, Math.ceil((max[axis] - min[axis]) / cellM)) + 2 * marginCells,
    );
    this.cells = new Uint8Array(this.width * this.height);
  }

  /** An empty raster with the same cells. */
  blank(): Raster {
    return new Raster(this.bounds, this.cellM, this.marginCells);
  }

  /** -1 outside the raster. */
  indexAt(x: number, y: number): number {
    const column = Math.floor((x - this.origin[0]) / this.cellM);
    const row = Math.floor((y - this.origin[1]) / this.cellM);
    return column >= 0 && row >= 0 && column < this.width && row < this.height ? row * this.width + column : -1;
  }

  at(x: number, y: number): number {
    const index = this.indexAt(x, y);
    return index < 0 ? 0 : this.cells[index];
  }

  mark(x: number, y: number, value = 1): void {
    const index = this.indexAt(x, y);
    if (index >= 0) this.cells[index] = value;
  }

  centreOf(index: number): Vec2 {
    const { origin, width, cellM } = this;
    return [origin[0] + ((index % width) + 0.5) * cellM, origin[1] + (Math.floor(index / width) + 0.5) * cellM];
  }

  /** Marks the cells along a line so closely that no diagonal step gets through. */
  line([x0, y0]: Vec2, [x1, y1]: Vec2, value = 1): void {
    const steps = Math.ceil((2 * Math.hypot(x1 - x0, y1 - y0)) / this.cellM) || 1;
    for (let step = 0, lastY = y0; step <= steps; step++) {
      const x = x0 + ((x1 - x0) * step) / steps;
      const y = y0 + ((y1 - y0) * step) / steps;
      this.mark(x, lastY, value);
      this.mark(x, y, value);
      lastY = y;
    }
  }

  /** Marks the cells whose centres are inside an outline. */
  fill(outline: Outline, value = 1): void {
    const { origin, width, height, cellM } = this;
    const crossings = new Map<number, number[]>();
    for (const ring of outline) {
      ring.forEach(([x0, y0], i) => {
        const [x1, y1] = ring[(i + 1) % ring.length];
        const first = Math.max(0, Math.ceil((Math.min(y0, y1) - origin[1]) / cellM - 0.5));
        const end = Math.min(height, Math.ceil((Math.max(y0, y1) - origin[1]) / cellM - 0.5));
        for (let row = first; row < end; row++) {
          const x = x0 + ((origin[1] + (row + 0.5) * cellM - y0) * (x1 - x0)) / (y1 - y0);
          const column = Math.min(width, Math.max(0, Math.ceil((x - origin[0]) / cellM - 0.5)));
          if (!crossings.get(row)?.push(column)) crossings.set(row, [column]);
        }
      });
    }
    for (const [row, columns] of crossings) {
      columns.sort((a, b) => a - b);
      for (let i = 0; i + 1 < columns.length; i += 2)
        this.cells.fill(value, row * width + columns[i], row * width + columns[i + 1]);
    }
  }

  /** The cells of each group of marked cells that join side to side. */
  islands(): number[][] {
    const { cells, width } = this;
    const isDone = new Uint8Array(cells.length);
    const islands: number[][] = [];
    for (let start = 0; start < cells.length; start++) {
      if (!cells[start] || isDone[start]) continue;
      const island = [start];
      isDone[start] = 1;
      for (const i of island) {
        for (const next of [i - width, i + width, i % width > 0 ? i - 1 : i, (i + 1) % width > 0 ? i + 1 : i]) {
          if (!cells[next] || isDone[next]) continue;
          isDone[next] = 1;
          island.push(next);
        }
      }
      islands.push(island);
    }
    return islands;
  }
}
