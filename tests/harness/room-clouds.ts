import { cornersOf, type TriangleMesh } from '../../shared/geometry/mesh.js';
import { gaussian, seededRandom } from '../../shared/math/random.js';
import { sum } from '../../shared/math/statistics.js';
import { cross, length, subtract } from '../../shared/math/vec3.js';

/** About `count` points at random on a mesh, each off by `noiseM`, with one stray in a thousand. */
export function cloudOn(mesh: TriangleMesh, count: number, noiseM: number, seed = 1): Float32Array {
  const random = seededRandom(seed);
  const triangles = Array.from({ length: mesh.indices.length / 3 }, (_, i) => cornersOf(mesh, i));
  const areas = triangles.map(([a, b, c]) => length(cross(subtract(b, a), subtract(c, a))));
  const counts = areas.map((area) => Math.round((count * area) / sum(areas)));
  const points = new Float32Array(3 * sum(counts));
  let at = 0;
  triangles.forEach(([a, b, c], triangle) => {
    for (let left = counts[triangle]; left > 0; left--) {
      const [far, across, spread] = [Math.sqrt(random()), random(), random() < 0.001 ? 1 : noiseM];
      for (let axis = 0; axis < 3; axis++)
        points[at++] = a[axis] + far * (b[axis] - a[axis] + across * (c[axis] - b[axis])) + spread * gaussian(random);
    }
  });
  return points;
}

export function plyOfCloud(points: Float32Array): Buffer {
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length / 3}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]);
}
