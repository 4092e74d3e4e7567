/** Union-find over the numbers below a count. */
export class DisjointSets {
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = new Int32Array(count).map((_, member) => member);
  }

  /** The member that stands for all that this one is joined to. */
  rootOf(member: number): number {
    const { parents } = this;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  }

  join(first: number, second: number): void {
    this.parents[this.rootOf(first)] = this.rootOf(second);
  }
}
