import { heightAbove } from '../../geometry/plane.js';
import { addScaled, centroid, lerp, type Vec3 } from '../../math/vec3.js';
import type { Surface } from '../../room/room.js';
import { FRAGILE, FURNITURE, KEEP_OUT } from '../../room/tags.js';
import { type Box, backOf, baseOf, grown, overlaps } from '../box.js';
import type { FreeSpace } from '../free-space.js';
import type { Copy } from './copies.js';
import type { Mount } from './items.js';
import { brokenRelation } from './relations.js';
import { type Footing, Supports } from './supports.js';

/** In the order in which they are checked, so a later one means that a place came nearer to being valid. */
export const RULES = [
  'surface',
  'height',
  'relation',
  'opening',
  'tag',
  'light',
  'furniture',
  'touch',
  'overlap',
  'access',
] as const;

export interface Fault {
  rule: (typeof RULES)[number];
  /** Words that follow "it". */
  words: string;
}

const OFF_SURFACE: Record<Mount, string> = {
  'against-wall': 'is not wholly on free floor with a wall behind it',
  wall: 'is not wholly on a bare wall',
  desk: 'is not wholly on a desk or on free floor',
  floor: 'is not wholly on free floor',
  horizontal: 'is not wholly on a free horizontal surface',
};
/** What stands on tagged furniture may sink this far into its box. */
const FURNITURE_DENT_M = 0.005;
const FRAGILE_MARGIN_M = 0.1;
/** Light is checked this far from the middle of a face towards its corners. */
const LIT_SHARE = 0.7;

/** What makes a place valid. Placing, easing, dragging and reloading all ask here. */
export class Rules {
  readonly supports: Supports;

  constructor(readonly space: FreeSpace) {
    this.supports = new Supports(space);
  }

  faultOf(copy: Copy, box: Box, others: readonly Copy[]): Fault | null {
    return (
      this.ownFaultOf(copy, box) ??
      this.companyFaultOf(copy, box, others) ??
      this.accessFaultOf([...others, { ...copy, box }])
    );
  }

  /** What is wrong whatever else is in the layout. */
  ownFaultOf(copy: Copy, box: Box): Fault | null {
    const { space, supports } = this;
    const { on, height, need } = copy.item;
    const footing = supports.footingOf(copy, box);
    if (!footing) {
      const missing = supports.missingFor(copy);
      return { rule: 'surface', words: missing ? `has no place, because the room has no ${missing}` : OFF_SURFACE[on] };
    }
    const above = box.centre[1] - space.floorY;
    if (height && (above < height[0] - 1e-6 || above > height[1] + 1e-6))
      return { rule: 'height', words: `is not ${height[0]} to ${height[1]} m above the floor` };
    const relation = brokenRelation(space, copy, box, footing);
    if (relation) return { rule: 'relation', words: relation };
    const opening = space.openings.find(({ zone }) => overlaps(zone, box));
    if (opening) return { rule: 'opening', words: `blocks a ${opening.kind}` };
    for (const tag of space.room.tags) {
      if (tag.name === KEEP_OUT && overlaps(tag, box))
        return { rule: 'tag', words: `is in a place tagged ${KEEP_OUT}` };
      if (tag.name === FURNITURE && overlaps(grown(tag, -FURNITURE_DENT_M), box))
        return { rule: 'tag', words: `overlaps something tagged ${FURNITURE}` };
      // What is only to be seen may still be thrown or shot at.
      if (tag.name === FRAGILE && overlaps(tag, box))
        return { rule: 'tag', words: `is on something tagged ${FRAGILE}` };
      if (tag.name === FRAGILE && need === 'reach' && overlaps(grown(tag, FRAGILE_MARGIN_M), box))
        return { rule: 'tag', words: `would be touched beside something tagged ${FRAGILE}` };
    }
    const faces = facesOn(footing, box);
    if (
      faces.length > 0 &&
      !faces.some(({ points, normal }) => points.every((point) => space.coverage.isLit(point, normal)))
    )
      return { rule: 'light', words: 'is not lit by any projector' };
    const blocker = supports.blockerOf(box, footing);
    if (blocker !== undefined)
      return { rule: 'furniture', words: `overlaps ${blocker ? `the room's ${blocker.id}` : 'something in the room'}` };
    if (need !== 'reach') return null;
    if (faces.length > 0 && !faces.some(({ points, normal }) => space.coverage.isSensed(points[0], normal)))
      return { rule: 'touch', words: 'is not seen by any sensor' };
    const touched = footing.level ? centroid(baseOf(box)) : box.centre;
    return space.coverage.isReachable(touched, footing.wall?.normal)
      ? null
      : { rule: 'touch', words: 'is out of reach' };
  }

  /** What is wrong among the valid `others`. */
  companyFaultOf(copy: Copy, box: Box, others: readonly Copy[]): Fault | null {
    for (const [name, other] of copy.related) {
      if (!others.includes(other)) return { rule: 'relation', words: `depends on "${name}", which has no valid place` };
    }
    const struck = overlapped(copy, box, others);
    return struck ? { rule: 'overlap', words: `overlaps "${struck.item.name}"` } : null;
  }

  /** What the last of `copies` is to blame for, if together they shut a person out. */
  accessFaultOf(copies: readonly Copy[]): Fault | null {
    const boxesOf = (some: readonly Copy[]): Box[] => some.flatMap(({ box }) => box ?? []);
    const blockage = this.space.walkways.blockageBy(
      boxesOf(copies),
      boxesOf(copies.filter(({ item }) => item.need === 'reach')),
    );
    if (!blockage) return null;
    if (blockage.kind !== 'item')
      return {
        rule: 'access',
        words: blockage.kind === 'door' ? 'blocks the way to a door' : 'shuts off part of the floor',
      };
    const shutIn = copies.find(({ box }) => box === blockage.box);
    return {
      rule: 'access',
      words: shutIn === copies.at(-1) ? 'cannot be walked up to' : `blocks the way to "${shutIn?.item.name}"`,
    };
  }

  /** The faults of a whole layout. Of two copies that cannot both be valid, the later one in `copies` is to blame. */
  judge(copies: readonly Copy[]): Map<Copy, Fault> {
    const own = new Map(copies.map((copy) => [copy, copy.box && this.ownFaultOf(copy, copy.box)]));
    const admit = (checksAccess: boolean): [valid: Copy[], Map<Copy, Fault>] => {
      const valid: Copy[] = [];
      const faults = new Map<Copy, Fault>();
      const judged = new Set<Copy>();
      const visit = (copy: Copy): void => {
        if (judged.has(copy)) return;
        judged.add(copy);
        for (const other of copy.related.values()) visit(other);
        const fault = copy.box
          ? (own.get(copy) ??
            this.companyFaultOf(copy, copy.box, valid) ??
            (checksAccess ? this.accessFaultOf([...valid, copy]) : null))
          : ({ rule: 'surface', words: 'has no place, because the room has no surfaces' } as const);
        if (fault) faults.set(copy, fault);
        else valid.push(copy);
      };
      copies.forEach(visit);
      return [valid, faults];
    };
    // One flood fill clears most layouts. Only if it fails is there one for each copy.
    const [valid, faults] = admit(false);
    return this.accessFaultOf(valid) ? admit(true)[1] : faults;
  }
}

export function overlapped(copy: Copy, box: Box, others: readonly Copy[]): Copy | undefined {
  const cover = copy.where.under && copy.related.get(copy.where.under);
  return others.find((other) => other !== copy && other !== cover && other.box && overlaps(box, other.box));
}

/** Points of the real surfaces under and behind a box, the middle one first. */
function facesOn({ level, wall }: Footing, box: Box): { points: Vec3[]; normal: Vec3 }[] {
  const faceOn = (surface: Surface | null, corners: Vec3[]): { points: Vec3[]; normal: Vec3 }[] => {
    if (!surface) return [];
    const middle = centroid(corners);
    const points = [middle, ...corners.map((corner) => lerp(middle, corner, LIT_SHARE))];
    return [
      {
        normal: surface.normal,
        points: points.map((point) => addScaled(point, surface.normal, -heightAbove(surface, point))),
      },
    ];
  };
  return [...faceOn(level, baseOf(box)), ...faceOn(wall, backOf(box))];
}
