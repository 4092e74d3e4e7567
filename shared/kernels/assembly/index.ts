// AssemblyScript, which the build compiles to WebAssembly with SIMD. ../kernels.d.ts declares these to their callers.
export { decodeGrayCodes, matchExposure } from './gray-codes';
export { addOuterProducts } from './normal-equations';
export { fitNormals } from './normals';
export { decodeRvl, encodeRvl } from './rvl';
export { addStripes, developRow } from './simulated-camera';

/** Where the memory that callers lay out begins. */
export const scratchStart: usize = __heap_base;
export { splatSurfels } from './splat';
