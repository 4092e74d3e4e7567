// RVL (Wilson 2017). Nibbles fill each byte from its low half.

/** A number of up to 24 bits as nibbles of three bits, before the marks that say "more". */
function spread(number: u32): u32 {
  let bits = (number & 0xfff) | ((number & 0xfff000) << 4);
  bits = (bits & 0x003f003f) | ((bits & 0x0fc00fc0) << 2);
  return (bits & 0x07070707) | ((bits & 0x38383838) << 1);
}

/** The nibbles of the numbers below `TABLED`, with their length in bits in the top byte. */
const TABLED: u32 = 512;
const CODES = memory.data(4 * TABLED, 4);

function lengthOf(nibbles: u32): u32 {
  return (35 - clz(nibbles | 1)) & ~3;
}

function withMarks(nibbles: u32): u32 {
  return nibbles | (0x08888888 >> (32 - lengthOf(nibbles)));
}

/** The codes of four pairs of readings, and then their lengths in bits. */
const EIGHT = memory.data(32, 16);

/** Fills in `EIGHT` for readings that follow another, unless a step between them needs more than three nibbles. */
function codeEight(at: usize): bool {
  const up = i16x8.sub_sat_u(v128.load(at), v128.load(at - 2));
  const down = i16x8.sub_sat_u(v128.load(at - 2), v128.load(at));
  const step = v128.or(up, down);
  if (v128.any_true(i16x8.shr_u(step, 8))) return false;
  const folded = i16x8.add(i16x8.add(step, step), i16x8.gt_s(down, up));
  const second = i16x8.shr_u(folded, 3);
  const third = i16x8.shr_u(folded, 6);
  const zero = v128.xor(up, up);
  const hasSecond = i16x8.shr_u(i16x8.gt_s(second, zero), 15);
  const hasThird = i16x8.shr_u(i16x8.gt_s(third, zero), 15);
  // Each later three bits move up by one more, which leaves room for the mark.
  const codes = i16x8.add(
    i16x8.add(folded, i16x8.shl(i16x8.add(second, hasSecond), 3)),
    i16x8.shl(i16x8.add(third, hasThird), 7),
  );
  const one = i16x8.splat(1);
  const lengths = i16x8.shl(i16x8.add(i16x8.add(hasSecond, hasThird), one), 2);
  const shifts = i16x8.max_u(i16x8.max_u(i16x8.shl(one, 4), i16x8.shl(hasSecond, 8)), i16x8.shl(hasThird, 12));
  v128.store(EIGHT, i32x4.dot_i16x8_s(codes, v128.or(i32x4.shl(shifts, 16), i32x4.shr_u(one, 16))));
  v128.store(EIGHT, i32x4.dot_i16x8_s(lengths, one), 16);
  return true;
}

/** Returns the length in bytes. `out` needs four bytes a pixel, and the image 16 readable bytes after its end. */
export function encodeRvl(image: usize, pixels: i32, out: usize): i32 {
  if (load<u32>(CODES) === 0)
    for (let number: u32 = 0; number < TABLED; number++)
      store<u32>(CODES + 4 * number, withMarks(spread(number)) | (lengthOf(spread(number)) << 24));
  const imageEnd = image + 2 * pixels;
  let write = out;
  let pending: u64 = 0;
  let pendingBits: u32 = 0;
  let previous = 0;
  let at = image;
  while (at < imageEnd) {
    const readings = endOfRun(at, imageEnd, 0xff);
    const end = endOfRun(readings, imageEnd, 0);
    for (let run = 0; run < 2; run++) {
      const nibbles = spread(<u32>(run === 0 ? readings - at : end - readings) >> 1);
      pending |= (<u64>withMarks(nibbles)) << pendingBits;
      pendingBits += lengthOf(nibbles);
      store<u64>(write, pending);
      write += pendingBits >> 3;
      pending >>= pendingBits & ~7;
      pendingBits &= 7;
    }
    for (at = readings; at < end; at += 2) {
      for (; at > readings && at + 16 <= end && codeEight(at); at += 16) {
        for (let half = EIGHT; half < EIGHT + 16; half += 8) {
          const firstBits = load<u32>(half, 16);
          pending |= (<u64>load<u32>(half) | ((<u64>load<u32>(half, 4)) << firstBits)) << pendingBits;
          pendingBits += firstBits + load<u32>(half, 20);
          store<u64>(write, pending);
          write += pendingBits >> 3;
          pending >>= pendingBits & ~7;
          pendingBits &= 7;
        }
        previous = load<u16>(at, 14);
      }
      if (at === end) break;
      const reading = <i32>load<u16>(at);
      const folded = <u32>(((reading - previous) << 1) ^ ((reading - previous) >> 31));
      previous = reading;
      const code =
        folded < TABLED ? load<u32>(CODES + 4 * folded) : withMarks(spread(folded)) | (lengthOf(spread(folded)) << 24);
      pending |= (<u64>(code & 0xffffff)) << pendingBits;
      pendingBits += code >> 24;
      // Writing every time costs less than a branch that cannot be predicted.
      store<u64>(write, pending);
      write += pendingBits >> 3;
      pending >>= pendingBits & ~7;
      pendingBits &= 7;
    }
  }
  return <i32>(write - out) + (pendingBits > 0 ? 1 : 0);
}

/** `zeros` is 0xff for a run of zeros, and 0 for a run of readings. */
function endOfRun(from: usize, imageEnd: usize, zeros: i32): usize {
  for (let at = from; at < imageEnd; at += 16) {
    const others = i16x8.bitmask(i16x8.eq(v128.load(at), i16x8.splat(0))) ^ zeros;
    if (others !== 0) return min(imageEnd, at + 2 * ctz(others));
  }
  return imageEnd;
}

const CUT_OFF = 1;
const TOO_LARGE = 2;

/** Returns 0, `CUT_OFF` or `TOO_LARGE`. The image must start as zeros, and 8 bytes after the code must be readable. */
export function decodeRvl(code: usize, bytes: i32, image: usize, pixels: i32): i32 {
  const endBit = <u32>(8 * bytes);
  let bit: u32 = 0;
  let previous = 0;
  let pixel = 0;
  while (pixel < pixels) {
    let end = pixel;
    for (let run = 0; run < 2; run++) {
      const word = wordAt(code, bit);
      bit += ctz(~word & 0x88888888) + 1;
      if (bit > endBit || (~word & 0x88888888) === 0) return CUT_OFF;
      pixel = end;
      end += gather(word);
    }
    if (end > pixels) return TOO_LARGE;
    for (; pixel < end; pixel++) {
      const word = wordAt(code, bit);
      bit += ctz((~word & 0x88888888) | 0x80000000) + 1;
      if (bit > endBit) return CUT_OFF;
      const folded = gather(word);
      previous += (folded >> 1) ^ -(folded & 1);
      store<u16>(image + 2 * pixel, previous);
    }
  }
  return 0;
}

function wordAt(code: usize, bit: u32): u32 {
  return <u32>(load<u64>(code + (bit >> 3)) >> (bit & 7));
}

/** The number that a word starts with. */
function gather(word: u32): i32 {
  const last = ~word & 0x88888888;
  let bits = word & (last ^ (last - 1));
  bits = (bits & 0x07070707) | ((bits & 0x70707070) >> 1);
  bits = (bits & 0x003f003f) | ((bits & 0x3f003f00) >> 2);
  return (bits & 0xfff) | ((bits & 0x0fff0000) >> 4);
}
