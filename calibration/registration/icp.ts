import { depthToCloud, type PointCloud } from '../../shared/geometry/depth-image.js';
import { type Lens, projectInto } from '../../shared/geometry/lens.js';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { compose, fromTwist, type Rigid, rotateVectors, transform, transformPoints } from '../../shared/math/rigid.js';
import { cross, type Vec2, type Vec3 } from '../../shared/math/vec3.js';
import type { Matches } from './landmarks.js';

/** A depth image prepared for matching by projection, which needs no search. */
export interface IcpTarget extends PointCloud {
  lens: Lens;
  stride: number;
  /** For each depth pixel, its index in the cloud, or -1. */
  indexOfPixel: Int32Array;
}

export interface IcpOptions {
  /** Points further apart than this are no match. */
  maxDistance?: number;
  maxIterations?: number;
  /** Known matches (`first` in the target's frame), which stop the clouds sliding along a flat overlap. */
  anchors?: Matches;
}

export interface IcpReport {
  targetFromSource: Rigid;
  converged: boolean;
  matched: number;
  /** Of the matched points from the target's planes. */
  rmsDistance: number;
}

const MIN_NORMAL_COSINE = 0.8;
const MIN_MATCHES = 20;
const SETTLED_STEP = 2e-5;
/** In RMS distances. */
const ROBUST_SCALE = 4.5;
const MIN_ROBUST_SCALE_M = 0.005;
/** What all anchors together weigh, as a share of the matched points. */
const ANCHOR_SHARE = 0.5;

export function prepareTarget(lens: Lens, depth: Float32Array, stride = 2): IcpTarget {
  const { points, normals, pixels } = depthToCloud(lens, depth, stride);
  const indexOfPixel = new Int32Array(depth.length).fill(-1);
  pixels.forEach((pixel, index) => {
    indexOfPixel[pixel] = index;
  });
  return { points, normals, lens, stride, indexOfPixel };
}

/** Point-to-plane ICP (Chen and Medioni 1992), with a Cauchy loss that narrows as the clouds close in. */
export function alignByIcp(source: PointCloud, target: IcpTarget, start: Rigid, options: IcpOptions = {}): IcpReport {
  const { maxDistance = 0.1, maxIterations = 40, anchors } = options;
  const report: IcpReport = { targetFromSource: start, converged: false, matched: 0, rmsDistance: maxDistance };
  for (let iteration = 0; iteration < maxIterations && !report.converged; iteration++) {
    const equations = new NormalEquations(6);
    const robustScale = Math.max(MIN_ROBUST_SCALE_M, ROBUST_SCALE * report.rmsDistance);
    Object.assign(report, addPlaneTerms(equations, source, target, report.targetFromSource, maxDistance, robustScale));
    if (report.matched < MIN_MATCHES) break;
    if (anchors)
      addAnchorTerms(
        equations,
        anchors,
        report.targetFromSource,
        (ANCHOR_SHARE * report.matched) / anchors.first.length,
      );
    const step = equations.solve(1e-9);
    if (!step) break;
    report.targetFromSource = compose(fromTwist(step), report.targetFromSource);
    report.converged = Math.hypot(...step) < SETTLED_STEP;
  }
  return report;
}

function addPlaneTerms(
  equations: NormalEquations,
  source: PointCloud,
  target: IcpTarget,
  targetFromSource: Rigid,
  maxDistance: number,
  robustScale: number,
): Pick<IcpReport, 'matched' | 'rmsDistance'> {
  const { lens, stride } = target;
  const points = transformPoints(targetFromSource, source.points);
  const normals = rotateVectors(targetFromSource.rotation, source.normals);
  const pixel: Vec2 = [0, 0];
  const jacobian = new Float64Array(6);
  let matched = 0;
  let squared = 0;
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    if (!projectInto(lens, x, y, z, pixel)) continue;
    const col = Math.round(pixel[0] / stride) * stride;
    const row = Math.round(pixel[1] / stride) * stride;
    if (col < 0 || row < 0 || col >= lens.width || row >= lens.height) continue;
    const j = 3 * target.indexOfPixel[row * lens.width + col];
    if (j < 0) continue;
    const nx = target.normals[j];
    const ny = target.normals[j + 1];
    const nz = target.normals[j + 2];
    const dx = x - target.points[j];
    const dy = y - target.points[j + 1];
    const dz = z - target.points[j + 2];
    if (dx * dx + dy * dy + dz * dz > maxDistance * maxDistance) continue;
    if (nx * normals[i] + ny * normals[i + 1] + nz * normals[i + 2] < MIN_NORMAL_COSINE) continue;
    const residual = dx * nx + dy * ny + dz * nz;
    jacobian[0] = y * nz - z * ny;
    jacobian[1] = z * nx - x * nz;
    jacobian[2] = x * ny - y * nx;
    jacobian[3] = nx;
    jacobian[4] = ny;
    jacobian[5] = nz;
    equations.add(jacobian, residual, 1 / (1 + (residual / robustScale) ** 2));
    matched++;
    squared += residual * residual;
  }
  return { matched, rmsDistance: Math.sqrt(squared / Math.max(1, matched)) };
}

function addAnchorTerms(equations: NormalEquations, anchors: Matches, targetFromSource: Rigid, weight: number): void {
  anchors.second.forEach((anchor, i) => {
    const point = transform(targetFromSource, anchor);
    for (let axis = 0; axis < 3; axis++) {
      const direction: Vec3 = [0, 0, 0];
      direction[axis] = 1;
      equations.add([...cross(point, direction), ...direction], point[axis] - anchors.first[i][axis], weight);
    }
  });
}
