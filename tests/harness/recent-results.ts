const MOST_KEPT = 12;

/** Many trials simulate the same sensor in the same room. This keeps the last few results, by their input as JSON. */
export class RecentResults<T> {
  private readonly results = new Map<string, T>();

  of(input: unknown, compute: () => T): T {
    const key = JSON.stringify(input);
    const result = this.results.get(key) ?? compute();
    this.results.delete(key);
    this.results.set(key, result);
    if (this.results.size > MOST_KEPT) this.results.delete([...this.results.keys()][0]);
    return result;
  }
}
