import Flatbush from 'flatbush';
import { type TriangleMesh, triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { heightAbove } from '../../../shared/geometry/plane.js';
import { boundsOf, type Outline } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { addScaled, distance, dot, length, pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import { type Surface, surfaceToWorld } from '../../../shared/room/room.js';
import { CellTable } from '../fusion/cell-table.js';
import { along, FlatView } from '../fusion/flat-view.js';

/** Where a surface may claim triangles. For walls and floors this includes what furniture hides. */
export interface Zone {
  surface: Surface;
  outline: Outline;
  /** How far the surface may be from the mesh, beyond the mesh's own roughness. */
  slackM: number;
}

const SHELL = { bandM: 0.045, cosine: 0.35 };
const FURNITURE = { bandM: 0.022, cosine: 0.6 };
const RIM_M = 0.03;
const MAX_ZONE_CELLS = 2e6;
const LOOKUP_CELL_M = 0.25;
/** A vertex lies on at most three planes. */
const PLANES = 3;
/** Planes that are nearer to parallel than this have no edge worth sharpening. */
const MAX_EDGE_COSINE = 0.87;
const MAX_MOVE_M = 0.08;

/** Lays a mesh's triangles exactly into the surfaces that they are near, and their shared vertices onto the edges. */
export class Flattener {
  private readonly masks: Raster[];
  private readonly index: Flatbush | null = null;
  private readonly lookupCells = new CellTable();
  private readonly zonesOfCell: number[][] = [];

  constructor(private readonly zones: Zone[]) {
    this.masks = zones.map(({ outline }) => maskOf(outline));
    if (zones.length === 0) return;
    this.index = new Flatbush(zones.length);
    for (const { surface, outline } of zones) {
      const corners = rectangle(boundsOf(outline)).map((uv) => surfaceToWorld(surface, uv));
      const { min, max } = boundsOf([corners.map(([x, , z]) => [x, z])]);
      this.index.add(min[0], min[1], max[0], max[1]);
    }
    this.index.finish();
  }

  /** Moves the mesh's vertices, and returns each triangle's zone, or -1. */
  flatten(mesh: TriangleMesh): Int32Array {
    const { positions, indices } = mesh;
    const zoneOfTriangle = this.claim(mesh);
    const zonesOfVertex = new Int32Array((PLANES * positions.length) / 3).fill(-1);
    for (let corner = 0; corner < indices.length; corner++) {
      const zone = zoneOfTriangle[Math.floor(corner / 3)];
      if (zone < 0) continue;
      let slot = PLANES * indices[corner];
      const last = slot + PLANES - 1;
      while (slot < last && zonesOfVertex[slot] >= 0 && zonesOfVertex[slot] !== zone) slot++;
      if (zonesOfVertex[slot] < 0) zonesOfVertex[slot] = zone;
    }
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      const first = zonesOfVertex[PLANES * vertex];
      if (first < 0) continue;
      if (zonesOfVertex[PLANES * vertex + 1] < 0) {
        const { normal, offset } = this.zones[first].surface;
        const height = along(normal, positions, vertex) - offset;
        for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] -= height * normal[axis];
        continue;
      }
      const point = pointAt(positions, vertex);
      const own = pointAt(zonesOfVertex, vertex)
        .filter((zone) => zone >= 0)
        .sort((a, b) => a - b);
      const moved = ontoPlanes(
        point,
        own.map((zone) => this.zones[zone].surface),
      );
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = moved[axis];
    }
    // The rim of a poster was too steep to be claimed, and now lies in the wall.
    return zoneOfTriangle.map((zone, triangle) => {
      if (zone >= 0) return zone;
      const shared = zonesOfVertex[PLANES * indices[3 * triangle]];
      const isFlat =
        zonesOfVertex[PLANES * indices[3 * triangle + 1]] === shared &&
        zonesOfVertex[PLANES * indices[3 * triangle + 2]] === shared;
      return isFlat ? shared : -1;
    });
  }

  private claim(mesh: TriangleMesh): Int32Array {
    const { positions, indices } = mesh;
    const views = this.zones.map(({ surface }) => new FlatView(surface, positions));
    const limits = this.zones.map(({ surface }) =>
      ['floor', 'wall', 'ceiling'].includes(surface.label) ? SHELL : FURNITURE,
    );
    const normal: Vec3 = [0, 0, 0];
    return new Int32Array(indices.length / 3).map((_, triangle) => {
      const a = indices[3 * triangle];
      const b = indices[3 * triangle + 1];
      const c = indices[3 * triangle + 2];
      triangleNormalInto(mesh, triangle, normal);
      const size = length(normal);
      let best = -1;
      let bestScore = Number.NEGATIVE_INFINITY;
      const x = (positions[3 * a] + positions[3 * b] + positions[3 * c]) / 3;
      const y = (positions[3 * a + 1] + positions[3 * b + 1] + positions[3 * c + 1]) / 3;
      const z = (positions[3 * a + 2] + positions[3 * b + 2] + positions[3 * c + 2]) / 3;
      for (const zone of this.zonesNear(x, y, z)) {
        const view = views[zone];
        const cosine = dot(normal, view.frame.normal) / size;
        if (!(cosine > limits[zone].cosine)) continue;
        const gap = Math.max(Math.abs(view.height(a)), Math.abs(view.height(b)), Math.abs(view.height(c)));
        const score = cosine - (0.2 * gap) / SHELL.bandM;
        if (gap > limits[zone].bandM + this.zones[zone].slackM || score <= bestScore) continue;
        if (!this.masks[zone].at((view.u(a) + view.u(b) + view.u(c)) / 3, (view.v(a) + view.v(b) + view.v(c)) / 3))
          continue;
        best = zone;
        bestScore = score;
      }
      return best;
    });
  }

  private zonesNear(x: number, y: number, z: number): number[] {
    const cell = this.lookupCells.add(
      Math.round(x / LOOKUP_CELL_M),
      Math.round(y / LOOKUP_CELL_M),
      Math.round(z / LOOKUP_CELL_M),
    );
    const reach = 1.5 * LOOKUP_CELL_M;
    this.zonesOfCell[cell] ??= (this.index?.search(x - reach, z - reach, x + reach, z + reach) ?? []).filter(
      (zone) => Math.abs(heightAbove(this.zones[zone].surface, [x, y, z])) < 2 * LOOKUP_CELL_M,
    );
    return this.zonesOfCell[cell];
  }
}

/** The outline, grown by its rim. */
function maskOf(outline: Outline): Raster {
  const { min, max } = boundsOf(outline);
  const mask = new Raster(
    { min, max },
    Math.max(RIM_M, Math.sqrt(((max[0] - min[0]) * (max[1] - min[1])) / MAX_ZONE_CELLS)),
    2,
  );
  mask.fill(outline);
  for (const ring of outline) for (const [i, from] of ring.entries()) mask.line(from, ring[(i + 1) % ring.length]);
  const { cells, width } = mask;
  const inside = cells.slice();
  for (let i = width; i < cells.length - width; i++)
    cells[i] |= inside[i - 1] | inside[i + 1] | inside[i - width] | inside[i + width];
  return mask;
}

/** The nearest point on the first plane, and on each later one that meets the earlier ones at a clear angle nearby. */
function ontoPlanes(point: Vec3, planes: Surface[]): Vec3 {
  const fixed: Vec3[] = [];
  let moved = point;
  for (const plane of planes) {
    const free = fixed.reduce((rest, axis) => addScaled(rest, axis, -dot(rest, axis)), plane.normal);
    const sine = length(free);
    if (sine * sine < 1 - MAX_EDGE_COSINE ** 2) continue;
    const next = addScaled(moved, free, -heightAbove(plane, moved) / (sine * sine));
    if (distance(next, point) > MAX_MOVE_M) continue;
    moved = next;
    fixed.push(addScaled([0, 0, 0], free, 1 / sine));
  }
  return moved;
}
