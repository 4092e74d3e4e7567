import { maxBy } from '../math/statistics.js';
import type { Vec3 } from '../math/vec3.js';
import { worldToBox } from '../room/tags.js';
import { type Box, bottomOf, levelDistance, topOf } from './box.js';
import { BODY_M, type SpaceGrid } from './space-grid.js';

const HALF_BODY_M = 0.24;
/** From the middle of a person to the near side of what they touch. */
const EASY_REACH_M = 0.7;
/** A taller item, such as a wardrobe, is used from its front only. */
const TALL_M = 1;
/** Standing room of this much may be shut in behind items. */
const MAX_LOST_M2 = 0.25;
/** Without a door, a smaller patch of standing room is a nook that nobody gets into. */
const MIN_AREA_M2 = 1;

export type Blockage = { kind: 'door' | 'floor' } | { kind: 'item'; box: Box };

/** Where a person can walk, and whether a set of boxes leaves that intact. */
export class Walkways {
  /** For each column of the empty room, the number of its connected area; 0 where nobody fits. */
  private readonly areaOf: Int32Array;
  /** A list of columns for each side of each door. */
  private readonly doorsteps: number[][];
  private readonly isEntered: boolean[];
  private readonly obstructed = new WeakMap<Box, number[]>();
  private readonly approaches = new WeakMap<Box, number[]>();
  private readonly stack: Int32Array;

  constructor(
    private readonly grid: SpaceGrid,
    doorZones: Box[],
  ) {
    this.stack = new Int32Array(grid.clearance.length);
    this.areaOf = Int32Array.from(grid.clearance, (metres) => (metres >= HALF_BODY_M ? -1 : 0));
    const parts = this.floodFill(this.areaOf);
    this.doorsteps = doorZones.flatMap((zone) => {
      const columns = grid.columnsNear(zone, 0).filter((i) => this.areaOf[i] > 0);
      return [...new Set(columns.map((i) => this.areaOf[i]))].map((area) =>
        columns.filter((i) => this.areaOf[i] === area),
      );
    });
    const largest = maxBy(parts, ({ size }) => size);
    const withDoors = new Set(this.doorsteps.map(([i]) => this.areaOf[i]));
    this.isEntered = [
      false,
      ...parts.map(
        (part, i) => part === largest || withDoors.has(i + 1) || part.size * grid.floor.cellM ** 2 >= MIN_AREA_M2,
      ),
    ];
  }

  /** The first thing that `boxes` shut a person out from: a door, the open floor, or one of `toReach`. */
  blockageBy(boxes: readonly Box[], toReach: readonly Box[]): Blockage | null {
    const { areaOf, isEntered } = this;
    // Where no floor was seen, nothing is known about walking.
    if (isEntered.length === 1) return null;
    const partOf = new Int32Array(areaOf.length);
    for (let i = 0; i < areaOf.length; i++) if (isEntered[areaOf[i]]) partOf[i] = -1;
    for (const box of boxes) for (const i of this.obstructedBy(box)) partOf[i] = 0;
    const parts = this.floodFill(partOf);

    // The largest part of each area is its open floor.
    const mainOf = new Map<number, number>();
    let lost = 0;
    for (const [i, { size, start }] of [...parts.entries()].sort((a, b) => b[1].size - a[1].size)) {
      if (mainOf.has(areaOf[start])) lost += size;
      else mainOf.set(areaOf[start], i + 1);
    }
    const isOpen = (i: number): boolean => partOf[i] === mainOf.get(areaOf[i]);
    if (!this.doorsteps.every((columns) => columns.some(isOpen))) return { kind: 'door' };
    if (lost * this.grid.floor.cellM ** 2 > MAX_LOST_M2) return { kind: 'floor' };
    const box = toReach.find((each) => !this.approachesTo(each).some(isOpen));
    return box ? { kind: 'item', box } : null;
  }

  private obstructedBy(box: Box): number[] {
    let columns = this.obstructed.get(box);
    if (!columns) {
      const floorY = this.grid.frame.centre[1];
      const isInTheWay = topOf(box) > floorY + BODY_M.from && bottomOf(box) < floorY + BODY_M.to;
      columns = isInTheWay ? this.grid.columnsNear(box, HALF_BODY_M) : [];
      this.obstructed.set(box, columns);
    }
    return columns;
  }

  /** Where to stand to touch a box: not behind it, and not beyond a wall. */
  private approachesTo(box: Box): number[] {
    let columns = this.approaches.get(box);
    if (!columns) {
      const { grid, areaOf, isEntered } = this;
      const [width, height, depth] = box.size;
      const isFacing = ([x, , z]: Vec3): boolean =>
        height > TALL_M ? z > depth / 2 && Math.abs(x) < width / 2 + HALF_BODY_M / 2 : z > -depth / 2;
      const near = grid
        .columnsNear(box, EASY_REACH_M)
        .filter((i) => isEntered[areaOf[i]] && isFacing(worldToBox(box, grid.centreOf(i))));
      const nearest = maxBy(near, (i) => -levelDistance(box, grid.centreOf(i))) ?? 0;
      columns = near.filter((i) => areaOf[i] === areaOf[nearest]);
      this.approaches.set(box, columns);
    }
    return columns;
  }

  /** Numbers each connected group of -1 from 1 up. The grid's border is never walkable, so steps need no bounds. */
  private floodFill(labels: Int32Array): { start: number; size: number }[] {
    const { stack } = this;
    const steps = [1, -1, this.grid.floor.width, -this.grid.floor.width];
    const parts: { start: number; size: number }[] = [];
    for (let start = labels.indexOf(-1); start >= 0; start = labels.indexOf(-1, start)) {
      const label = parts.length + 1;
      let size = 0;
      labels[start] = label;
      stack[size++] = start;
      for (let done = 0; done < size; done++) {
        for (let side = 0; side < 4; side++) {
          const next = stack[done] + steps[side];
          if (labels[next] !== -1) continue;
          labels[next] = label;
          stack[size++] = next;
        }
      }
      parts.push({ start, size });
    }
    return parts;
  }
}
