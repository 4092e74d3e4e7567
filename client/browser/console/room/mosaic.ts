import { BufferGeometry, Color, Float32BufferAttribute, Mesh, MeshLambertMaterial } from 'three';
import { cornersOf, type TriangleMesh } from '../../../../shared/geometry/mesh.js';
import { sum } from '../../../../shared/math/statistics.js';
import { cross, dot, length, normalize, subtract, type Vec3 } from '../../../../shared/math/vec3.js';

const MOST_TILES = 30_000;
const SMALLEST_TILE_M = 0.07;
const LIFT_M = 0.012;
/** Shading darkens, and the colours must still match their legend. */
const GAIN = 1.25;

/** A small square of the room's skin. */
export interface Tile {
  centre: Vec3;
  normal: Vec3;
  /** From the centre to the middles of two of its sides. */
  half: [Vec3, Vec3];
  triangle: number;
}

/** Covers a mesh with tiles of one size, on the world's grid as seen along each triangle's nearest axis. */
export function tilesOf(mesh: TriangleMesh): Tile[] {
  const triangles = Array.from({ length: mesh.indices.length / 3 }, (_, i) => cornersOf(mesh, i));
  const facings = triangles.map(([a, b, c]) => cross(subtract(b, a), subtract(c, a)));
  const side = Math.max(SMALLEST_TILE_M, Math.sqrt(sum(facings.map(length)) / 2 / MOST_TILES));
  return triangles.flatMap((corners, triangle) => {
    if (length(facings[triangle]) === 0) return [];
    const normal = normalize(facings[triangle]);
    const w = normal.map(Math.abs).indexOf(Math.max(...normal.map(Math.abs)));
    const [u, v] = [(w + 1) % 3, (w + 2) % 3];
    const inPlane = (alongU: number, alongV: number, offset: number): Vec3 => {
      const point: Vec3 = [0, 0, 0];
      [point[u], point[v], point[w]] = [alongU, alongV, (offset - normal[u] * alongU - normal[v] * alongV) / normal[w]];
      return point;
    };
    const holds = (x: number, y: number): boolean =>
      corners.every((from, i) => {
        const to = corners[(i + 1) % 3];
        return normal[w] * ((to[u] - from[u]) * (y - from[v]) - (to[v] - from[v]) * (x - from[u])) >= 0;
      });
    const [us, vs] = [u, v].map((axis) => {
      const places = corners.map((corner) => corner[axis] / side - 0.5);
      const first = Math.ceil(Math.min(...places));
      return Array.from({ length: Math.floor(Math.max(...places)) - first + 1 }, (_, i) => side * (first + i + 0.5));
    });
    const half: Tile['half'] = [inPlane(side / 2, 0, 0), inPlane(0, (Math.sign(normal[w]) * side) / 2, 0)];
    const offset = dot(normal, corners[0]);
    return us.flatMap((x) =>
      vs.filter((y) => holds(x, y)).map((y) => ({ centre: inPlane(x, y, offset), normal, half, triangle })),
    );
  });
}

/** `paint` gives a tile's colour and its size from 0 to 1, or null to leave it bare. */
export function mosaic<T extends Omit<Tile, 'triangle'>>(
  tiles: T[],
  paint: (tile: T, index: number) => { color: string; size: number } | null,
): Mesh {
  const [positions, colors]: number[][] = [[], []];
  const known = new Map<string, Color>();
  tiles.forEach((tile, index) => {
    const look = paint(tile, index);
    if (!look) return;
    const { centre, normal, half } = tile;
    const color = known.get(look.color) ?? new Color(look.color).multiplyScalar(GAIN);
    known.set(look.color, color);
    for (const [across, along] of CORNERS) {
      for (let axis = 0; axis < 3; axis++)
        positions.push(
          centre[axis] + LIFT_M * normal[axis] + look.size * (across * half[0][axis] + along * half[1][axis]),
        );
      colors.push(color.r, color.g, color.b);
    }
  });
  const geometry = new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('color', new Float32BufferAttribute(colors, 3));
  return new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true, flatShading: true }));
}

const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
