/**
 * Adds RᵀR of `count` rows to a square matrix of side `size`, which is a multiple of four. Works on 2x4 tiles that stay
 * in registers, and fills at least the upper triangle.
 */
export function addOuterProducts(rows: usize, count: i32, size: i32, sums: usize): void {
  const stride = <usize>(8 * size);
  const end = rows + count * stride;
  for (let i = 0; i < size; i += 2) {
    for (let j = i & ~3; j < size; j += 4) {
      const tile = sums + i * stride + 8 * j;
      let topLeft = v128.load(tile);
      let topRight = v128.load(tile, 16);
      let bottomLeft = v128.load(tile + stride);
      let bottomRight = v128.load(tile + stride, 16);
      for (let row = rows; row < end; row += stride) {
        const left = v128.load(row + 8 * j);
        const right = v128.load(row + 8 * j, 16);
        const top = v128.load64_splat(row + 8 * i);
        const bottom = v128.load64_splat(row + 8 * i, 8);
        topLeft = f64x2.add(topLeft, f64x2.mul(top, left));
        topRight = f64x2.add(topRight, f64x2.mul(top, right));
        bottomLeft = f64x2.add(bottomLeft, f64x2.mul(bottom, left));
        bottomRight = f64x2.add(bottomRight, f64x2.mul(bottom, right));
      }
      v128.store(tile, topLeft);
      v128.store(tile, topRight, 16);
      v128.store(tile + stride, bottomLeft);
      v128.store(tile + stride, bottomRight, 16);
    }
  }
}
