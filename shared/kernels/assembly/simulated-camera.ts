// The two steps of the simulator's colour camera that touch every pixel of every frame.

/** Adds `strengths[k] * profile[indices[k]]`, shifted right, to the light of `pixels[k]`. */
export function addStripes(
  light: usize,
  pixels: usize,
  strengths: usize,
  indices: usize,
  count: i32,
  profile: usize,
  shift: i32,
): void {
  for (let k: usize = 0; k < <usize>count; k++) {
    const at = light + 4 * load<i32>(pixels + 4 * k);
    const level = load<i32>(profile + 4 * load<i32>(indices + 4 * k));
    store<i32>(at, load<i32>(at) + ((<i32>load<u16>(strengths + 2 * k) * level) >> shift));
  }
}

/**
 * Turns a row of light into grey levels. A run is its end and the index of its gain, and lies within one cell of 16 pixels, which
 * share their bounced light. Up to 15 bytes after the row are overwritten. Returns where the next row's runs begin.
 */
export function developRow(
  out: usize,
  width: i32,
  light: usize,
  bounced: usize,
  runs: usize,
  gains: usize,
  shift: i32,
  tones: usize,
  lastTone: i32,
  noise: usize,
): usize {
  const last = i32x4.splat(lastTone);
  const middle = i8x16.splat(-128);
  let run = runs;
  for (let i = 0; i < width; i = load<u16>(run), run += 4) {
    const gain = i32x4.splat(load<i32>(gains + 4 * load<u16>(run, 2)));
    const bounce = v128.load32_splat(bounced + 4 * (i >> 4));
    const at = light + 4 * i;
    const a = i32x4.min_u(i32x4.shr_u(i32x4.mul(gain, i32x4.add(v128.load(at), bounce)), shift), last);
    const b = i32x4.min_u(i32x4.shr_u(i32x4.mul(gain, i32x4.add(v128.load(at, 16), bounce)), shift), last);
    const c = i32x4.min_u(i32x4.shr_u(i32x4.mul(gain, i32x4.add(v128.load(at, 32), bounce)), shift), last);
    const d = i32x4.min_u(i32x4.shr_u(i32x4.mul(gain, i32x4.add(v128.load(at, 48), bounce)), shift), last);
    const levels = i32x4(lookUp(tones, a), lookUp(tones, b), lookUp(tones, c), lookUp(tones, d));
    const noisy = v128.xor(i8x16.add_sat_s(v128.xor(levels, middle), v128.load(noise + i)), middle);
    const isClipped = i8x16.narrow_i16x8_s(
      i16x8.narrow_i32x4_s(i32x4.eq(a, last), i32x4.eq(b, last)),
      i16x8.narrow_i32x4_s(i32x4.eq(c, last), i32x4.eq(d, last)),
    );
    v128.store(out + i, v128.or(noisy, isClipped));
  }
  return run;
}

/** Four bytes of a table, as one word. */
function lookUp(table: usize, indices: v128): i32 {
  return (
    <i32>load<u8>(table + i32x4.extract_lane(indices, 0)) |
    ((<i32>load<u8>(table + i32x4.extract_lane(indices, 1))) << 8) |
    ((<i32>load<u8>(table + i32x4.extract_lane(indices, 2))) << 16) |
    ((<i32>load<u8>(table + i32x4.extract_lane(indices, 3))) << 24)
  );
}
