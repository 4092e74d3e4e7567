import type { Random } from '../../math/random.js';
import { length } from '../../math/vec3.js';
import { type Box, penetration } from '../box.js';
import { candidatesFor } from './candidates.js';
import type { Copy } from './copies.js';
import { easeIn } from './easing.js';
import { type LayoutItem, MOUNTS } from './items.js';
import { overlapped, RULES, type Rules } from './rules.js';

const TRIES = { alone: 800, inTree: 120, afterFailure: 60 };
/** How often a tree starts again from another place for its root, and the most copies tried in all. */
const TREE_RESTARTS = 60;
const TREE_BUDGET = 600;
/** The share of the tries that may fail for access, since each of those costs a flood fill. */
const ACCESS_FAILURE_SHARE = 0.04;
const EASING_STARTS = 4;

/** What the search for one copy came to. */
interface Attempt {
  box: Box | null;
  isValid: boolean;
  /** Places that only overlap other items, the least first. */
  crowded: Box[];
}

/** Gives every copy a box, and returns the valid ones in the order in which they became so, after the `fixed` ones. */
export function placeAll(rules: Rules, trees: Copy[][], random: Random, fixed: readonly Copy[] = []): Copy[] {
  const volume = ({ size }: Copy): number => size[0] * size[1] * size[2];
  const turn = ({ item }: Copy): number => MOUNTS.indexOf(item.on);
  const valid = [...fixed];
  const leftOver: [Copy, Box[]][] = [];
  const failed = new Set<LayoutItem>();
  for (const tree of trees.toSorted(([a], [b]) => turn(a) - turn(b) || volume(b) - volume(a))) {
    const [root] = tree;
    if (tree.length > 1) {
      const placed = placeTree(rules, tree, valid, random, failed.has(root.item) ? 1 : TREE_RESTARTS);
      if (placed.length < tree.length) failed.add(root.item);
      valid.push(...placed);
      continue;
    }
    const { box, isValid, crowded } = search(
      rules,
      root,
      valid,
      random,
      failed.has(root.item) ? TRIES.afterFailure : TRIES.alone,
    );
    root.box = box;
    if (isValid) valid.push(root);
    else {
      leftOver.push([root, crowded]);
      failed.add(root.item);
    }
  }

  const pinned = new Set([...fixed, ...trees.filter((tree) => tree.length > 1).flat()]);
  const hopeless = new Set<LayoutItem>();
  for (const [copy, crowded] of leftOver) {
    if (hopeless.has(copy.item)) continue;
    if (crowded.some((start) => easeIn(rules, copy, start, valid, (other) => pinned.has(other)))) valid.push(copy);
    else hopeless.add(copy.item);
  }
  // What is still left over steps aside from the valid items that came after it, if it can.
  for (const [copy] of leftOver) {
    if (valid.includes(copy) || !copy.box || !overlapped(copy, copy.box, valid)) continue;
    const { box, isValid } = search(rules, copy, valid, random, TRIES.afterFailure);
    copy.box = box;
    if (isValid) valid.push(copy);
  }
  return valid;
}

/** Keeps the restart in which the most of the tree is valid, and returns those copies. */
function placeTree(rules: Rules, tree: Copy[], earlier: readonly Copy[], random: Random, restarts: number): Copy[] {
  let best: { valid: Copy[]; boxes: (Box | null)[] } | null = null;
  for (let restart = 0; restart < restarts && restart * tree.length < TREE_BUDGET; restart++) {
    const valid: Copy[] = [];
    let misses = 0;
    for (const copy of tree) {
      const tries = copy.parent ? TRIES.inTree : TRIES.alone;
      const { box, isValid } = search(rules, copy, [...earlier, ...valid], random, tries);
      copy.box = box;
      if (isValid) valid.push(copy);
      else if (best && tree.length - ++misses <= best.valid.length) break;
    }
    if (!best || valid.length > best.valid.length) best = { valid, boxes: tree.map(({ box }) => box) };
    if (valid.length === tree.length || valid.length === 0) break;
  }
  tree.forEach((copy, i) => {
    copy.box = best?.boxes[i] ?? null;
  });
  return best?.valid ?? [];
}

/** The first valid place, or else a logical one: on its surface, clear of valid items, and breaking the latest rule. */
function search(rules: Rules, copy: Copy, valid: readonly Copy[], random: Random, tries: number): Attempt {
  let logical: Box | null = null;
  let [bestMerit, accessFailures] = [-1, 0];
  const crowded: [Box, number][] = [];
  for (const box of candidatesFor(rules, copy, random, tries)) {
    const fault = rules.faultOf(copy, box, valid);
    if (!fault) return { box, isValid: true, crowded: [] };
    if (fault.rule === 'overlap') crowded.push([box, overlapDepth(box, valid)]);
    const isApart = fault.rule !== 'overlap' && !overlapped(copy, box, valid);
    const merit =
      fault.rule === 'surface' ? Number(isApart) / 2 : RULES.indexOf(fault.rule) + (isApart ? RULES.length : 0);
    if (merit > bestMerit) [logical, bestMerit] = [box, merit];
    if (fault.rule === 'access' && ++accessFailures >= ACCESS_FAILURE_SHARE * tries) break;
  }
  crowded.sort((a, b) => a[1] - b[1]);
  return { box: logical, isValid: false, crowded: crowded.slice(0, EASING_STARTS).map(([box]) => box) };
}

function overlapDepth(box: Box, others: readonly Copy[]): number {
  return others.reduce((total, other) => total + length((other.box && penetration(box, other.box)) ?? [0, 0, 0]), 0);
}
