import { pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import { darkHair } from './dark-hair.js';
import type { SensorView } from './sensor-view.js';

/** A connected piece of something that is not the room. */
export interface Blob {
  cells: number[];
  /** As the sensor sees it. */
  areaM2: number;
  /** The part that hides a known piece of the room, well behind it. Flicker where the room gives no reading has none. */
  hidingAreaM2: number;
  /** Whether it runs off the image. */
  isCut: boolean;
}

const MIN_BLOB = { cells: 6, areaM2: 0.004 };
/** Noise and interference hug the room's surfaces. Part of a real thing stands clear of them. */
const STANDS_CLEAR = { mm: 50, cells: 4 };
const WELL_BEHIND_SHARE = 0.05;
const BORDER_CELLS = 2;
/** Of a body's cells, every so many are tried for whether it comes near something. */
const SAMPLING = 5;

/** The largest step in depth between neighbouring cells of one body. */
const sameBodyStepMm = (mm: number): number => 50 + 0.015 * mm;

/** What stands in front of the room in one frame, on the grid of cells. */
export class Foreground {
  time = Number.NaN;
  blobs: Blob[] = [];
  /** The cells of all blobs, row by row. */
  cells: number[] = [];
  /** 0 outside the blobs. */
  readonly depthMm: Uint16Array;
  /** World xyz for each cell of a blob. */
  readonly points: Float32Array;
  /** How many cells lie between a cell and its body's outline. */
  readonly inset: Float32Array;
  private readonly marks: Uint8Array;

  constructor(private readonly view: SensorView) {
    const count = view.columns * view.rows;
    this.depthMm = new Uint16Array(count);
    this.points = new Float32Array(3 * count);
    this.inset = new Float32Array(count);
    this.marks = new Uint8Array(count);
  }

  find(image: Uint16Array, time: number, background: Background): void {
    const { view, depthMm, marks } = this;
    this.time = time;
    const [nearer, holes]: number[][] = [[], []];
    this.markNearer(image, background, nearer, holes);
    this.blobs = [];
    for (const cells of takeBlobs(marks, nearer, view.columns, this.isJoined)) {
      const blob = cells.length >= MIN_BLOB.cells && this.measure(cells, background);
      if (blob) this.blobs.push(blob);
      else for (const cell of cells) depthMm[cell] = 0;
    }
    this.cells = nearer.filter((cell) => depthMm[cell] > 0);
    if (this.cells.length > 0) this.fillHair(holes);
    this.measureInsets();
  }

  readonly isJoined = (a: number, b: number): boolean =>
    Math.abs(this.depthMm[a] - this.depthMm[b]) < sameBodyStepMm(this.depthMm[a]);

  blobOf(cell: number): Blob {
    return this.blobs.find(({ cells }) => cells.includes(cell)) as Blob;
  }

  pointOf(cell: number): Vec3 {
    return pointAt(this.points, cell);
  }

  centroidOf(cells: number[]): Vec3 {
    const mean: Vec3 = [0, 0, 0];
    for (const cell of cells)
      for (let axis = 0; axis < 3; axis++) mean[axis] += this.points[3 * cell + axis] / cells.length;
    return mean;
  }

  topOf(cells: number[]): Vec3 {
    const { points } = this;
    return this.pointOf(cells.reduce((top, cell) => (points[3 * cell + 1] > points[3 * top + 1] ? cell : top)));
  }

  /** From a point to the nearest of some cells. */
  gapTo(cells: number[], [x, y, z]: Vec3): number {
    const { points } = this;
    let least = Number.POSITIVE_INFINITY;
    for (const cell of cells)
      least = Math.min(
        least,
        (points[3 * cell] - x) ** 2 + (points[3 * cell + 1] - y) ** 2 + (points[3 * cell + 2] - z) ** 2,
      );
    return Math.sqrt(least);
  }

  /** Quicker than `gapTo`, and a few centimetres less exact. */
  comesNear(cells: number[], point: Vec3, reach: number): boolean {
    for (let k = 0; k < cells.length; k += SAMPLING) if (this.isNear(cells[k], point, reach)) return true;
    return false;
  }

  /** Whether a cell of a blob is within `reach` of a point. It runs for every cell, so it allocates nothing. */
  isNear(cell: number, point: Vec3, reach: number): boolean {
    const { points } = this;
    const at = 3 * cell;
    return (
      (points[at] - point[0]) ** 2 + (points[at + 1] - point[1]) ** 2 + (points[at + 2] - point[2]) ** 2 < reach * reach
    );
  }

  isAtBorder(cell: number): boolean {
    const { columns, rows } = this.view;
    const column = cell % columns;
    const row = (cell - column) / columns;
    return Math.min(column, row, columns - 1 - column, rows - 1 - row) <= BORDER_CELLS;
  }

  /** Lists the cells that read nearer than the room, and those that give no reading where the room does. */
  private markNearer(image: Uint16Array, background: Background, nearer: number[], holes: number[]): void {
    const { depthMm, marks } = this;
    const { columns, rows, stride, lens } = this.view;
    const { nearerThanMm, depthMm: roomMm } = background;
    depthMm.fill(0);
    // The outermost cells stay empty, so that every other cell has all its neighbours.
    for (let row = 1; row < rows - 1; row++) {
      let pixel = stride * (row * lens.width + 1);
      for (let cell = row * columns + 1, end = cell + columns - 2; cell < end; cell++, pixel += stride) {
        const mm = image[pixel];
        if (mm >= nearerThanMm[pixel]) continue;
        if (mm === 0) {
          if (roomMm[pixel] > 0) holes.push(cell);
          continue;
        }
        depthMm[cell] = mm;
        marks[cell] = 1;
        nearer.push(cell);
      }
    }
  }

  /** Places the cells in the world. Null if they are noise. */
  private measure(cells: number[], { nearerThanMm, depthMm: roomMm }: Background): Blob | null {
    const { view, depthMm, points } = this;
    const blob: Blob = { cells, areaM2: 0, hidingAreaM2: 0, isCut: false };
    const point: Vec3 = [0, 0, 0];
    let clear = 0;
    for (const cell of cells) {
      const pixel = view.pixelOf(cell);
      const cellArea = view.cellSize(depthMm[cell]) ** 2;
      blob.areaM2 += cellArea;
      if (roomMm[pixel] - depthMm[cell] > WELL_BEHIND_SHARE * depthMm[cell]) blob.hidingAreaM2 += cellArea;
      if (nearerThanMm[pixel] - depthMm[cell] > STANDS_CLEAR.mm) clear++;
      blob.isCut ||= this.isAtBorder(cell);
      view.pointAt(pixel, depthMm[cell], point);
      for (let axis = 0; axis < 3; axis++) points[3 * cell + axis] = point[axis];
    }
    return blob.areaM2 >= MIN_BLOB.areaM2 && clear >= STANDS_CLEAR.cells ? blob : null;
  }

  private fillHair(holes: number[]): void {
    const { view, depthMm, points } = this;
    const hair = darkHair(view, this, holes, this.marks);
    for (const { cells, mm, blob } of hair) {
      for (const cell of cells) {
        depthMm[cell] = mm;
        points.set(view.pointAt(view.pixelOf(cell), mm), 3 * cell);
        blob.cells.push(cell);
        this.cells.push(cell);
        blob.isCut ||= this.isAtBorder(cell);
      }
      blob.areaM2 += cells.length * view.cellSize(mm) ** 2;
    }
    if (hair.length > 0) this.cells.sort((a, b) => a - b);
  }

  /** A chamfer distance transform in two sweeps. A step in depth is an outline too. */
  private measureInsets(): void {
    const { cells, inset } = this;
    for (const cell of cells) inset[cell] = Number.POSITIVE_INFINITY;
    for (const cell of cells) this.lowerInset(cell, -1);
    for (let k = cells.length - 1; k >= 0; k--) this.lowerInset(cells[k], 1);
  }

  /** By way of the cell beside it and the three in the next row, on one side. */
  private lowerInset(cell: number, sign: number): void {
    const { depthMm, inset } = this;
    const step = 2 * sameBodyStepMm(depthMm[cell]);
    for (let k = -1; k <= 2; k++) {
      const other = k === 2 ? cell + sign : cell + sign * this.view.columns + k;
      const length = k & 1 ? Math.SQRT2 : 1;
      const via = Math.abs(depthMm[other] - depthMm[cell]) < step ? inset[other] + length : length / 2;
      if (via < inset[cell]) inset[cell] = via;
    }
  }
}
