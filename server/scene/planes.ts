import type { PointCloud } from '../../shared/geometry/depth-image.js';
import { type FittedPlane, facing, fitPlane } from '../../shared/geometry/plane.js';
import { clamp, radians } from '../../shared/math/statistics.js';
import { pointAt } from '../../shared/math/vec3.js';

export interface FoundPlane extends FittedPlane {
  members: number[];
}

const ANGLE_BIN = radians(6);
const DISTANCE_BIN_M = 0.08;
/** The paper gathers points within 10 cm. Each refit then narrows the band to the plane's own roughness. */
const WIDEST_BAND_M = 0.1;
const NARROWEST_BAND_M = 0.02;
const MIN_NORMAL_COSINE = Math.cos(radians(20));
const REFITS = 3;

/** Hough voting over azimuth, elevation and distance; the strongest bins then claim their points greedily. */
export function findPlanes(cloud: PointCloud, minPoints: number): FoundPlane[] {
  const planes: FoundPlane[] = [];
  const taken = new Uint8Array(cloud.points.length / 3);
  let free = [...taken.keys()];
  for (const voters of vote(cloud)) {
    // A plane's votes spread over several bins, so a third of its points is enough for a seed.
    if (voters.length < minPoints / 3) break;
    const seed = voters.filter((i) => !taken[i]);
    const plane = seed.length >= Math.max(minPoints / 3, voters.length / 2) ? grow(cloud, seed, free) : null;
    if (!plane || plane.members.length < minPoints) continue;
    planes.push(plane);
    for (const i of plane.members) taken[i] = 1;
    free = free.filter((i) => !taken[i]);
  }
  return planes;
}

/** The voters of each bin, the fullest first. */
function vote({ points, normals }: PointCloud): number[][] {
  const bins = new Map<number, number[]>();
  for (let i = 0; i < points.length / 3; i++) {
    const [nx, ny, nz] = pointAt(normals, i);
    const elevationBin = Math.round(Math.asin(clamp(ny, -1, 1)) / ANGLE_BIN);
    const elevation = elevationBin * ANGLE_BIN;
    // Fewer azimuths near the poles keep the bins alike in size, and a floor in one of them.
    const azimuths = Math.max(1, Math.round((2 * Math.PI * Math.cos(elevation)) / ANGLE_BIN));
    const azimuthBin = (Math.round((Math.atan2(nz, nx) / (2 * Math.PI)) * azimuths) + azimuths) % azimuths;
    const azimuth = (2 * Math.PI * azimuthBin) / azimuths;
    const distance =
      Math.cos(elevation) * (points[3 * i] * Math.cos(azimuth) + points[3 * i + 2] * Math.sin(azimuth)) +
      Math.sin(elevation) * points[3 * i + 1];
    const key = (Math.round(distance / DISTANCE_BIN_M) * 64 + elevationBin + 32) * 64 + azimuthBin;
    const voters = bins.get(key);
    if (voters) voters.push(i);
    else bins.set(key, [i]);
  }
  return [...bins.values()].sort((a, b) => b.length - a.length);
}

function grow({ points, normals }: PointCloud, seed: number[], free: number[]): FoundPlane | null {
  let members = seed;
  for (let refit = 0; ; refit++) {
    const fitted = fitPlane(points, members);
    if (!fitted) return null;
    const plane = facing(fitted, pointAt(normals, seed[0]));
    if (refit === REFITS) return { ...plane, members };
    const band = clamp(3 * plane.thickness, NARROWEST_BAND_M, WIDEST_BAND_M);
    const [nx, ny, nz] = plane.normal;
    members = free.filter(
      (i) =>
        Math.abs(nx * points[3 * i] + ny * points[3 * i + 1] + nz * points[3 * i + 2] - plane.offset) < band &&
        nx * normals[3 * i] + ny * normals[3 * i + 1] + nz * normals[3 * i + 2] > MIN_NORMAL_COSINE,
    );
  }
}
