import earcut from 'earcut';
import { InputError } from '../../../shared/errors.js';
import { signedArea } from '../../../shared/geometry/polygon.js';
import { add, cross, pointAt, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';

export const MAX_TRIANGLES = 2_000_000;
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
const MAX_FACE_CORNERS = 10_000;
const PLAIN_COLOR: Vec3 = [200, 200, 200];

/** A mesh in its file's own units and coordinates, which may be a surveyor's. */
export interface FileMesh extends Omit<ColoredMesh, 'positions'> {
  positions: Float64Array;
}

export const inSinglePrecision = (mesh: FileMesh): ColoredMesh => ({
  ...mesh,
  positions: new Float32Array(mesh.positions),
});

/** Collects a file's vertices and polygons, and checks them. */
export class ShapeBuilder {
  private readonly positions: number[] = [];
  private readonly colors: number[] = [];
  /** Each face's count of corners, then its corners. A face may come before its vertices. */
  private readonly faces: number[] = [];
  private triangles = 0;

  constructor(private readonly path: string) {}

  get vertexCount(): number {
    return this.positions.length / 3;
  }

  /** Refuses a file by what its header promises, before reading it. */
  expect(vertices: number, triangles: number): void {
    if (this.vertexCount + vertices > MAX_VERTICES)
      this.refuse(`has more vertices than the limit of ${MAX_VERTICES}. Decimate it first.`);
    if (this.triangles + triangles > MAX_TRIANGLES)
      this.refuse(`has more triangles than the limit of ${MAX_TRIANGLES}. Decimate it first.`);
  }

  /** `color` is sRGB from 0 to 255. */
  addVertex([x, y, z]: ArrayLike<number> & Iterable<number>, color: ArrayLike<number> = PLAIN_COLOR): void {
    this.expect(1, 0);
    if (!Number.isFinite(Math.fround(x) + Math.fround(y) + Math.fround(z)))
      this.refuse(`has a coordinate that is not a finite number, in vertex ${this.vertexCount + 1}.`);
    this.positions.push(x, y, z);
    this.colors.push(color[0], color[1], color[2]);
  }

  addFace(corners: number[]): void {
    if (corners.length < 3) return;
    if (corners.length > MAX_FACE_CORNERS) this.refuse(`has a face with more than ${MAX_FACE_CORNERS} corners.`);
    this.expect(0, corners.length - 2);
    this.triangles += corners.length - 2;
    this.faces.push(corners.length, ...corners);
  }

  finish(): FileMesh {
    const { faces, positions } = this;
    if (faces.length === 0)
      this.refuse('has no faces. It may be cut off, or be a point cloud, which is read from PLY or PCD.');
    const indices: number[] = [];
    for (let at = 0; at < faces.length; at += faces[at] + 1) {
      const corners = faces.slice(at + 1, at + 1 + faces[at]);
      if (!corners.every((corner) => Number.isInteger(corner) && corner >= 0 && corner < this.vertexCount))
        this.refuse(`has a face that uses a vertex which is not among its ${this.vertexCount}. It may be cut off.`);
      for (const corner of corners.length === 3 ? corners : cutUp(corners, positions)) indices.push(corner);
    }
    return {
      positions: new Float64Array(positions),
      indices: new Uint32Array(indices),
      colors: new Uint8Array(new Uint8ClampedArray(this.colors)),
    };
  }

  refuse(reason: string): never {
    throw new InputError(`${this.path} ${reason}`);
  }
}

/** Triangles that wind as the polygon does. It may be concave. */
function cutUp(corners: number[], positions: number[]): number[] {
  const points = corners.map((corner) => pointAt(positions, corner));
  const normal = points
    .map((point, i) => cross(point, points[(i + 1) % points.length]))
    .reduce(add)
    .map(Math.abs);
  const axis = normal.indexOf(Math.max(...normal));
  const ring = points.map((point): Vec2 => [point[(axis + 1) % 3], point[(axis + 2) % 3]]);
  const cut = earcut(ring.flat());
  const winding = signedArea(ring);
  return Array.from({ length: cut.length / 3 }, (_, i) => pointAt(cut, i)).flatMap((triangle) =>
    (signedArea(triangle.map((k) => ring[k])) * winding < 0 ? triangle.reverse() : triangle).map((k) => corners[k]),
  );
}
