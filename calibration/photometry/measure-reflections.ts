import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { median, sum } from '../../shared/math/statistics.js';
import type { View } from '../../shared/rig/observations.js';
import { REFLECTION_GRID, REFLECTION_UNIT } from '../../shared/rig/rig.js';
import { CLIPPED_LEVEL, LINEAR, samplePixels } from '../graycode/exposure.js';
import { stripeSignAt } from './patterns.js';

const CELLS = REFLECTION_GRID.width * REFLECTION_GRID.height;
const MIN_CELL_SAMPLES = 3;
const MIN_SHARED_CELLS = 20;
const MIN_EXPOSURE_LEVEL = 30;
/** Noise spreads the ratios of unchanged pixels by about this factor. */
const SAME_RATIO = 1.25;

/** What one sensor saw when one projector swapped its stripes, while all others kept theirs. Both are RGB on the depth grid. */
export interface StripeSwap {
  view: Pick<View, 'sensor' | 'projector' | 'pixels' | 'sources'>;
  projector: ProjectorInfo;
  before: Uint8Array;
  after: Uint8Array;
}

/** Light in each cell of a projector's picture, RGB, with how many samples it rests on. */
interface Cells {
  light: Float32Array;
  counts: Float32Array;
}

export interface SeenLight extends Cells {
  sensor: string;
  projector: string;
}

/**
 * How much of each projector's white comes back from each part of its picture, on one scale for all: the surface's
 * colour, its distance and angle, and the lamp's brightness together. A swap leaves exposure, room light and bounced
 * light as they were, so its difference is that projector's direct light alone. A sensor that sees two projectors compares
 * them, and a projector that two sensors see compares those. `known` maps are kept, and set the scale.
 */
export function measureReflections(
  all: SeenLight[],
  known: ReadonlyMap<string, Uint16Array> = new Map(),
): Map<string, Uint16Array> {
  const seen = all.filter(({ counts }) => counts.filter(Boolean).length >= MIN_SHARED_CELLS);
  const maps = new Map<string, Cells>([...known].map(([name, stored]) => [name, unpack(stored)]));
  const gains = new Map<string, number[]>();
  for (;;) {
    const open = seen.filter(({ sensor }) => !gains.has(sensor));
    if (open.length === 0) break;
    const links = open.map((each) => ({ each, ratios: ratiosBetween(maps.get(each.projector), each) }));
    const { each, ratios } = links.reduce((best, link) =>
      link.ratios[0].length > best.ratios[0].length ? link : best,
    );
    // A sensor that shares nothing with those before it starts afresh, with its typical surface at 1.
    const typical = 1 / median(each.light.filter((value, i) => i % 3 === 1 && value > 0));
    gains.set(
      each.sensor,
      ratios.map((channel) => (channel.length >= MIN_SHARED_CELLS ? median(channel) : typical)),
    );
    for (const { projector } of seen.filter(({ sensor, projector }) => sensor === each.sensor && !known.has(projector)))
      maps.set(
        projector,
        merge(
          seen.filter((other) => other.projector === projector),
          gains,
        ),
      );
  }
  return new Map([...maps].map(([name, { light }]) => [name, known.get(name) ?? pack(light)]));
}

/** In the units of that sensor's camera. */
export function lightSeenIn({ view, projector, before, after }: StripeSwap): SeenLight {
  const drift = exposureDrift(before, after);
  const samples = Array.from({ length: 3 * CELLS }, (): number[] => []);
  view.sources.forEach((source, i) => {
    const [u, v] = [view.pixels[2 * i], view.pixels[2 * i + 1]];
    const sign = stripeSignAt(projector, u);
    const column = Math.floor(((u + 0.5) * REFLECTION_GRID.width) / projector.width);
    const row = Math.floor(((v + 0.5) * REFLECTION_GRID.height) / projector.height);
    const at = 3 * source;
    const brightest = Math.max(before[at], before[at + 1], before[at + 2], after[at], after[at + 1], after[at + 2]);
    if (sign === 0 || !(brightest > 0 && brightest < CLIPPED_LEVEL) || column >= REFLECTION_GRID.width) return;
    for (let channel = 0; channel < 3; channel++) {
      const change = LINEAR[before[at + channel]] - LINEAR[after[at + channel]] / drift;
      samples[3 * (row * REFLECTION_GRID.width + column) + channel]?.push(sign * change);
    }
  });
  const light = Float32Array.from(samples, (values) => (values.length < MIN_CELL_SAMPLES ? 0 : middleMean(values)));
  const counts = Float32Array.from({ length: CELLS }, (_, cell) =>
    light.subarray(3 * cell, 3 * cell + 3).every((value) => value > 0) ? samples[3 * cell].length : 0,
  );
  return { sensor: view.sensor, projector: view.projector, light: despeckled({ light, counts }), counts };
}

/** A lone dark cell is a glint or a wrongly decoded edge, and would become a bright spot in the picture. */
function despeckled({ light, counts }: Cells): Float32Array {
  const { width } = REFLECTION_GRID;
  const steps = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  return light.map((value, i) => {
    const around = steps.flatMap((step) => (counts[Math.floor(i / 3) + step] > 0 ? light[i + 3 * step] : []));
    return around.length > 2 ? Math.max(value, around.sort((a, b) => a - b)[1]) : value;
  });
}

/** Leaves out the wildest values, and unlike the median is finer than one grey level. */
function middleMean(values: number[]): number {
  const trimmed = Math.floor(values.length / 8);
  const middle = values.sort((a, b) => a - b).slice(trimmed, values.length - trimmed);
  return sum(middle) / middle.length;
}

/** The pixels that the swap did not change all have one ratio, while those that it changed have many. */
function exposureDrift(before: Uint8Array, after: Uint8Array): number {
  const ratios = samplePixels(before.length)
    .filter((i) => Math.min(before[i], after[i]) > MIN_EXPOSURE_LEVEL && Math.max(before[i], after[i]) < CLIPPED_LEVEL)
    .map((i) => LINEAR[after[i]] / LINEAR[before[i]])
    .sort((a, b) => a - b);
  let densest = { from: 0, to: 0 };
  for (let from = 0, to = 0; from < ratios.length; from++) {
    while (ratios[to] < SAME_RATIO * ratios[from]) to++;
    if (to - from > densest.to - densest.from) densest = { from, to };
  }
  return ratios.length > MIN_SHARED_CELLS ? middleMean(ratios.slice(densest.from, densest.to)) : 1;
}

function ratiosBetween(map: Cells | undefined, { light, counts }: Cells): number[][] {
  if (!map) return [[], [], []];
  const shared = [...counts.keys()].filter((cell) => counts[cell] > 0 && map.counts[cell] > 0);
  return [0, 1, 2].map((channel) => shared.map((cell) => map.light[3 * cell + channel] / light[3 * cell + channel]));
}

/** A camera with more samples in a cell is nearer or more head-on, and so also blurs the stripes less. */
function merge(views: SeenLight[], gains: Map<string, number[]>): Cells {
  const [light, counts] = [new Float32Array(3 * CELLS), new Float32Array(CELLS)];
  for (const view of views) {
    const gain = gains.get(view.sensor);
    for (let i = 0; gain && i < light.length; i++) {
      const weight = view.counts[Math.floor(i / 3)] ** 2;
      light[i] += weight * gain[i % 3] * view.light[i];
      if (i % 3 === 0) counts[i / 3] += weight;
    }
  }
  return { light: light.map((total, i) => total / (counts[Math.floor(i / 3)] || 1)), counts };
}

function pack(light: Float32Array): Uint16Array {
  return Uint16Array.from(light, (value) => Math.min(0xffff, Math.ceil(value * REFLECTION_UNIT)));
}

function unpack(stored: Uint16Array): Cells {
  const light = Float32Array.from(stored, (value) => value / REFLECTION_UNIT);
  return { light, counts: Float32Array.from({ length: CELLS }, (_, cell) => Math.sign(light[3 * cell])) };
}
