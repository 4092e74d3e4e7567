import type { Raster } from '../geometry/raster.js';
import type { Vec3 } from '../math/vec3.js';
import { FloorMap, floorYOf } from './floor-map.js';
import type { Room } from './room.js';
import { KEEP_OUT, tagsAt } from './tags.js';

export const MAX_REACH_HEIGHT_M = 1.9;
/** From the middle of a player who leans forward. */
const LEANING_REACH_M = 0.85;
const STANDING_CLEARANCE_M = 0.12;
/** A smaller island of free floor is a nook behind furniture. */
const MIN_STANDING_AREA_M2 = 0.3;

/** What a player can touch without climbing on anything. */
export class Reach {
  private readonly standing: Raster;
  private readonly floorY: number;

  constructor(private readonly room: Room) {
    const map = new FloorMap(room);
    this.floorY = floorYOf(room);
    this.standing = map.raster.blank();
    const { cells, cellM } = this.standing;
    const step = Math.max(cellM, STANDING_CLEARANCE_M);
    for (let i = 0; i < cells.length; i++) {
      const { 0: x, 1: z } = this.standing.centreOf(i);
      cells[i] = Number(
        map.isFree(x, z) &&
          map.isFree(x - step, z) &&
          map.isFree(x + step, z) &&
          map.isFree(x, z - step) &&
          map.isFree(x, z + step),
      );
    }
    for (const island of this.standing.islands())
      if (island.length * cellM ** 2 < MIN_STANDING_AREA_M2) for (const i of island) cells[i] = 0;
  }

  includes(point: Vec3, [normalX, , normalZ]: Vec3 = [0, 1, 0]): boolean {
    const [x, y, z] = point;
    if (y - this.floorY > MAX_REACH_HEIGHT_M || tagsAt(this.room, point).includes(KEEP_OUT)) return false;
    const { cellM } = this.standing;
    // With no floor seen, height is all that is known.
    if (this.room.plan.rooms.length === 0 || this.standing.at(x, z)) return true;
    const isUpright = Math.hypot(normalX, normalZ) > 0.5;
    for (let dz = -LEANING_REACH_M; dz <= LEANING_REACH_M; dz += cellM) {
      for (let dx = -LEANING_REACH_M; dx <= LEANING_REACH_M; dx += cellM) {
        const isInFront = !isUpright || dx * normalX + dz * normalZ > 0;
        if (isInFront && dx * dx + dz * dz <= LEANING_REACH_M ** 2 && this.standing.at(x + dx, z + dz)) return true;
      }
    }
    return false;
  }
}
