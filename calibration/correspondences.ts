import { type Rigid, rotateVectors, transformPoints } from '../shared/math/rigid.js';
import type { Correspondences } from '../shared/rig/observations.js';

export const countOf = ({ sources }: Correspondences): number => sources.length;

function allocate(count: number): Correspondences {
  return {
    points: new Float32Array(3 * count),
    normals: new Float32Array(3 * count),
    pixels: new Float32Array(2 * count),
    confidences: new Float32Array(count),
    sources: new Uint32Array(count),
  };
}

export function select(from: Correspondences, indices: ArrayLike<number>): Correspondences {
  const chosen = allocate(indices.length);
  for (let to = 0; to < indices.length; to++) {
    const i = indices[to];
    for (let axis = 0; axis < 3; axis++) {
      chosen.points[3 * to + axis] = from.points[3 * i + axis];
      chosen.normals[3 * to + axis] = from.normals[3 * i + axis];
    }
    chosen.pixels[2 * to] = from.pixels[2 * i];
    chosen.pixels[2 * to + 1] = from.pixels[2 * i + 1];
    chosen.confidences[to] = from.confidences[i];
    chosen.sources[to] = from.sources[i];
  }
  return chosen;
}

export function where(from: Correspondences, keep: (index: number) => boolean): Correspondences {
  const indices: number[] = [];
  for (let i = 0; i < countOf(from); i++) if (keep(i)) indices.push(i);
  return select(from, indices);
}

/** A number from 0 to 1 for a depth pixel. Those under any limit are spread evenly over the image. */
export function lotOf(source: number): number {
  const GOLDEN_RATIO_32 = 0x9e3779b9;
  return (Math.imul(source, GOLDEN_RATIO_32) >>> 0) / 2 ** 32;
}

/** About `most` of them, spread evenly. Views of one sensor keep the same depth pixels, so they can be compared. */
export function thin(from: Correspondences, most: number): Correspondences {
  const share = most / countOf(from);
  return share >= 1 ? from : where(from, (i) => lotOf(from.sources[i]) < share);
}

export function moved(from: Correspondences, targetFromSource: Rigid): Correspondences {
  const points = transformPoints(targetFromSource, from.points);
  return { ...from, points, normals: rotateVectors(targetFromSource.rotation, from.normals) };
}

export function concatenate(parts: Correspondences[]): Correspondences {
  const all = allocate(parts.reduce((total, part) => total + countOf(part), 0));
  let at = 0;
  for (const part of parts) {
    all.points.set(part.points, 3 * at);
    all.normals.set(part.normals, 3 * at);
    all.pixels.set(part.pixels, 2 * at);
    all.confidences.set(part.confidences, at);
    all.sources.set(part.sources, at);
    at += countOf(part);
  }
  return all;
}
