/** What a sensor reads when nobody is there. */
export interface EmptyRoom {
  /** 0 where the room gives no steady reading. */
  depthMm: Float32Array;
  sigmaMm: Float32Array;
  /** The noise of most pixels at a range. */
  usualSigmaMm(mm: number): number;
}

/** People only ever make a reading nearer, so the room is looked for among the further ones. */
const ROOM_QUANTILE = 0.8;
const MIN_SIGMA_MM = 1.5;
const NOISE_BIN_MM = 250;

/** Readings this close are of one surface, even on a structured-light sensor. */
export const sameSurfaceMm = (mm: number): number => 40 + 9e-6 * mm * mm;

/** Finds the room in frames through which people may walk, if each part of it shows in a quarter of them. */
export function emptyRoomOf(frames: Uint16Array[]): EmptyRoom {
  const pixels = frames[0].length;
  const depthMm = new Float32Array(pixels);
  const sigmaMm = new Float32Array(pixels);
  const sorted = new Uint16Array(frames.length);
  const binVariances = new Float64Array(Math.ceil(0x10000 / NOISE_BIN_MM));
  const binCounts = new Uint32Array(binVariances.length);
  for (let pixel = 0; pixel < pixels; pixel++) {
    let valid = 0;
    for (let frame = 0; frame < frames.length; frame++) {
      const mm = frames[frame][pixel];
      if (mm === 0) continue;
      let at = valid++;
      for (; at > 0 && sorted[at - 1] > mm; at--) sorted[at] = sorted[at - 1];
      sorted[at] = mm;
    }
    if (valid === 0) continue;
    const reference = sorted[Math.floor(ROOM_QUANTILE * valid)];
    const reach = sameSurfaceMm(reference);
    let count = 0;
    let total = 0;
    let squares = 0;
    for (let k = 0; k < valid; k++) {
      const offset = sorted[k] - reference;
      if (Math.abs(offset) > reach) continue;
      count++;
      total += offset;
      squares += offset * offset;
    }
    if (count < frames.length - valid) continue;
    const variance = Math.max(0, squares - (total * total) / count) / Math.max(1, count - 1);
    depthMm[pixel] = reference + total / count;
    sigmaMm[pixel] = Math.sqrt(variance);
    binVariances[Math.floor(depthMm[pixel] / NOISE_BIN_MM)] += variance;
    binCounts[Math.floor(depthMm[pixel] / NOISE_BIN_MM)]++;
  }
  const usualSigmaMm = (mm: number): number => {
    const bin = Math.floor(mm / NOISE_BIN_MM);
    return Math.max(MIN_SIGMA_MM, 0.8 * Math.sqrt(binVariances[bin] / Math.max(1, binCounts[bin])));
  };
  // A few frames can make one pixel look quiet by luck, so none counts as much quieter than others at its range.
  for (let pixel = 0; pixel < pixels; pixel++) sigmaMm[pixel] = Math.max(sigmaMm[pixel], usualSigmaMm(depthMm[pixel]));
  return { depthMm, sigmaMm, usualSigmaMm };
}
