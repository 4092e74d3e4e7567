/** The code of a number with this many digits fits in a word beside the seven bits that may come before it. */
const SHORT_DIGITS = 12;

/** Whole numbers below 2³⁰ in Elias gamma code: 0 takes one bit, 1 and 2 take three, and so on. */
export class BitWriter {
  private bytes = new Uint8Array(1024);
  private view = new DataView(this.bytes.buffer);
  private length = 0;
  private pending = 0;
  private pendingBits = 0;

  unsigned(value: number): void {
    const digits = 32 - Math.clz32(value + 1);
    if (digits > SHORT_DIGITS) this.long(value + 1, digits);
    else this.put(value + 1, 2 * digits - 1);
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

  private long(bits: number, digits: number): void {
    for (let zeros = digits - 1; zeros > 0; zeros -= SHORT_DIGITS) this.put(0, Math.min(zeros, SHORT_DIGITS));
    this.put(bits >>> SHORT_DIGITS, digits - SHORT_DIGITS);
    this.put(bits & (2 ** SHORT_DIGITS - 1), SHORT_DIGITS);
  }

  /** Stores a whole word each time, because a loop over the finished bytes is a branch that cannot be predicted. */
  private put(bits: number, count: number): void {
    if (this.length + 4 > this.bytes.length) this.grow();
    const pendingBits = this.pendingBits + count;
    this.pending = (this.pending << count) | bits;
    this.view.setInt32(this.length, this.pending << (32 - pendingBits));
    this.length += pendingBits >> 3;
    this.pendingBits = pendingBits & 7;
  }

  private grow(): void {
    const grown = new Uint8Array(2 * this.bytes.length);
    grown.set(this.bytes);
    this.bytes = grown;
    this.view = new DataView(grown.buffer);
  }
}

/** Past the end, or in damaged bytes, it reads zeros. */
export class BitReader {
  private at = 0;
  private readonly view: DataView;
  private readonly end: number;

  constructor(bytes: Uint8Array) {
    const padded = new Uint8Array(bytes.length + 4);
    padded.set(bytes);
    this.view = new DataView(padded.buffer);
    this.end = bytes.length;
  }

  unsigned(): number {
    const next = this.wordAt(this.at);
    const zeros = Math.clz32(next);
    if (zeros >= SHORT_DIGITS) return this.long();
    this.at += 2 * zeros + 1;
    return (next >>> (31 - 2 * zeros)) - 1;
  }

  signed(): number {
    const folded = this.unsigned();
    return (folded >> 1) ^ ((folded << 31) >> 31);
  }

  private long(): number {
    const allBitsAt = (at: number): number => (this.wordAt(at) & ~0xffff) | (this.wordAt(at + 16) >>> 16);
    const zeros = Math.clz32(allBitsAt(this.at));
    if (zeros > 30) return 0;
    const value = allBitsAt(this.at + zeros) >>> (31 - zeros);
    this.at += 2 * zeros + 1;
    return value - 1;
  }

  /** A word whose top 25 bits or more are those from `at` on. */
  private wordAt(at: number): number {
    return this.view.getInt32(Math.min(at >> 3, this.end)) << (at & 7);
  }
}
