export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Allocating a typed array costs more than the median of a few values does. */
const FEW_VALUES = new Float64Array(4096);

/** The value below which `share` of the values lie; NaN when there are none. NaNs count as the largest. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const numbers = values.length <= FEW_VALUES.length ? FEW_VALUES : new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) numbers[count++] = values[i];
  const rank = Math.min(values.length - 1, Math.floor(share * values.length));
  return rank >= 0 && rank < count ? select(numbers, count, rank) : Number.NaN;
}

/** Hoare's selection, which reorders the values. */
function select(values: Float64Array, count: number, rank: number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const pivot = values[rank];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < rank) low = left;
    if (left > rank) high = right;
  }
  return values[rank];
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

export function maxBy<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let best: T | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const itemScore = score(item);
    if (itemScore > bestScore) [best, bestScore] = [item, itemScore];
  }
  return best;
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
