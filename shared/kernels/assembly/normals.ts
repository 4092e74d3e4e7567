// The method of `PlaneFitter`, for four pixels at a time.

const MIN_NEIGHBOURS: f32 = 10;
const NEWTON_STEPS = 6;

function minus(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.sub(f32x4.mul(a, b), f32x4.mul(c, d));
}

function sumOfProducts(a: v128, b: v128, c: v128, d: v128, e: v128, f: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(a, b), f32x4.mul(c, d)), f32x4.mul(e, f));
}

/** Four pixels that lie `step` bytes apart. */
function pixelsAt(at: usize, step: usize): v128 {
  if (step === 4) return v128.load(at);
  const two = v128.load32_lane(at + step, v128.load32_zero(at), 1);
  return v128.load32_lane(at + 3 * step, v128.load32_lane(at + 2 * step, two, 2), 3);
}

/**
 * The normals of `count` pixels of one row, `stride` apart, each from a 5x5 lattice `spread` pixels apart. `x` is the
 * first pixel in a padded plane of x, which planes of y and z follow; all are NaN where there is no point. A neighbour
 * counts within `reach + reachPerDepth × z` of the pixel's depth. Writes three rows of `count`, with NaN for no normal.
 */
export function fitNormals(
  x: usize,
  planeBytes: usize,
  rowBytes: usize,
  count: i32,
  stride: i32,
  spread: i32,
  reach: f32,
  reachPerDepth: f32,
  out: usize,
): void {
  const step = <usize>(4 * stride);
  for (let i = 0; i < count; i += 4, x += 4 * step) {
    const centreX = pixelsAt(x, step);
    const centreY = pixelsAt(x + planeBytes, step);
    const centreZ = pixelsAt(x + 2 * planeBytes, step);
    const limit = f32x4.add(f32x4.splat(reach), f32x4.mul(f32x4.splat(reachPerDepth), centreZ));
    let found = i32x4.splat(0);
    let sx = found;
    let sy = found;
    let sz = found;
    let xx = found;
    let xy = found;
    let xz = found;
    let yy = found;
    let yz = found;
    let zz = found;
    for (let row = -2; row <= 2; row++) {
      for (let column = -2; column <= 2; column++) {
        const at = x + spread * (row * rowBytes + 4 * column);
        // Measuring from the centre keeps single precision enough.
        const rise = f32x4.sub(pixelsAt(at + 2 * planeBytes, step), centreZ);
        const isNear = f32x4.lt(f32x4.abs(rise), limit);
        const dx = v128.and(f32x4.sub(pixelsAt(at, step), centreX), isNear);
        const dy = v128.and(f32x4.sub(pixelsAt(at + planeBytes, step), centreY), isNear);
        const dz = v128.and(rise, isNear);
        found = i32x4.sub(found, isNear);
        sx = f32x4.add(sx, dx);
        sy = f32x4.add(sy, dy);
        sz = f32x4.add(sz, dz);
        xx = f32x4.add(xx, f32x4.mul(dx, dx));
        xy = f32x4.add(xy, f32x4.mul(dx, dy));
        xz = f32x4.add(xz, f32x4.mul(dx, dz));
        yy = f32x4.add(yy, f32x4.mul(dy, dy));
        yz = f32x4.add(yz, f32x4.mul(dy, dz));
        zz = f32x4.add(zz, f32x4.mul(dz, dz));
      }
    }
    const n = f32x4.convert_i32x4_s(found);
    xx = minus(n, xx, sx, sx);
    yy = minus(n, yy, sy, sy);
    zz = minus(n, zz, sz, sz);
    // With a trace of 1, no power of it underflows. Too few neighbours turn everything into NaN.
    const scale = v128.or(
      f32x4.div(f32x4.splat(1), f32x4.add(f32x4.add(xx, yy), zz)),
      f32x4.lt(n, f32x4.splat(MIN_NEIGHBOURS)),
    );
    writeLeastAxis(
      f32x4.mul(scale, xx),
      f32x4.mul(scale, minus(n, xy, sx, sy)),
      f32x4.mul(scale, minus(n, xz, sx, sz)),
      f32x4.mul(scale, yy),
      f32x4.mul(scale, minus(n, yz, sy, sz)),
      f32x4.mul(scale, zz),
      out + 4 * i,
      4 * ((count + 3) & ~3),
    );
  }
}

/** The unit eigenvector of the smallest eigenvalue, of a symmetric matrix whose trace is 1. */
function writeLeastAxis(xx: v128, xy: v128, xz: v128, yy: v128, yz: v128, zz: v128, out: usize, rowBytes: usize): void {
  const one = f32x4.splat(1);
  const minors = f32x4.add(f32x4.add(minus(xx, yy, xy, xy), minus(xx, zz, xz, xz)), minus(yy, zz, yz, yz));
  const det = sumOfProducts(xx, minus(yy, zz, yz, yz), xy, minus(xz, yz, xy, zz), xz, minus(xy, yz, xz, yy));
  let least = f32x4.splat(0);
  for (let iteration = 0; iteration < NEWTON_STEPS; iteration++) {
    const value = f32x4.sub(det, f32x4.mul(least, f32x4.sub(minors, f32x4.mul(least, f32x4.sub(one, least)))));
    const slope = f32x4.sub(minors, f32x4.mul(least, minus(f32x4.splat(2), one, f32x4.splat(3), least)));
    least = f32x4.add(least, f32x4.div(value, slope));
  }
  const a = f32x4.sub(xx, least);
  const b = f32x4.sub(yy, least);
  const c = f32x4.sub(zz, least);
  const ax = minus(b, c, yz, yz);
  const ay = minus(a, c, xz, xz);
  const az = minus(a, b, xy, xy);
  const axy = minus(xz, yz, xy, c);
  const axz = minus(xy, yz, xz, b);
  const ayz = minus(xy, xz, yz, a);
  const isX = v128.and(f32x4.ge(ax, ay), f32x4.ge(ax, az));
  const isY = f32x4.ge(ay, az);
  const nx = v128.bitselect(ax, v128.bitselect(axy, axz, isY), isX);
  const ny = v128.bitselect(axy, v128.bitselect(ay, ayz, isY), isX);
  const nz = v128.bitselect(axz, v128.bitselect(ayz, az, isY), isX);
  const norm = f32x4.sqrt(sumOfProducts(nx, nx, ny, ny, nz, nz));
  v128.store(out, f32x4.div(nx, norm));
  v128.store(out + rowBytes, f32x4.div(ny, norm));
  v128.store(out + 2 * rowBytes, f32x4.div(nz, norm));
}
