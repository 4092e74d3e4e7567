// The module that the build makes from ./assembly, where each kernel is explained.

/** A byte offset into `memory`. */
type Address = number;

export interface Kernels {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  scratchStart: { value: Address };
  matchExposure(pattern: Address, inverse: Address, count: number, gain: number, clipped: number): void;
  decodeGrayCodes(
    frames: Address,
    stride: number,
    count: number,
    width: number,
    height: number,
    firstBalancedPair: number,
    columns: Address,
    rows: Address,
    contrast: Address,
  ): void;
  addOuterProducts(rows: Address, count: number, size: number, sums: Address): void;
  fitNormals(
    x: Address,
    planeBytes: number,
    rowBytes: number,
    count: number,
    stride: number,
    spread: number,
    reach: number,
    reachPerDepth: number,
    out: Address,
  ): void;
  splatSurfels(
    points: Address,
    normals: Address,
    weights: Address,
    blocks: Address,
    count: number,
    firstIndex: number,
    voxelM: number,
  ): void;
  addStripes(
    light: Address,
    pixels: Address,
    strengths: Address,
    indices: Address,
    count: number,
    profile: Address,
    shift: number,
  ): void;
  developRow(
    out: Address,
    width: number,
    light: Address,
    bounced: Address,
    runs: Address,
    gains: Address,
    shift: number,
    tones: Address,
    lastTone: number,
    noise: Address,
  ): Address;
  encodeRvl(image: Address, pixels: number, out: Address): number;
  decodeRvl(code: Address, bytes: number, image: Address, pixels: number): number;
}

export function instantiate(): Kernels;
