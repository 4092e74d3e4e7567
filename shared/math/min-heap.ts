/** Gives back the item with the lowest priority first. */
export class MinHeap<T> {
  private readonly items: T[] = [];
  private readonly priorities: number[] = [];

  push(item: T, priority: number): void {
    const { items, priorities } = this;
    let at = items.length;
    for (let parent = (at - 1) >> 1; at > 0 && priorities[parent] > priority; at = parent, parent = (at - 1) >> 1) {
      items[at] = items[parent];
      priorities[at] = priorities[parent];
    }
    items[at] = item;
    priorities[at] = priority;
  }

  pop(): T | undefined {
    const { items, priorities } = this;
    const first = items[0];
    const item = items.pop() as T;
    const priority = priorities.pop() as number;
    if (items.length === 0) return first;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && priorities[child + 1] < priorities[child]) child++;
      if (priorities[child] >= priority) break;
      items[at] = items[child];
      priorities[at] = priorities[child];
    }
    items[at] = item;
    priorities[at] = priority;
    return first;
  }
}
