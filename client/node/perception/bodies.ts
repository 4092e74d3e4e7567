import { markOutline, OUTLINE_BYTES } from '../../../shared/game/outline.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { addScaled, apartOnFloor, normalize, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { Sighting } from '../../../shared/protocol/observation.js';
import { findFeet } from './feet.js';
import type { Blob, Foreground } from './foreground.js';
import { findHeads, type Head } from './heads.js';
import { lyingHead } from './lying.js';
import type { SensorView } from './sensor-view.js';

/** All that one sensor sees of one person. */
export interface Body {
  sighting: Sighting;
  cells: number[];
  blobs: Blob[];
  isLying: boolean;
}

/** What has no head must be this large to be someone. An arm that reaches into the image is enough at its edge. */
const HEADLESS_AREA_M2 = { inside: 0.12, cut: 0.02 };
/** Someone whose head is off the image is a new player only if this much of them shows. */
const NEW_WITHOUT_HEAD_M = 1.35;
/** A step in depth or an obstacle parts a limb from its body by no more than this. */
const PARTED_M = 0.4;
const UNDER_HEAD_M = 0.55;
/** As shares of the head's height. */
const TRUNK = { from: 0.45, to: 0.8, radiusM: 0.45, behindM: 0.07 };
const ARM = { minReach: 0.42, maxReach: 1, maxDrop: 0.65 };
const OUTLINE_SAMPLING = 2;

type Claim = Pick<Body, 'cells' | 'blobs' | 'isLying'> & Pick<Sighting, 'head' | 'isWhole' | 'isDoubtful'>;

/** Shares the foreground out among the people in it. */
export class BodyFinder {
  private readonly marks: Uint8Array;

  constructor(private readonly view: SensorView) {
    this.marks = new Uint8Array(view.columns * view.rows);
  }

  find(foreground: Foreground, blobs: Blob[], image: Uint16Array): Body[] {
    const heads = findHeads(this.view, foreground, blobs, image);
    const claims = blobs.flatMap((blob) =>
      this.shareOut(
        foreground,
        blob,
        heads.filter((head) => head.blob === blob),
      ),
    );
    const left = blobs.filter((blob) => heads.every((head) => head.blob !== blob));
    for (const blob of left.sort((a, b) => b.areaM2 - a.areaM2)) {
      const owner = ownerOf(foreground, blob, claims);
      const claim = owner ?? headless(foreground, blob);
      if (!claim) continue;
      if (!owner) claims.push(claim);
      claim.cells = claim.cells.concat(blob.cells);
      claim.blobs.push(blob);
    }
    return claims.map(({ cells, blobs, isLying, ...seen }) => {
      const position = this.positionOf(foreground, cells, seen.head, isLying);
      const outline = new Uint8Array(OUTLINE_BYTES);
      const { points } = foreground;
      for (let k = 0; k < cells.length; k += OUTLINE_SAMPLING)
        markOutline(outline, position, points[3 * cells[k]], points[3 * cells[k] + 2]);
      const feet = isLying ? [] : findFeet(this.view, foreground, cells, image, this.marks);
      const hand = seen.isWhole ? outstretchedHand(foreground, cells, seen.head) : null;
      return { sighting: { ...seen, hand, position, feet, outline }, cells, blobs, isLying };
    });
  }

  /** Where people touch each other, each cell goes to the nearest head that is not under it. */
  private shareOut(foreground: Foreground, blob: Blob, heads: Head[]): Claim[] {
    const claims = heads.map(({ head, isWhole }): Claim => {
      const isDoubtful = !isWhole && head[1] < NEW_WITHOUT_HEAD_M;
      return { head, isWhole, isDoubtful, isLying: false, cells: heads.length > 1 ? [] : blob.cells, blobs: [blob] };
    });
    if (heads.length < 2) return claims;
    const { points } = foreground;
    for (const cell of blob.cells) {
      const apart = ({ head }: Claim): number =>
        (points[3 * cell] - head[0]) ** 2 +
        (points[3 * cell + 2] - head[2]) ** 2 +
        (points[3 * cell + 1] > head[1] + 0.15 ? 0.1 : 0);
      let nearest = claims[0];
      for (const claim of claims) if (apart(claim) < apart(nearest)) nearest = claim;
      nearest.cells.push(cell);
    }
    return claims;
  }

  private positionOf(foreground: Foreground, cells: number[], head: Vec3, isLying: boolean): Vec3 {
    const { points } = foreground;
    const isTrunk = (cell: number): boolean =>
      points[3 * cell + 1] > TRUNK.from * head[1] &&
      points[3 * cell + 1] < TRUNK.to * head[1] &&
      (points[3 * cell] - head[0]) ** 2 + (points[3 * cell + 2] - head[2]) ** 2 < TRUNK.radiusM ** 2;
    const trunk = isLying ? cells : cells.filter(isTrunk);
    if (trunk.length < cells.length / 8) return [head[0], 0, head[2]];
    const seen = foreground.centroidOf(trunk);
    const [x, , z] = addScaled(seen, normalize(subtract(seen, this.view.origin)), TRUNK.behindM);
    return [x, 0, z];
  }
}

/** Whose part a blob without a head is: it is under their head, or nearly meets the rest of them. */
function ownerOf(foreground: Foreground, { cells, areaM2 }: Blob, claims: Claim[]): Claim | undefined {
  const top = foreground.topOf(cells);
  const nearest = maxBy(claims, ({ head }) => -apartOnFloor(head, top) - (top[1] > head[1] + 0.1 ? 0.2 : 0));
  if (nearest && apartOnFloor(nearest.head, top) < UNDER_HEAD_M) return nearest;
  if (areaM2 > HEADLESS_AREA_M2.inside) return undefined;
  const ends = [top, foreground.pointOf(cells[0]), foreground.pointOf(cells[cells.length - 1])];
  return claims.find((claim) => ends.some((end) => foreground.comesNear(claim.cells, end, PARTED_M)));
}

function headless(foreground: Foreground, { cells, areaM2, hidingAreaM2, isCut }: Blob): Claim | null {
  const lying = isCut ? null : lyingHead(foreground, cells, areaM2);
  if (lying) return { head: lying, isWhole: true, isLying: true, cells: [], blobs: [] };
  if (hidingAreaM2 < HEADLESS_AREA_M2[isCut ? 'cut' : 'inside']) return null;
  return { head: foreground.topOf(cells), isWhole: false, isDoubtful: true, isLying: false, cells: [], blobs: [] };
}

function outstretchedHand(foreground: Foreground, cells: number[], head: Vec3): Vec3 | null {
  const { points, inset } = foreground;
  let [hand, furthest] = [-1, ARM.minReach ** 2];
  for (const cell of cells) {
    const apart = (points[3 * cell] - head[0]) ** 2 + (points[3 * cell + 2] - head[2]) ** 2;
    if (
      apart > furthest &&
      apart < ARM.maxReach ** 2 &&
      head[1] - points[3 * cell + 1] < ARM.maxDrop &&
      inset[cell] > 1
    )
      [hand, furthest] = [cell, apart];
  }
  return hand < 0 ? null : foreground.pointOf(hand);
}
