/** Numbers the cells of a sparse 3D grid 0, 1, 2… in the order of their arrival. Several times faster than a Map. */
export class CellTable {
  size = 0;
  /** x, y and z of each cell. */
  cells: Int32Array;
  /** A cell's number plus one, by open addressing. */
  private slots: Int32Array;

  /** `capacity`, a power of two, is only where it starts. */
  constructor(capacity = 1024) {
    this.cells = new Int32Array(3 * capacity);
    this.slots = new Int32Array(2 * capacity);
  }

  /** -1 if the cell was never added. */
  find(x: number, y: number, z: number): number {
    return this.slots[this.slotOf(x, y, z)] - 1;
  }

  add(x: number, y: number, z: number): number {
    const slot = this.slotOf(x, y, z);
    if (this.slots[slot] > 0) return this.slots[slot] - 1;
    const index = this.size++;
    this.slots[slot] = this.size;
    this.cells[3 * index] = x;
    this.cells[3 * index + 1] = y;
    this.cells[3 * index + 2] = z;
    if (3 * this.size === this.cells.length) this.grow();
    return index;
  }

  private slotOf(x: number, y: number, z: number): number {
    const { slots, cells } = this;
    const mask = slots.length - 1;
    const mixed = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b) ^ Math.imul(z, 0xc2b2ae35);
    for (let slot = (mixed ^ (mixed >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * (slots[slot] - 1);
      if (at < 0 || (cells[at] === x && cells[at + 1] === y && cells[at + 2] === z)) return slot;
    }
  }

  private grow(): void {
    const cells = withRoomFor(this.cells, 2 * this.cells.length);
    this.cells = cells;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let i = 0; i < this.size; i++)
      this.slots[this.slotOf(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2])] = i + 1;
  }
}

/** The array itself if it is long enough, and otherwise a copy that is at least twice as long. */
export function withRoomFor<A extends Float32Array | Int32Array | Uint32Array>(array: A, length: number): A {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => A)(Math.max(length, 2 * array.length));
  longer.set(array);
  return longer;
}
