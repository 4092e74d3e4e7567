// Decodes 16 camera pixels at a time. `tests/support/plain-gray-codes.ts` is the same method, one pixel at a time.

/** In grey levels. Low on purpose: noise that gets through does not agree with its neighbours later. */
const NOISE_FLOOR: i8 = 3;
/** A bit is trusted when its contrast is a fifth of the pixel's strongest under narrow stripes, which is direct light alone. */
const FIFTH_Q15: i16 = 6553;
/** Direct light resolves at least this many bits of an axis. Light bounced off other walls resolves only the widest stripes. */
const MIN_RESOLVED_BITS = 6;
/** In projector pixels. Noise and glare weaken a bit this far from its edge, however sharp the stripes are. */
const MIN_EDGE_WIDTH: i16 = 4;
/** Each pair's strength, and whether its inverse was as bright or brighter, for the 16 pixels in hand. */
const PAIRS = memory.data(32 * 32, 16);

function bytes(value: i32): v128 {
  return i8x16.splat(<i8>value);
}

function words(value: i32): v128 {
  return i16x8.splat(<i16>value);
}

/** Brings an inverse frame to its pattern's exposure. `gain` is in 256ths. A clipped level says nothing about exposure. */
export function matchExposure(pattern: usize, inverse: usize, count: i32, gain: i32, clipped: i32): void {
  const factor = words(min(gain << 3, 32767));
  for (let i = 0; i < count; i += 16) {
    const levels = v128.load(inverse + i);
    const low = i16x8.q15mulr_sat_s(i16x8.shl(i16x8.extend_low_i8x16_u(levels), 4), factor);
    const high = i16x8.q15mulr_sat_s(i16x8.shl(i16x8.extend_high_i8x16_u(levels), 4), factor);
    const isClipped = i8x16.ge_u(i8x16.max_u(v128.load(pattern + i), levels), bytes(clipped));
    v128.store(inverse + i, v128.bitselect(levels, i8x16.narrow_i16x8_u(low, high), isClipped));
  }
}

/** Frames lie `stride` bytes apart. Writes each axis as a share of 2^16, and a contrast that is 0 where there is no code. */
export function decodeGrayCodes(
  frames: usize,
  stride: i32,
  count: i32,
  width: i32,
  height: i32,
  firstBalancedPair: i32,
  columns: usize,
  rows: usize,
  contrast: usize,
): void {
  const columnBits = 32 - clz(width - 1);
  const rowBits = 32 - clz(height - 1);
  for (let i = 0; i < count; i += 16) {
    const rowFrames = frames + 2 * columnBits * stride;
    const rowPairs = PAIRS + 32 * columnBits;
    const strongest = i8x16.max_u(
      compare(frames + i, stride, PAIRS, firstBalancedPair, columnBits),
      compare(rowFrames + i, stride, rowPairs, firstBalancedPair, rowBits),
    );
    let valid = i8x16.ge_u(strongest, i8x16.splat(2 * NOISE_FLOOR));
    if (v128.any_true(valid)) {
      const trusted = i8x16.max_u(
        i8x16.narrow_i16x8_u(
          fifthOf(i16x8.extend_low_i8x16_u(strongest)),
          fifthOf(i16x8.extend_high_i8x16_u(strongest)),
        ),
        i8x16.splat(NOISE_FLOOR),
      );
      compare(frames + i, stride, PAIRS, 0, min(firstBalancedPair, columnBits));
      valid = decodeAxis(PAIRS, columnBits, width, trusted, valid, columns + 2 * i);
      if (v128.any_true(valid)) {
        compare(rowFrames + i, stride, rowPairs, 0, min(firstBalancedPair, rowBits));
        valid = decodeAxis(rowPairs, rowBits, height, trusted, valid, rows + 2 * i);
      }
    }
    v128.store(contrast + i, v128.and(strongest, valid));
  }
}

/** Rounded up. */
function fifthOf(levels: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.add(levels, i16x8.splat(2)), i16x8.splat(FIFTH_Q15));
}

/** Fills in some of an axis's pairs, and returns their strongest contrast. */
function compare(frames: usize, stride: i32, pairs: usize, from: i32, to: i32): v128 {
  let strongest = i8x16.splat(0);
  let frame = frames + 2 * from * stride;
  for (let at = pairs + 32 * from, end = pairs + 32 * to; at < end; at += 32, frame += 2 * stride) {
    const pattern = v128.load(frame);
    const inverse = v128.load(frame + stride);
    const brighter = i8x16.max_u(pattern, inverse);
    const strength = i8x16.sub(brighter, i8x16.min_u(pattern, inverse));
    v128.store(at, strength);
    v128.store(at, i8x16.eq(brighter, inverse), 16);
    strongest = i8x16.max_u(strongest, strength);
  }
  return strongest;
}

/** Returns which of the `candidates` have bits that make sense together. */
function decodeAxis(pairs: usize, bits: i32, size: i32, trusted: v128, candidates: v128, out: usize): v128 {
  // The bits gather in bytes, the high ones first, which handles twice the pixels that words would.
  let parity = i8x16.splat(0);
  let position = parity;
  let strong = parity;
  let highPosition = parity;
  let highStrong = parity;
  for (let bit = bits - 1, at = pairs; bit >= 0; bit--, at += 32) {
    const strength = v128.load(at);
    parity = v128.not(v128.xor(parity, v128.load(at, 16)));
    position = i8x16.sub(i8x16.add(position, position), parity);
    strong = i8x16.sub(i8x16.add(strong, strong), i8x16.eq(i8x16.min_u(strength, trusted), trusted));
    if (bit === 8) {
      highPosition = position;
      highStrong = strong;
    }
  }
  const coarsestFinest = max(1, bits - MIN_RESOLVED_BITS);
  const resolved = v128.and(strong, bytes((2 << min(coarsestFinest, 7)) - 1));
  const alive = v128.andnot(candidates, i8x16.eq(resolved, i8x16.splat(0)));
  if (!v128.any_true(alive)) return alive;

  const finest = v128.and(v128.and(resolved, i8x16.neg(resolved)), alive);
  let softBits = 2;
  while (softBits < min(bits, 9) && v128.any_true(v128.and(finest, bytes(-1 << (softBits - 1))))) softBits++;
  const last = pairs + 32 * (bits - 1);
  const low = decodeHalf(
    last,
    bits,
    softBits,
    size,
    lowWords(position, highPosition),
    lowWords(strong, highStrong),
    lowWords(alive, alive),
    i16x8.extend_low_i8x16_u(trusted),
    out,
  );
  const high = decodeHalf(
    last + 8,
    bits,
    softBits,
    size,
    highWords(position, highPosition),
    highWords(strong, highStrong),
    highWords(alive, alive),
    i16x8.extend_high_i8x16_u(trusted),
    out + 16,
  );
  return i8x16.narrow_i16x8_s(low, high);
}

function lowWords(low: v128, high: v128): v128 {
  return i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function highWords(low: v128, high: v128): v128 {
  return i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

/** Eight pixels, in words. None of those that count has more than `softBits` soft bits. */
function decodeHalf(
  finestPair: usize,
  bits: i32,
  softBits: i32,
  size: i32,
  position: v128,
  strong: v128,
  alive: v128,
  trusted: v128,
  out: usize,
): v128 {
  const zero = i16x8.splat(0);
  const finest = v128.and(strong, i16x8.neg(strong));
  // A wide stripe may be weak only at its own edge, where either reading gives nearly the same position.
  const edgeWidth = i16x8.max_u(i16x8.add(finest, finest), i16x8.splat(MIN_EDGE_WIDTH));
  const wide = i16x8.neg(i16x8.add(edgeWidth, edgeWidth));
  const nearestEdge = v128.and(i16x8.add(position, edgeWidth), wide);
  const excused = v128.or(strong, v128.and(nearestEdge, i16x8.neg(nearestEdge)));
  const suspect = v128.andnot(v128.and(wide, words((1 << bits) - 1)), excused);

  const isSound = v128.and(i16x8.eq(suspect, zero), alive);
  if (!v128.any_true(isSound)) return zero;

  // The finest bits count in proportion to their trust, which gives the expected position within the cell that the others pick.
  const perTrusted = reciprocalQ14(trusted);
  const cell = i16x8.shr_u(position, softBits);
  const whole = i16x8.splat(1 << 14);
  let side = i16x8.sub(i16x8.shl(cell, 15), whole);
  let expected = i16x8.add(i16x8.shl(cell, softBits + 16 - bits), words(((1 << softBits) - 1) << (15 - bits)));
  for (let bit = softBits - 1, at = finestPair - 32 * bit; bit >= 0; bit--, at += 32) {
    const strength = v128.load8x8_u(at);
    const isHard = v128.or(i16x8.gt_s(words((1 << bit) >> 1), finest), i16x8.ge_s(strength, trusted));
    const faded = i16x8.shl(i16x8.q15mulr_sat_s(side, i16x8.mul(strength, perTrusted)), 1);
    const isDark = v128.load8x8_s(at, 16);
    side = i16x8.sub(isDark, v128.xor(v128.bitselect(side, faded, isHard), isDark));
    expected = i16x8.add(expected, i16x8.q15mulr_sat_s(side, words(1 << (16 - bits + bit))));
  }
  v128.store(out, expected);
  const isInside = i16x8.lt_u(expected, words((2 * size - 1) << (15 - bits)));
  return v128.and(isSound, isInside);
}

function reciprocalQ14(levels: v128): v128 {
  const one = f32x4.splat(16384);
  // Adding 2^23 leaves the rounded quotient in the low bits, which is quicker than a saturating conversion.
  const magic = f32x4.splat(8388608);
  const low = f32x4.add(f32x4.div(one, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(levels))), magic);
  const high = f32x4.add(f32x4.div(one, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(levels))), magic);
  return i16x8.narrow_i32x4_s(i32x4.sub(low, magic), i32x4.sub(high, magic));
}
