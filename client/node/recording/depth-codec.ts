import { workspace } from '../../../shared/kernels/workspace.js';

/** A pixel's difference has at most 17 bits once its sign is folded in, which is six nibbles. */
const MOST_BYTES_PER_PIXEL = 4;
const FAULTS = [null, 'an image is cut off or damaged', 'an image is larger than its sensor'];

/**
 * RVL (Wilson 2017), a lossless code for 16-bit images: runs of zeros and of readings, each reading as its difference
 * from the one before, and every number in nibbles of three bits with a fourth that says "more".
 */
export function encodeRvl(depthMm: Uint16Array): Uint8Array {
  const { kernels, image, code } = workspace({
    image: [Uint16Array, depthMm.length],
    code: [Uint8Array, MOST_BYTES_PER_PIXEL * depthMm.length + 16],
  });
  image.set(depthMm);
  return code.slice(0, kernels.encodeRvl(image.byteOffset, image.length, code.byteOffset));
}

/** Throws unless the bytes hold exactly `pixels` pixels. */
export function decodeRvl(bytes: Uint8Array, pixels: number): Uint16Array {
  const { kernels, image, code } = workspace({ image: [Uint16Array, pixels], code: [Uint8Array, bytes.length] });
  code.set(bytes);
  const fault = FAULTS[kernels.decodeRvl(code.byteOffset, code.length, image.fill(0).byteOffset, pixels)];
  if (fault) throw new Error(fault);
  return image.slice();
}
