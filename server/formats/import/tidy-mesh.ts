import { DoubleSide, Ray, Vector3 } from 'three';
import { boxAround, type TriangleMesh, triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { treeOf } from '../../../shared/geometry/mesh-tree.js';
import { spreadDirections } from '../../../shared/math/directions.js';
import { DisjointSets } from '../../../shared/math/disjoint-sets.js';
import { dot, type Vec3 } from '../../../shared/math/vec3.js';
import { CellTable } from '../../reconstruction/fusion/cell-table.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';
import { compacted } from '../../reconstruction/plan/coarsen.js';

const WELD_M = 1e-4;
const VIEWPOINTS_PER_SIDE = 5;
const RAYS = 200;
/** From inside a room, even one with no ceiling, most rays hit something; and from inside a cupboard they hit it at once. */
const INSIDE = { hitShare: 0.55, meanDistanceM: 0.7 };

/** Joins vertices that coincide, and drops unused ones and triangles that collapse. */
export function welded({ positions, indices, colors }: ColoredMesh): ColoredMesh {
  const table = new CellTable();
  const sources: number[] = [];
  const kept: number[] = [];
  const vertexOf = (old: number): number => {
    const vertex = table.add(
      Math.round(positions[3 * old] / WELD_M),
      Math.round(positions[3 * old + 1] / WELD_M),
      Math.round(positions[3 * old + 2] / WELD_M),
    );
    sources[vertex] ??= old;
    return sources[vertex];
  };
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [vertexOf(indices[i]), vertexOf(indices[i + 1]), vertexOf(indices[i + 2])];
    if (a !== b && b !== c && c !== a) kept.push(a, b, c);
  }
  return compacted({ positions, colors, indices: new Uint32Array(kept) });
}

/** Turns over each consistently wound part that shows its back to the inside of the room, as a modeller's box does. */
export function facingInwards(mesh: ColoredMesh): ColoredMesh {
  const parts = partsOf(mesh);
  const votes = new Int32Array(parts.length);
  const tree = treeOf(mesh);
  const { min, max } = boxAround(mesh.positions);
  const normal: Vec3 = [0, 0, 0];
  const directions = spreadDirections(RAYS).map((direction) => new Vector3(...direction));
  for (let i = 0; i < VIEWPOINTS_PER_SIDE ** 2; i++) {
    const shares = [
      ((i % VIEWPOINTS_PER_SIDE) + 0.53) / VIEWPOINTS_PER_SIDE,
      0.57,
      (Math.floor(i / VIEWPOINTS_PER_SIDE) + 0.47) / VIEWPOINTS_PER_SIDE,
    ];
    const eye = new Vector3().fromArray(shares.map((share, axis) => min[axis] + share * (max[axis] - min[axis])));
    const hits = directions.flatMap((direction) => {
      const hit = tree.raycastFirst(new Ray(eye, direction), DoubleSide);
      return hit ? [{ triangle: hit.faceIndex ?? 0, distance: hit.distance, direction }] : [];
    });
    const meanDistance = hits.reduce((total, { distance }) => total + distance, 0) / hits.length;
    if (hits.length < INSIDE.hitShare * RAYS || meanDistance < INSIDE.meanDistanceM) continue;
    for (const { triangle, direction } of hits) {
      triangleNormalInto(mesh, triangle, normal);
      votes[parts[triangle]] += Math.sign(dot(normal, direction.toArray()));
    }
  }
  const indices = mesh.indices.slice();
  parts.forEach((part, triangle) => {
    if (votes[part] > 0) indices.subarray(3 * triangle, 3 * triangle + 3).reverse();
  });
  return { ...mesh, indices };
}

/** For each triangle, one that stands for all that it is joined to by edges along which the winding agrees. */
function partsOf({ indices }: TriangleMesh): Int32Array {
  const parts = new DisjointSets(indices.length / 3);
  const edges = new CellTable();
  const triangleOfEdge = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const triangle = Math.floor(corner / 3);
    const from = indices[corner];
    const to = indices[3 * triangle + ((corner + 1) % 3)];
    const opposite = edges.find(to, from, 0);
    if (opposite >= 0) parts.join(triangle, triangleOfEdge[opposite]);
    else triangleOfEdge[edges.add(from, to, 0)] = triangle;
  }
  return new Int32Array(indices.length / 3).map((_, triangle) => parts.rootOf(triangle));
}
