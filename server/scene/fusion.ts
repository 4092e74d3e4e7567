import type { Scan } from '../../shared/devices/scan.js';
import { depthToCloud, withoutDepthEdges } from '../../shared/geometry/depth-image.js';
import { isInImage, projectInto } from '../../shared/geometry/lens.js';
import { invert, rotateVectors, transformInto, transformPoints } from '../../shared/math/rigid.js';
import type { Vec2, Vec3 } from '../../shared/math/vec3.js';
import { correctDepth, type RigSensor } from '../../shared/rig/rig.js';

export const VOXEL_M = 0.025;
export const BLOCK_SIDE = 8;
/** Per voxel: the weight, then weighted sums of distance, normal (3) and colour (3), then the colour's weight. */
export const VOXEL_FIELDS = 9;
const TRUNCATION_M = 2.4 * VOXEL_M;
const MAX_RANGE_M = 10;
const MIN_NOISE_M = 0.002;

export interface Block {
  /** In voxels. */
  corner: Vec3;
  voxels: Float32Array;
}

export const blockKey = (x: number, y: number, z: number): number => ((x + 512) * 1024 + (y + 512)) * 1024 + (z + 512);

/** A sparse truncated signed distance field (Curless and Levoy 1996), positive in the open air. */
export class DistanceField {
  readonly blocks = new Map<number, Block>();

  integrate(sensor: RigSensor, scan: Scan): void {
    const { depthLens } = sensor.model;
    const depth = withoutDepthEdges(depthLens, correctDepth(sensor.depthBias, scan.depth)).map((z) =>
      z < MAX_RANGE_M ? z : 0,
    );
    const cloud = depthToCloud(depthLens, depth, 1);
    const points = transformPoints(sensor.worldFromSensor, cloud.points);
    const normals = rotateVectors(sensor.worldFromSensor.rotation, cloud.normals);
    const indexOfPixel = new Int32Array(depth.length).fill(-1);
    cloud.pixels.forEach((pixel, i) => {
      indexOfPixel[pixel] = i;
    });

    const sensorFromWorld = invert(sensor.worldFromSensor);
    const local: Vec3 = [0, 0, 0];
    const pixel: Vec2 = [0, 0];
    for (const { corner, voxels } of this.blocksAround(points, normals)) {
      for (let voxel = 0; voxel < BLOCK_SIDE ** 3; voxel++) {
        const x = (corner[0] + (voxel & 7)) * VOXEL_M;
        const y = (corner[1] + ((voxel >> 3) & 7)) * VOXEL_M;
        const z = (corner[2] + (voxel >> 6)) * VOXEL_M;
        transformInto(sensorFromWorld, x, y, z, local);
        if (!projectInto(depthLens, local[0], local[1], local[2], pixel) || !isInImage(depthLens, pixel[0], pixel[1]))
          continue;
        const source = Math.round(pixel[1]) * depthLens.width + Math.round(pixel[0]);
        const i = 3 * indexOfPixel[source];
        if (i < 0 || Math.abs(local[2] - depth[source]) > 2.5 * TRUNCATION_M) continue;
        // Distance to the tangent plane, which unlike distance along the ray is right on slanted surfaces too.
        const distance =
          (x - points[i]) * normals[i] + (y - points[i + 1]) * normals[i + 1] + (z - points[i + 2]) * normals[i + 2];
        if (distance < -TRUNCATION_M / 1.5) continue;
        const weight =
          (MIN_NOISE_M / Math.max(MIN_NOISE_M, scan.noise[source])) ** 2 / (1 + 4 * (distance / TRUNCATION_M) ** 2);
        const at = voxel * VOXEL_FIELDS;
        voxels[at] += weight;
        voxels[at + 1] += weight * Math.min(distance, TRUNCATION_M);
        for (let axis = 0; axis < 3; axis++) voxels[at + 2 + axis] += weight * normals[i + axis];
        if (!scan.color || scan.color[3 * source] + scan.color[3 * source + 1] + scan.color[3 * source + 2] === 0)
          continue;
        for (let channel = 0; channel < 3; channel++)
          voxels[at + 5 + channel] += weight * scan.color[3 * source + channel];
        voxels[at + 8] += weight;
      }
    }
  }

  private blocksAround(points: Float32Array, normals: Float32Array): Set<Block> {
    const touched = new Set<Block>();
    const blockAt = (i: number, side: number): number =>
      Math.floor((points[i] + side * TRUNCATION_M * normals[i]) / (VOXEL_M * BLOCK_SIDE));
    for (let i = 0; i < points.length; i += 3) {
      for (let side = -1; side <= 1; side += 2) {
        const x = blockAt(i, side);
        const y = blockAt(i + 1, side);
        const z = blockAt(i + 2, side);
        let block = this.blocks.get(blockKey(x, y, z));
        if (!block) {
          block = {
            corner: [x * BLOCK_SIDE, y * BLOCK_SIDE, z * BLOCK_SIDE],
            voxels: new Float32Array(BLOCK_SIDE ** 3 * VOXEL_FIELDS),
          };
          this.blocks.set(blockKey(x, y, z), block);
        }
        touched.add(block);
      }
    }
    return touched;
  }
}
