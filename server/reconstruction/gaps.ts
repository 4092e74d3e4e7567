import { DepthBuffer } from '../../shared/geometry/depth-buffer.js';
import { heightAbove, type Plane } from '../../shared/geometry/plane.js';
import { MinHeap } from '../../shared/math/min-heap.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { rotate } from '../../shared/math/rotation.js';
import { groupBy, maxBy, median } from '../../shared/math/statistics.js';
import { dot, scale, type Vec3 } from '../../shared/math/vec3.js';
import type { Rig, RigProjector } from '../../shared/rig/rig.js';
import { joinMeshes, NO_MESH, type Room, type RoomMesh } from '../../shared/room/room.js';
import { surfaceUnder } from '../../shared/room/surface-under.js';
import type { DepthView } from './fusion/depth-view.js';
import { UNSEEN_GREY } from './fusion/surfels.js';
import { type DepthlessLight, type StripePoint, stripePoints } from './stripe-points.js';

/** As fine as the renderer's own map of what a projector reaches. */
const RASTER_WIDTH = 640;
/** In texels. */
const CELL = 4;
/** A guess lies this share further off than what it continues, so that it never hides a measured surface. */
const SET_BACK = 0.002;
const ON_SHELL_M = 0.04;
/** What it costs to carry a surface on by one cell. A gap beside a thing is usually the wall or the floor behind it. */
const COST = { shell: 1, other: 4, seenThrough: 40 };
/** A slanted plane is followed until its depth has changed by this factor. */
const MAX_DEPTH_RATIO = 1.8;
const STRIPES = { minPoints: 3, sigmas: 3, leastGapM: 0.05 };

/** A plane in the projector's frame that may go on into a gap. */
interface Guess extends Plane {
  /** Where it was last measured. */
  depth: number;
  /** Its index in the room's surfaces, or -1. */
  surface: number;
  cost: number;
}

/**
 * The triangles that close the room's gaps as each projector sees them, so that its picture is whole. Where stripes say
 * how far away a gap's surface is, they decide. Elsewhere the surroundings carry on.
 */
export function guessGaps(room: Room, rig: Rig, depthViews: DepthView[], stripes: DepthlessLight[]): RoomMesh {
  return rig.projectors.reduce((guessed, projector) => {
    const gaps = new Gaps(projector, room, joinMeshes(room.mesh, guessed), depthViews);
    gaps.fill(stripePoints(projector, rig.sensors, stripes));
    return joinMeshes(guessed, gaps.toMesh());
  }, NO_MESH);
}

const facingPlane = (depth: number): Guess => ({
  normal: [0, 0, 1],
  offset: depth,
  depth,
  surface: -1,
  cost: COST.other,
});

/** One projector's picture as a grid of cells, some of which meet no surface. */
class Gaps {
  private readonly buffer: DepthBuffer;
  private readonly columns: number;
  private readonly rows: number;
  /** For each cell that has a gap, what it shows at the gap's rim; null when it is all gap. */
  private readonly rims = new Map<number, Guess | null>();
  private guesses = new Map<number, Guess>();

  constructor(
    private readonly projector: RigProjector,
    private readonly room: Room,
    mesh: RoomMesh,
    private readonly depthViews: DepthView[],
  ) {
    this.buffer = new DepthBuffer(projector.lens, projector.worldFromProjector, mesh, RASTER_WIDTH);
    const { width, height } = this.buffer.pinhole;
    [this.columns, this.rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
    for (let cell = 0; cell < this.columns * this.rows; cell++) this.inspect(cell);
  }

  fill(lit: StripePoint[]): void {
    const seeds = [...this.rims].filter((entry): entry is [number, Guess] => entry[1] !== null);
    this.spread(seeds);
    const measured = this.overruledBy(lit);
    if (measured.length > 0) this.spread([...seeds, ...measured]);
  }

  /** One rectangle of the picture for each run of cells on one plane. */
  toMesh(): RoomMesh {
    const { columns, guesses } = this;
    const [positions, indices, surfaceOfTriangle]: number[][] = [[], [], []];
    for (let first = 0; first < columns * this.rows; first++) {
      const guess = guesses.get(first);
      if (!guess || (first % columns > 0 && guesses.get(first - 1) === guess)) continue;
      let end = first + 1;
      while (end % columns > 0 && guesses.get(end) === guess) end++;
      const [left, top, at] = [first % columns, Math.floor(first / columns), positions.length / 3];
      // Neighbours overlap by a little, since they need not lie at one depth and would leave cracks.
      for (const row of [top - 0.1, top + 1.1])
        for (const column of [left - 0.1, left + end - first + 0.1]) {
          const point = scale(pointOn(guess, this.rayAt(column, row)), 1 + SET_BACK);
          positions.push(...transform(this.projector.worldFromProjector, point));
        }
      indices.push(at, at + 2, at + 1, at + 1, at + 2, at + 3);
      surfaceOfTriangle.push(guess.surface, guess.surface);
    }
    return {
      positions: Float32Array.from(positions),
      indices: Uint32Array.from(indices),
      colors: new Uint8Array(positions.length).fill(UNSEEN_GREY),
      surfaceOfTriangle: Int32Array.from(surfaceOfTriangle),
    };
  }

  /** Looks at a cell's texels and those around them. */
  private inspect(cell: number): void {
    const { pinhole, inverseDepth } = this.buffer;
    const [left, top] = [CELL * (cell % this.columns), CELL * Math.floor(cell / this.columns)];
    let hasGap = false;
    let farthest = -1;
    for (let v = Math.max(0, top - 1); v <= Math.min(pinhole.height - 1, top + CELL); v++) {
      for (let u = Math.max(0, left - 1); u <= Math.min(pinhole.width - 1, left + CELL); u++) {
        const at = v * pinhole.width + u;
        if (inverseDepth[at] === 0) hasGap = true;
        else if (farthest < 0 || inverseDepth[at] < inverseDepth[farthest]) farthest = at;
      }
    }
    if (!hasGap) return;
    const [u, v] = [farthest % pinhole.width, Math.floor(farthest / pinhole.width)];
    const ray = this.rayAt((u + 0.5) / CELL, (v + 0.5) / CELL);
    this.rims.set(cell, farthest < 0 ? null : this.guessAt(scale(ray, 1 / inverseDepth[farthest])));
  }

  /** The plane of the surface that a point lies on, or else one that faces the projector. */
  private guessAt(point: Vec3): Guess {
    const { surfaces } = this.room;
    const { worldFromProjector } = this.projector;
    const world = transform(worldFromProjector, point);
    const shells = surfaces.filter(({ label }) => label === 'wall' || label === 'floor' || label === 'ceiling');
    const gapTo = (plane: Plane): number => Math.abs(heightAbove(plane, world));
    const nearest = maxBy(shells, (plane) => -gapTo(plane));
    const shell = nearest && gapTo(nearest) < ON_SHELL_M ? nearest : null;
    const surface = shell ?? surfaceUnder(surfaces, world);
    if (!surface) return facingPlane(point[2]);
    const normal = rotate(invert(worldFromProjector).rotation, surface.normal);
    const offset = Math.min(dot(normal, point), -heightAbove(surface, worldFromProjector.translation));
    return {
      normal,
      offset,
      depth: point[2],
      surface: surfaces.indexOf(surface),
      cost: shell ? COST.shell : COST.other,
    };
  }

  /** Dijkstra's search, in which each plane spreads through the gap until it meets another. */
  private spread(seeds: [number, Guess][]): void {
    const { columns, rims } = this;
    const guesses = new Map(seeds);
    const front = new MinHeap<{ cell: number; guess: Guess; cost: number }>();
    const offerAround = (cell: number, guess: Guess, cost: number): void => {
      const sideways = [cell - 1, cell + 1].filter((next) => Math.abs((next % columns) - (cell % columns)) === 1);
      for (const next of [...sideways, cell - columns, cell + columns]) {
        if (!rims.has(next) || guesses.has(next)) continue;
        const point = pointOn(guess, this.middleOf(next));
        const world = transform(this.projector.worldFromProjector, point);
        const isSeenThrough = this.depthViews.some((view) => view.look(world) === 'through');
        const total = cost + (isSeenThrough ? COST.seenThrough : guess.cost);
        const isOffPlane = Math.abs(heightAbove(guess, point)) > 1e-6;
        front.push({ cell: next, guess: isOffPlane ? facingPlane(point[2]) : guess, cost: total }, total);
      }
    };
    for (const [cell, guess] of seeds) offerAround(cell, guess, 0);
    for (let offer = front.pop(); offer; offer = front.pop()) {
      if (guesses.has(offer.cell)) continue;
      guesses.set(offer.cell, offer.guess);
      offerAround(offer.cell, offer.guess, offer.cost);
    }
    this.guesses = guesses;
  }

  /** The cells in which stripes put the surface clearly elsewhere than the surroundings do, or before a wall that was carried on. */
  private overruledBy(lit: StripePoint[]): [number, Guess][] {
    const { columns } = this;
    const { fx, fy, cx, cy } = this.buffer.pinhole;
    const indexOf = (position: number): number => Math.floor((position + 0.5) / CELL);
    const byCell = groupBy(
      lit,
      ({ point: [x, y, z] }) => indexOf((fy * y) / z + cy) * columns + indexOf((fx * x) / z + cx),
    );
    return [...byCell.keys()].flatMap((cell): [number, Guess][] => {
      const guess = this.guesses.get(cell);
      const near = [-columns, 0, columns].flatMap((row) =>
        [-1, 0, 1].flatMap((by) => byCell.get(cell + row + by) ?? []),
      );
      if (this.rims.get(cell) || near.length < STRIPES.minPoints) return [];
      const depth = median(near.map(({ point }) => point[2]));
      const sigma = median(near.map((each) => each.sigma));
      const ray = this.middleOf(cell);
      const gap = guess ? Math.abs(depth - pointOn(guess, ray)[2]) : this.buffer.depthAlong(ray) - depth;
      return gap > Math.max(STRIPES.leastGapM, STRIPES.sigmas * sigma) ? [[cell, facingPlane(depth)]] : [];
    });
  }

  private middleOf(cell: number): Vec3 {
    return this.rayAt((cell % this.columns) + 0.5, Math.floor(cell / this.columns) + 0.5);
  }

  /** At z = 1, for a place measured in cells from the picture's top left corner. */
  private rayAt(column: number, row: number): Vec3 {
    const { fx, fy, cx, cy } = this.buffer.pinhole;
    return [(CELL * column - 0.5 - cx) / fx, (CELL * row - 0.5 - cy) / fy, 1];
  }
}

function pointOn({ normal, offset, depth }: Guess, ray: Vec3): Vec3 {
  const onPlane = offset / dot(normal, ray);
  const farthest = depth * MAX_DEPTH_RATIO;
  return scale(ray, onPlane > 0 ? Math.min(farthest, Math.max(depth / MAX_DEPTH_RATIO, onPlane)) : farthest);
}
