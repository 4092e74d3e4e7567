import { type FittedPlane, facing, type Plane, PlaneFitter } from '../../../shared/geometry/plane.js';
import { clamp, radians } from '../../../shared/math/scalar.js';
import { dot, pointAt } from '../../../shared/math/vec3.js';
import { CellTable } from '../fusion/cell-table.js';
import type { EvenCloud } from '../fusion/surfels.js';
import { Patches } from './patches.js';

/** One connected, flat piece of a cloud. */
export interface FoundPlane extends FittedPlane {
  /** Indices of its points. */
  members: number[];
  areaM2: number;
}

const ANGLE_BIN = radians(6);
const DISTANCE_BIN_M = 0.1;
/** The paper gathers points within 10 cm. The band here narrows to suit the plane's own size and roughness. */
const WIDEST_BAND_M = 0.1;
const NARROWEST_BAND_M = 0.018;
const MIN_NORMAL_COSINE = Math.cos(radians(22));
const MIN_PATCHES_TO_FIT = 12;
const FREE = -1;

/**
 * The paper's method: principal-component normals, Hough votes over azimuth, elevation and distance, greedy assignment
 * from the strongest bin down, and a least-squares refit. A plane claims only points that it is joined to, so the cost
 * is linear, and two tables of one height stay two. The largest comes first.
 */
export function findPlanes(cloud: EvenCloud, minAreaM2: number): FoundPlane[] {
  const patches = new Patches(cloud);
  const grower = new Grower(patches, cloud.spacing ** 2);
  const planes: FoundPlane[] = [];
  const wasTried = new Uint8Array(patches.count);
  for (const seed of byVotes(patches)) {
    if (wasTried[seed] || grower.owner[seed] !== FREE) continue;
    const { plane, claimed, areaM2 } = grower.growFrom(seed);
    for (const patch of claimed) wasTried[patch] = 1;
    if (!plane || areaM2 < minAreaM2) continue;
    for (const patch of claimed) grower.owner[patch] = planes.length;
    planes.push({ ...plane, areaM2, members: [] });
  }
  const owner = grower.withRims(planes);
  patches.patchOfPoint.forEach((patch, point) => {
    if (owner[patch] !== FREE) planes[owner[patch]].members.push(point);
  });
  return planes.sort((a, b) => b.areaM2 - a.areaM2);
}

/** The patches by the votes for their plane, the flattest of each bin first. */
function byVotes({ count, centres, normals, sizes, roughness }: Patches): Uint32Array {
  const bins = new CellTable();
  const binOfPatch = new Int32Array(count);
  const votes = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const elevationBin = Math.round(Math.asin(clamp(normals[3 * i + 1], -1, 1)) / ANGLE_BIN);
    const elevation = elevationBin * ANGLE_BIN;
    // Fewer azimuths near the poles keep the bins alike in size, and a floor in one of them.
    const azimuths = Math.max(1, Math.round((2 * Math.PI * Math.cos(elevation)) / ANGLE_BIN));
    const turns = Math.atan2(normals[3 * i + 2], normals[3 * i]) / (2 * Math.PI);
    const azimuthBin = (Math.round(turns * azimuths) + azimuths) % azimuths;
    const azimuth = (2 * Math.PI * azimuthBin) / azimuths;
    const level = centres[3 * i] * Math.cos(azimuth) + centres[3 * i + 2] * Math.sin(azimuth);
    const distance = Math.cos(elevation) * level + Math.sin(elevation) * centres[3 * i + 1];
    binOfPatch[i] = bins.add(azimuthBin, elevationBin, Math.round(distance / DISTANCE_BIN_M));
    votes[binOfPatch[i]] += sizes[i];
  }
  // Rank and index share one number, because a plain numeric sort is far faster than one with a comparison.
  const FLATNESS_STEPS = 16;
  const keys = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const flatness = Math.max(0, FLATNESS_STEPS - 1 - Math.floor(2000 * roughness[i]));
    keys[i] = (votes[binOfPatch[i]] * FLATNESS_STEPS + flatness) * count + i;
  }
  return new Uint32Array(
    keys
      .sort()
      .reverse()
      .map((key) => key % count),
  );
}

class Grower {
  readonly owner: Int32Array;
  private readonly visit: Int32Array;
  private visits = 0;
  private readonly fitter = new PlaneFitter();

  constructor(
    private readonly patches: Patches,
    private readonly pointAreaM2: number,
  ) {
    this.owner = new Int32Array(patches.count).fill(FREE);
    this.visit = new Int32Array(patches.count);
  }

  /** Floods twice: once to learn the plane, and once more to take what the first rough guess turned away. */
  growFrom(seed: number): { plane: FittedPlane | null; claimed: number[]; areaM2: number } {
    const centre = pointAt(this.patches.centres, seed);
    const normal = pointAt(this.patches.normals, seed);
    let grown = this.flood(seed, { normal, offset: dot(normal, centre), centre, thickness: 0 }, 0);
    if (grown.plane && grown.claimed.length >= MIN_PATCHES_TO_FIT)
      grown = this.flood(seed, grown.plane, grown.claimed.length);
    return { ...grown, areaM2: this.fitter.weight * this.pointAreaM2 };
  }

  /** Owners that include the patches along each plane's rim, whose normals an edge has bent. They do not join the fit. */
  withRims(planes: FittedPlane[]): Int32Array {
    const { neighbours, firstNeighbour } = this.patches;
    return this.owner.map((owner, patch) => {
      if (owner !== FREE) return owner;
      let best = FREE;
      let least = NARROWEST_BAND_M;
      for (let k = firstNeighbour[patch]; k < firstNeighbour[patch + 1]; k++) {
        const other = this.owner[neighbours[k]];
        if (other === FREE || other === best || this.cosineTo(planes[other], patch) < 0.3) continue;
        const gap = this.gapTo(planes[other], patch);
        if (gap < least) [best, least] = [other, gap];
      }
      return best;
    });
  }

  /** `known` is how many patches the starting plane was fitted to. It is refitted whenever that number doubles. */
  private flood(seed: number, start: FittedPlane, known: number): { plane: FittedPlane | null; claimed: number[] } {
    const { centres, sizes, neighbours, firstNeighbour } = this.patches;
    const { fitter, visit, owner } = this;
    const stamp = ++this.visits;
    const claimed = [seed];
    let plane = start;
    let band = this.bandFor(plane, known);
    let refitAt = Math.max(MIN_PATCHES_TO_FIT, 2 * known);
    fitter.reset();
    visit[seed] = stamp;
    for (let next = 0; next < claimed.length; next++) {
      const patch = claimed[next];
      fitter.add(centres[3 * patch], centres[3 * patch + 1], centres[3 * patch + 2], sizes[patch]);
      if (next === refitAt) {
        plane = facing(fitter.fit() ?? plane, start.normal);
        band = this.bandFor(plane, next);
        refitAt *= 2;
      }
      for (let k = firstNeighbour[patch]; k < firstNeighbour[patch + 1]; k++) {
        const other = neighbours[k];
        if (visit[other] === stamp || owner[other] !== FREE) continue;
        if (this.gapTo(plane, other) > band || this.cosineTo(plane, other) < MIN_NORMAL_COSINE) continue;
        visit[other] = stamp;
        claimed.push(other);
      }
    }
    const fitted = fitter.fit();
    return { plane: fitted && facing(fitted, start.normal), claimed };
  }

  private bandFor({ thickness }: FittedPlane, patchCount: number): number {
    const BAND_PER_M_OF_SIDE = 0.02;
    const side = 2 * Math.sqrt(patchCount * this.pointAreaM2);
    return clamp(
      3 * thickness,
      NARROWEST_BAND_M,
      Math.min(WIDEST_BAND_M, NARROWEST_BAND_M + BAND_PER_M_OF_SIDE * side),
    );
  }

  private gapTo({ normal, offset }: Plane, patch: number): number {
    const { centres } = this.patches;
    return Math.abs(
      normal[0] * centres[3 * patch] + normal[1] * centres[3 * patch + 1] + normal[2] * centres[3 * patch + 2] - offset,
    );
  }

  private cosineTo({ normal }: Plane, patch: number): number {
    const { normals } = this.patches;
    return normal[0] * normals[3 * patch] + normal[1] * normals[3 * patch + 1] + normal[2] * normals[3 * patch + 2];
  }
}
