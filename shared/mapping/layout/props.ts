import type { FreeSpace } from '../free-space.js';
import { treesOf } from './copies.js';
import type { LayoutItem } from './items.js';
import { Layout, type PlacedItem, type SavedLayout } from './layout.js';

/** A game's props as it has declared them, and where they are now. */
export interface LaidProps {
  items: LayoutItem[];
  layout: SavedLayout;
}

/** The item of each copy. */
const copiesOf = (items: readonly LayoutItem[]): LayoutItem[] =>
  treesOf(items).flatMap((tree) => tree.map(({ item }) => item));

export const namesIn = (items: readonly LayoutItem[]): string[] => [
  ...new Set(copiesOf(items).map(({ name }) => name)),
];

/** Whether a layout has nothing but these props, and so was made for their game. */
export function isLayoutOf(
  props: readonly LayoutItem[],
  layout: SavedLayout | null | undefined,
): layout is SavedLayout {
  const [names, own] = [namesIn(layout?.items ?? []), namesIn(props)];
  return names.length > 0 && names.every((name) => own.includes(name));
}

/** Takes each name off a list, once, and says whether it was still there. */
function ticker(items: readonly LayoutItem[]): (item: { name: string }) => boolean {
  const left = copiesOf(items).map(({ name }) => name);
  return ({ name }) => left.includes(name) && left.splice(left.indexOf(name), 1).length > 0;
}

/** One entry for each copy of a prop. Those that a confirmed layout names stay where it has them, and the rest go around them. */
export function layOutProps(
  space: FreeSpace,
  props: LayoutItem[],
  confirmed: SavedLayout | null,
  seed: number,
): { placed: PlacedItem[]; layout: SavedLayout } {
  const [isConfirmed, isProp] = [ticker(confirmed?.items ?? []), ticker(props)];
  const missing = copiesOf(props).filter((item) => !isConfirmed(item));
  const alone = missing.map(({ count, where, children, ...item }) => item);
  const layout =
    confirmed && missing.length < copiesOf(props).length
      ? Layout.restore(space, confirmed, { items: alone, seed })
      : Layout.generate(space, props, seed);
  return { placed: layout.placed.filter(isProp), layout: layout.saved };
}
