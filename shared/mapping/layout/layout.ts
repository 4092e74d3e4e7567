import { InputError } from '../../errors.js';
import { seededRandom } from '../../math/random.js';
import type { Quaternion } from '../../math/rotation.js';
import type { Vec3 } from '../../math/vec3.js';
import { worldToBox } from '../../room/tags.js';
import { type Box, bottomOf, boxToWorld, quaternionOf } from '../box.js';
import type { FreeSpace } from '../free-space.js';
import { type Copy, descendsFrom, treesOf } from './copies.js';
import type { LayoutItem, Mount } from './items.js';
import { placeAll } from './placer.js';
import { type Fault, Rules } from './rules.js';
import { usesWall } from './supports.js';

interface ItemInLayout {
  name: string;
  on: Mount;
  need: 'see' | 'reach';
  required: boolean;
  /** A turn about +Y. The item's front is its own +Z. */
  quaternion: Quaternion;
  size: Vec3;
}

/** One copy of an item. `position` is the centre of its box, and null only in a room without surfaces. */
export type PlacedItem = ItemInLayout &
  ({ valid: true; position: Vec3 } | { valid: false; reason: string; position: Vec3 | null });

export interface SavedLayout {
  items: LayoutItem[];
  seed: number;
  /** One for each copy. */
  places: ({ centre: Vec3; yaw: number; valid: boolean } | null)[];
}

/** Items in a room, each either valid or with the reason why not. */
export class Layout {
  private readonly rules: Rules;
  private readonly trees: Copy[][];
  private readonly copies: Copy[];
  private faults = new Map<Copy, Fault>();

  private constructor(
    space: FreeSpace,
    readonly items: LayoutItem[],
    readonly seed: number,
  ) {
    this.rules = new Rules(space);
    this.trees = treesOf(items);
    this.copies = this.trees.flat();
  }

  static generate(space: FreeSpace, items: LayoutItem[], seed: number): Layout {
    const layout = new Layout(space, items, seed);
    layout.judge(placeAll(layout.rules, layout.trees, seededRandom(seed)));
    return layout;
  }

  /** Judges a saved layout afresh, since the furniture may have moved. `more` items are laid out around it. */
  static restore(space: FreeSpace, { items, seed, places }: SavedLayout, more?: Omit<SavedLayout, 'places'>): Layout {
    const layout = new Layout(space, [...items, ...(more?.items ?? [])], seed);
    layout.copies.forEach((copy, i) => {
      const place = places[i];
      copy.box = place ? { centre: place.centre, yaw: place.yaw, size: copy.size } : null;
    });
    const valid = layout.copies.filter((_, i) => places[i]?.valid);
    const added = layout.trees.slice(treesOf(items).length);
    layout.judge(more ? placeAll(layout.rules, added, seededRandom(more.seed), valid) : valid);
    return layout;
  }

  /** In the order of the file, with each parent before its children. */
  get placed(): PlacedItem[] {
    return this.copies.map((copy) => {
      const { item, box, size } = copy;
      const fault = this.faults.get(copy);
      const { name, on, need = 'see', required = false } = item;
      const rest = {
        quaternion: box ? quaternionOf(box) : ([0, 0, 0, 1] as Quaternion),
        size: [...size] as Vec3,
        on,
        need,
        required,
      };
      if (box && !fault) return { name, valid: true, position: [...box.centre], ...rest };
      return { name, valid: false, reason: `It ${fault?.words}.`, position: box && [...box.centre], ...rest };
    });
  }

  get saved(): SavedLayout {
    const places = this.copies.map(
      (copy) => copy.box && { centre: copy.box.centre, yaw: copy.box.yaw, valid: !this.faults.has(copy) },
    );
    return { items: this.items, seed: this.seed, places };
  }

  /** Moves a copy, with its children, onto the fitting surface nearest a point. It takes the blame for any clash. */
  move(index: number, point: Vec3, yaw?: number): void {
    const copy = this.copies[index];
    if (!copy?.box) throw new InputError(`The layout has no item ${index + 1} to move.`);
    const from = copy.box;
    const to = this.rules.supports.settle(copy, point, yaw ?? from.yaw);
    copy.box = to;
    const children = this.copies.filter((other) => descendsFrom(other, copy));
    for (const child of children) {
      const box = child.box as Box;
      const [x, y, z] = boxToWorld(to, worldToBox(from, box.centre));
      const height = usesWall(child.item.on) ? y : y + bottomOf(box) - box.centre[1];
      child.box = this.rules.supports.settle(child, [x, height, z], box.yaw + to.yaw - from.yaw);
    }
    const moved = [copy, ...children];
    const still = this.copies.filter((other) => !moved.includes(other));
    // Red items stay last, so that passing over one does not turn the moved item red.
    this.judge([...still.filter((other) => !this.faults.has(other)), ...moved]);
  }

  private judge(first: readonly Copy[]): void {
    this.faults = this.rules.judge([...new Set([...first, ...this.copies])]);
  }
}
