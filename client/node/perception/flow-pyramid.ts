import type { Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** Halvings of the grid of cells. Refining on the grid itself would triple the time, and gains 2% at most. */
const LEVELS = [1, 2, 3];
/** Empty cells around each level, so that blurring and sampling need no bounds checks. */
export const PAD = 3;
const BLUR = [0.25, 0.5, 0.25];

/** The foreground at one scale, blurred. Only the cells that bodies cover are ever touched. */
export class FlowLevel {
  readonly width: number;
  readonly height: number;
  /** How much of each cell is body, from 0 to 1. Its slope is the outline. */
  readonly cover: Float32Array;
  readonly depthMm: Float32Array;
  /** The cells with any cover. */
  cells: number[] = [];
  private readonly counts: Float32Array;
  private readonly sums: Float32Array;

  constructor(
    private readonly view: SensorView,
    readonly level: number,
  ) {
    this.width = (view.columns >> level) + 1 + 2 * PAD;
    this.height = (view.rows >> level) + 1 + 2 * PAD;
    [this.cover, this.depthMm, this.counts, this.sums] = [0, 1, 2, 3].map(
      () => new Float32Array(this.width * this.height),
    );
  }

  /** The cell of this level that holds a cell of the foreground's grid. */
  cellAt(column: number, row: number): number {
    return ((row >> this.level) + PAD) * this.width + (column >> this.level) + PAD;
  }

  draw(foreground: Foreground): void {
    const { cover, depthMm, counts, sums, width } = this;
    const { columns } = this.view;
    for (const cell of this.cells) cover[cell] = depthMm[cell] = 0;
    const filled: number[] = [];
    for (const source of foreground.cells) {
      const cell = this.cellAt(source % columns, (source / columns) | 0);
      if (counts[cell]++ === 0) filled.push(cell);
      sums[cell] += foreground.depthMm[source];
    }
    const cells: number[] = [];
    const share = 1 / 4 ** this.level;
    for (const cell of filled) {
      for (let down = 0; down < 3; down++) {
        for (let across = 0; across < 3; across++) {
          const target = cell + (down - 1) * width + across - 1;
          const weight = share * BLUR[down] * BLUR[across];
          if (cover[target] === 0) cells.push(target);
          cover[target] += weight * counts[cell];
          depthMm[target] += weight * sums[cell];
        }
      }
      counts[cell] = sums[cell] = 0;
    }
    for (const cell of cells) depthMm[cell] /= cover[cell];
    this.cells = cells;
  }
}

export const flowPyramid = (view: SensorView): FlowLevel[] => LEVELS.map((level) => new FlowLevel(view, level));
