import { boundsOf, type Outline } from './polygon.js';

export const OUTSIDE = 0;
export const INSIDE = 1;
/** An edge passes through the cell, or within a micrometre of it. */
export const MIXED = 2;

const EDGE_MARGIN_M = 1e-6;

/** An outline on a square grid, which settles every question that is not about the neighbourhood of an edge. */
export class OutlineRaster {
  readonly left: number;
  readonly bottom: number;
  readonly cellsPerMetre: number;
  readonly columns: number;
  readonly rows: number;
  readonly cells: Uint8Array;
  /** A summed-area table of the cells that are not INSIDE. */
  private readonly doubtful: Int32Array;

  constructor(outline: Outline, cellsAcross: number) {
    const { min, max } = outline.some((ring) => ring.length > 0) ? boundsOf(outline) : { min: [0, 0], max: [0, 0] };
    this.cellsPerMetre = cellsAcross / Math.max(max[0] - min[0], max[1] - min[1], 0.01);
    this.left = min[0] - 0.5 / this.cellsPerMetre;
    this.bottom = min[1] - 0.5 / this.cellsPerMetre;
    this.columns = Math.ceil((max[0] - min[0]) * this.cellsPerMetre) + 2;
    this.rows = Math.ceil((max[1] - min[1]) * this.cellsPerMetre) + 2;
    this.cells = new Uint8Array(this.columns * this.rows);
    this.fill(outline);
    const stride = this.columns + 1;
    this.doubtful = new Int32Array(stride * (this.rows + 1));
    for (let row = 0; row < this.rows; row++) {
      for (let column = 0, inRow = 0; column < this.columns; column++) {
        if (this.cells[row * this.columns + column] !== INSIDE) inRow++;
        this.doubtful[(row + 1) * stride + column + 1] = this.doubtful[row * stride + column + 1] + inRow;
      }
    }
  }

  /** Whether a block of cells, ends included, is wholly inside. */
  isAllInside(column0: number, row0: number, column1: number, row1: number): boolean {
    const { doubtful } = this;
    const low = row0 * (this.columns + 1);
    const high = (row1 + 1) * (this.columns + 1);
    return (
      doubtful[high + column1 + 1] - doubtful[high + column0] === doubtful[low + column1 + 1] - doubtful[low + column0]
    );
  }

  private fill(outline: Outline): void {
    const { cells, columns, left, bottom, cellsPerMetre } = this;
    const margin = EDGE_MARGIN_M * cellsPerMetre;
    // First each edge flips the cell after it along its rows' centre lines, then a running parity spreads the flips.
    const flips = new Uint8Array(cells.length);
    for (const ring of outline) {
      const points = ring.map(([x, y]) => [(x - left) * cellsPerMetre, (y - bottom) * cellsPerMetre]);
      points.forEach((a, i) => {
        const b = points[(i + 1) % points.length];
        const [[x0, y0], [x1, y1]] = a[1] <= b[1] ? [a, b] : [b, a];
        const xAt = (y: number): number => (y <= y0 ? x0 : y >= y1 ? x1 : x0 + ((x1 - x0) * (y - y0)) / (y1 - y0));
        for (let row = Math.floor(y0 - margin); row <= y1 + margin; row++) {
          const [enters, leaves] = [xAt(row - 2 * margin), xAt(row + 1 + 2 * margin)];
          const first = Math.floor(Math.min(enters, leaves) - margin);
          cells.fill(MIXED, row * columns + first, row * columns + Math.floor(Math.max(enters, leaves) + margin) + 1);
          if (y0 <= row + 0.5 && row + 0.5 < y1) flips[row * columns + Math.round(xAt(row + 0.5))] ^= 1;
        }
      });
    }
    for (let cell = 0, parity = 0; cell < cells.length; cell++) {
      parity ^= flips[cell];
      if (cells[cell] !== MIXED) cells[cell] = parity ? INSIDE : OUTSIDE;
    }
  }
}
