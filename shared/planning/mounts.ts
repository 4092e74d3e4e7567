import { RefusedError } from '../errors.js';
import { boundsOf, clearance } from '../geometry/polygon.js';
import { Raster } from '../geometry/raster.js';
import { UP, type Vec3 } from '../math/vec3.js';
import type { Tag } from '../room/room.js';
import { rangesOf, SENSOR_MAKES } from '../room/sensor-makes.js';
import { distanceToBox } from '../room/tags.js';
import type { PlanRequest } from './request.js';
import type { Survey } from './survey.js';

/** If a room has any of these tags, such as around a truss, units hang only there. */
export const MOUNT = 'mount';
/** No unit hangs above or below this. */
export const NO_MOUNT = 'no-mount';

const CELL_M = 0.1;
const BELOW_CEILING_M = 0.2;
const FROM_WALL_M = { nearest: 0.25, onBracket: 0.4 };
const CLEAR_M = 0.15;
/** Lower than this, a unit is in people's way. */
const HEADROOM_M = 2;
/** A sensor covers most floor from about this share of its range. Under a higher ceiling it hangs on a pole. */
const HEIGHT_PER_RANGE = 0.7;

/** Where units may hang. */
export class Mounts {
  /** The cells that the plan and the tags allow. The mesh has its say in `at`. */
  readonly places: [x: number, z: number][];
  private readonly grid: Raster;
  private readonly known = new Map<number, Vec3 | null>();
  private readonly trusses: Tag[];
  private readonly highestY: number;

  constructor(
    private readonly survey: Survey,
    private readonly request: PlanRequest,
  ) {
    const { room, space } = survey;
    this.trusses = room.tags.filter(({ name }) => name === MOUNT);
    const barred = room.tags.filter(({ name }) => name === NO_MOUNT);
    const ranges = rangesOf(SENSOR_MAKES[request.sensor]);
    const range = request.on.includes('floor') ? ranges.foot : ranges.touch;
    this.highestY = space.floorY + (request.height ?? Math.max(HEADROOM_M + BELOW_CEILING_M, HEIGHT_PER_RANGE * range));
    this.grid = new Raster(boundsOf(space.outline), CELL_M);
    const { cells } = this.grid;
    for (let cell = 0; cell < cells.length; cell++) {
      const [x, z] = this.grid.centreOf(cell);
      const gap = clearance(space.outline, [x, z]);
      const isHeld =
        this.trusses.length > 0
          ? this.trusses.some(isOver(x, z))
          : request.mount === 'ceiling' || gap <= FROM_WALL_M.onBracket;
      cells[cell] = Number(gap >= FROM_WALL_M.nearest - 1e-6 && isHeld && !barred.some(isOver(x, z)));
    }
    this.places = [...cells.keys()].filter((cell) => cells[cell]).map((cell) => this.grid.centreOf(cell));
    if (!this.places.some((place) => this.at(...place)))
      throw new RefusedError(
        `There is nowhere to hang a unit${request.height ? ` ${request.height} m above the floor` : ''}. It needs ${FROM_WALL_M.nearest} m from the walls and ${CLEAR_M} m from the ceiling and the furniture, within any "${MOUNT}" tags and outside any "${NO_MOUNT}" tags.`,
      );
  }

  /** The lens's position at the nearest place of the grid; null where no unit may hang. */
  at(x: number, z: number): Vec3 | null {
    const cell = this.grid.indexAt(x, z);
    if (!this.grid.cells[cell]) return null;
    if (!this.known.has(cell)) this.known.set(cell, this.hang(...this.grid.centreOf(cell)));
    return this.known.get(cell) ?? null;
  }

  private hang(x: number, z: number): Vec3 | null {
    const { survey, request } = this;
    const { floorY, ceilingY } = survey.space;
    const truss = this.trusses.find(isOver(x, z));
    const lowestY = floorY + Math.min(HEADROOM_M, request.height ?? HEADROOM_M, ceilingY - floorY - BELOW_CEILING_M);
    const overhead = lowestY + (survey.cast([x, lowestY, z], UP, ceilingY - lowestY)?.distance ?? ceilingY - lowestY);
    const topY = Math.min(overhead, truss ? truss.centre[1] : overhead) - BELOW_CEILING_M;
    const y = request.height ? this.highestY : Math.min(this.highestY, topY);
    return y >= lowestY - 1e-6 && y <= overhead - CLEAR_M && survey.isClearAround([x, y, z], CLEAR_M)
      ? [x, y, z]
      : null;
  }
}

const isOver = (x: number, z: number) => (tag: Tag) => distanceToBox(tag, [x, tag.centre[1], z]) <= CELL_M / 2;
