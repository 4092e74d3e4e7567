// A voxel is one vector: the weight, the weighted distance, the nearest surfel's closeness, and that surfel's index.

/** Each surfel reaches this many voxels along each axis, from one before its own. */
const REACH = 4;
const MIN_CLOSENESS: f32 = 0.01;
const VOXEL_BYTES = 16;
/** For each axis and step: the closeness, the distance along the normal, the side of a block's border, the place in the block. */
const STEPS = memory.data(3 * REACH * 16, 16);

/** Adds surfels to blocks of 8x8x8 voxels. Each has eight `blocks`: the addresses of those at the corners of its reach. */
export function splatSurfels(
  points: usize,
  normals: usize,
  weights: usize,
  blocks: usize,
  count: i32,
  firstIndex: i32,
  voxelM: f64,
): void {
  const summed = i32x4(-1, -1, 0, 0);
  for (let i = 0; i < count; i++) {
    for (let axis = 0; axis < 3; axis++) {
      const at = 4 * (3 * i + axis);
      writeSteps(axis, <f64>load<f32>(points + at) / voxelM, load<f32>(normals + at) * <f32>voxelM);
    }
    const weight = load<f32>(weights + 4 * i);
    const index = f32x4(0, 0, 0, <f32>(firstIndex + i));
    for (let z = STEPS + 32 * REACH; z < STEPS + 48 * REACH; z += 16) {
      for (let y = STEPS + 16 * REACH; y < STEPS + 32 * REACH; y += 16) {
        const closeness = load<f32>(y) * load<f32>(z);
        if (closeness < MIN_CLOSENESS) continue;
        const factors = f32x4(weight * closeness, weight * closeness, closeness, 0);
        const terms = f32x4(1, load<f32>(y, 4) + load<f32>(z, 4), 1, 0);
        const sides = blocks + 32 * i + load<i32>(y, 8) + load<i32>(z, 8);
        const place = load<i32>(y, 12) + load<i32>(z, 12);
        for (let x = STEPS; x < STEPS + 16 * REACH; x += 16) {
          const voxel = load<usize>(sides + load<i32>(x, 8)) + place + load<i32>(x, 12);
          const along = v128.load32_lane(x + 4, f32x4.splat(0), 1);
          const own = v128.or(f32x4.mul(f32x4.mul(factors, v128.load32_splat(x)), f32x4.add(terms, along)), index);
          const before = v128.load(voxel);
          const isGreater = f32x4.gt(own, before);
          const nearest = v128.bitselect(own, before, v128.shuffle<i32>(isGreater, isGreater, 2, 2, 2, 2));
          v128.store(voxel, v128.bitselect(f32x4.add(before, own), nearest, summed));
        }
      }
    }
  }
}

function writeSteps(axis: i32, position: f64, normal: f32): void {
  const base = <i32>Math.floor(position) - 1;
  for (let k = 0; k < REACH; k++) {
    const step = STEPS + 16 * (axis * REACH + k);
    const gap = <f32>(<f64>(base + k) - position);
    const falloff = <f32>1.001 - (gap * gap) / 4;
    store<f32>(step, falloff * falloff * falloff * falloff);
    store<f32>(step, gap * normal, 4);
    store<i32>(step, (4 * (((base + k) >> 3) - (base >> 3))) << axis, 8);
    store<i32>(step, (((base + k) & 7) << (3 * axis)) * VOXEL_BYTES, 12);
  }
}
