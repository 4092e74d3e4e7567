/** Seeded chance, from Marsaglia's xorshift. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 2654435761) || 1;
    for (let warmUp = 0; warmUp < 8; warmUp++) this.next();
  }

  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  within(reach: number): number {
    return this.between(-reach, reach);
  }

  sign(): number {
    return this.next() < 0.5 ? -1 : 1;
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.sin(2 * Math.PI * this.next());
  }

  normals(count: number): Float32Array {
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = this.normal();
    return values;
  }
}
