import type { Vec3 } from '../../math/vec3.js';
import type { Box } from '../box.js';
import { type LayoutItem, type Relations, referencesOf } from './items.js';

/** A child without conditions of its own stays this near its parent. */
const GROUP_GAP_M = [0, 0.5] as const;

/** One copy of an item, and where it is. */
export interface Copy {
  readonly item: LayoutItem;
  readonly size: Vec3;
  readonly where: Relations;
  /** The copies that `where` names. */
  readonly related: ReadonlyMap<string, Copy>;
  readonly parent: Copy | null;
  /** Null while it has no place at all. A box is replaced, never changed. */
  box: Box | null;
}

/** The copies of each top-level item's tree, parents before children, in the order of the file. */
export function treesOf(items: readonly LayoutItem[]): Copy[][] {
  const grow = (item: LayoutItem, parent: Copy | null, tree: Copy[]): Copy[] => {
    const isLoose = parent && referencesOf(item).every(([field]) => field === 'awayFrom');
    const where = isLoose ? { ...item.where, nextTo: parent.item.name, gap: GROUP_GAP_M } : (item.where ?? {});
    const related = new Map<string, Copy>();
    for (const [, name] of referencesOf({ ...item, where })) {
      const other = parent?.item.name === name ? parent : tree.findLast((each) => each.item.name === name);
      if (other) related.set(name, other);
    }
    const copy: Copy = { item, size: [...item.size], where, related, parent, box: null };
    tree.push(copy);
    for (const child of item.children ?? []) for (let i = 0; i < (child.count ?? 1); i++) grow(child, copy, tree);
    return tree;
  };
  return items.flatMap((item) => Array.from({ length: item.count ?? 1 }, () => grow(item, null, [])));
}

export const relatedBox = (copy: Copy, name: string | undefined): Box | null =>
  name === undefined ? null : (copy.related.get(name)?.box ?? null);

export const descendsFrom = (copy: Copy, ancestor: Copy): boolean =>
  copy.parent !== null && (copy.parent === ancestor || descendsFrom(copy.parent, ancestor));
