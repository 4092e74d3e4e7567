/** Whole numbers below 2³⁰ in Elias gamma code: 0 takes one bit, 1 and 2 take three, and so on. */
export class BitWriter {
  private bytes = new Uint8Array(1024);
  private length = 0;
  private pending = 0;
  private pendingBits = 0;

  unsigned(value: number): void {
    const digits = 32 - Math.clz32(value + 1);
    if (digits > 12) {
      for (let zeros = digits - 1; zeros > 0; zeros -= 12) this.put(0, Math.min(zeros, 12));
      this.put((value + 1) >>> 12, digits - 12);
      this.put((value + 1) & 0xfff, 12);
    } else this.put(value + 1, 2 * digits - 1);
  }

  signed(value: number): void {
    this.unsigned((value << 1) ^ (value >> 31));
  }

  /** Returns a copy of what was written, and starts afresh. */
  finish(): Uint8Array {
    this.put(0, 7);
    const written = this.bytes.slice(0, this.length);
    this.length = this.pendingBits = 0;
    return written;
  }

  private put(bits: number, count: number): void {
    if (this.length + 4 > this.bytes.length) {
      const grown = new Uint8Array(2 * this.bytes.length);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.pending = (this.pending << count) | bits;
    for (this.pendingBits += count; this.pendingBits >= 8; this.pendingBits -= 8)
      this.bytes[this.length++] = this.pending >>> (this.pendingBits - 8);
  }
}

/** Past the end, or in damaged bytes, it reads zeros. */
export class BitReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  unsigned(): number {
    const next = this.peek();
    const zeros = Math.clz32(next);
    if (zeros > 30) return 0;
    if (zeros < 16) {
      this.at += 2 * zeros + 1;
      return (next >>> (31 - 2 * zeros)) - 1;
    }
    this.at += zeros;
    const value = this.peek() >>> (31 - zeros);
    this.at += zeros + 1;
    return value - 1;
  }

  signed(): number {
    const folded = this.unsigned();
    return (folded >>> 1) ^ -(folded & 1);
  }

  /** The next 32 bits. */
  private peek(): number {
    const { bytes, at } = this;
    const i = at >>> 3;
    const word = (bytes[i] << 24) | (bytes[i + 1] << 16) | (bytes[i + 2] << 8) | bytes[i + 3];
    return (word << (at & 7)) | (bytes[i + 4] >>> (8 - (at & 7)));
  }
}
