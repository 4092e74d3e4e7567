import { median } from '../../../shared/math/statistics.js';
import { Background } from './background.js';
import { type EmptyRoom, sameSurfaceMm } from './empty-room.js';
import { Foreground } from './foreground.js';
import { findHeads } from './heads.js';
import type { SensorView } from './sensor-view.js';

/** A resting hand lifts a reading by this much at least. For a smaller share of the time it does no harm. */
const RESTING = { minMm: 12, sigmas: 3, minShare: 0.15, mostLandings: 2 };
const MIN_READINGS = 8;
/** In pixels. Beside an edge, a reading takes one side and then the other for long spells. */
const EDGE_REACH = 4;

/** Mends a recording's empty room where someone stood, or rested a hand, for much of the time. `frames` are in order. */
export function clearLingerers(view: SensorView, room: EmptyRoom, frames: Uint16Array[]): void {
  const readingsAt = (pixel: number): number[] => frames.map((frame) => frame[pixel]).filter((mm) => mm > 0);
  for (const pixel of pixelsOfStillPeople(view, room, frames)) {
    const readings = readingsAt(pixel);
    const furthest = Math.max(0, ...readings);
    const reach = sameSurfaceMm(furthest);
    if (furthest > room.depthMm[pixel] + reach)
      room.depthMm[pixel] = median(readings.filter((mm) => mm > furthest - reach));
  }
  const { depthMm, sigmaMm } = room;
  const sides = [-1, 1, -view.lens.width, view.lens.width].map((step) => EDGE_REACH * step);
  for (let pixel = 0; pixel < depthMm.length; pixel++) {
    const mm = depthMm[pixel];
    const isOnSurface = (reading: number): boolean => Math.abs(reading - mm) < sameSurfaceMm(mm);
    if (sigmaMm[pixel] < RESTING.minMm / 3 || !sides.every((step) => isOnSurface(depthMm[pixel + step]))) continue;
    const bare = underRestingHand(readingsAt(pixel).filter(isOnSurface), room.usualSigmaMm(mm));
    if (bare) [depthMm[pixel], sigmaMm[pixel]] = [bare.mm, bare.sigmaMm];
  }
}

/** Far readings flicker, so the furthest ones are believed only behind what has the shape of a person. */
function pixelsOfStillPeople(view: SensorView, room: EmptyRoom, frames: Uint16Array[]): Set<number> {
  const furthest = new Float32Array(room.depthMm.length);
  for (const frame of frames) for (let i = 0; i < frame.length; i++) if (frame[i] > furthest[i]) furthest[i] = frame[i];
  const foreground = new Foreground(view);
  const usual = Uint16Array.from(room.depthMm);
  foreground.find(usual, 0, new Background(view, { ...room, depthMm: furthest }));
  const { stride, lens } = view;
  const pixels = new Set<number>();
  for (const { isWhole, blob } of findHeads(view, foreground, foreground.blobs, usual)) {
    for (const cell of isWhole ? blob.cells : []) {
      for (let down = -stride; down < stride; down++)
        for (let right = -stride; right < stride; right++) pixels.add(view.pixelOf(cell) + down * lens.width + right);
    }
  }
  return pixels;
}

/** The bare surface, if readings step towards the sensor and stay there. Noise and flicker never stay. */
function underRestingHand(readings: number[], usualSigmaMm: number): { mm: number; sigmaMm: number } | null {
  if (readings.length < MIN_READINGS) return null;
  const steady = readings.slice(2).map((mm, k) => (mm + readings[k] + readings[k + 1]) / 3);
  const [nearest, furthest] = [Math.min(...steady), Math.max(...steady)];
  if (furthest - nearest < Math.max(RESTING.minMm, RESTING.sigmas * usualSigmaMm)) return null;
  const middle = (nearest + furthest) / 2;
  const [raised, bare] = [steady.filter((mm) => mm < middle), steady.filter((mm) => mm >= middle)];
  const landings = steady.filter((mm, k) => mm < middle && !(steady[k - 1] < middle)).length;
  const sigmaMm = Math.max(usualSigmaMm, median(readings.slice(1).map((mm, k) => Math.abs(mm - readings[k]))));
  const rests =
    landings <= RESTING.mostLandings &&
    raised.length >= RESTING.minShare * steady.length &&
    median(bare) - median(raised) > Math.max(RESTING.minMm, RESTING.sigmas * sigmaMm);
  return rests ? { mm: median(bare), sigmaMm } : null;
}
