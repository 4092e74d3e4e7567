import type { Image } from '../../shared/devices/image.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { Dice } from '../dice.js';
import { limit } from '../vectors.js';
import { Beam } from './beam.js';
import { BOUNCE_CELL, LIGHT_STEPS, LightMap } from './light-map.js';
import { Sight } from './sight.js';
import type { Installation, TrueSensor } from './true-devices.js';

const LUMA = [0.299, 0.587, 0.114];
const CHANNELS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const TONE_STEPS = 4095;
const NOISE_REACH = 10;
const TONE_CURVE = Uint8Array.from({ length: TONE_STEPS + 1 }, (_, step) =>
  Math.round(255 * (step / TONE_STEPS) ** (1 / 2.2)),
);
/** Auto-exposure steers the mean towards mid-grey, as far as its gain allows, and takes its time. */
const EXPOSURE = { target: 0.18, maxGain: 4, settlingTime: 0.4 };
/** With a fixed exposure of a sixtieth of a second, a white wall 3 m from a projector is nearly white. */
const GAIN_PER_SECOND = 60;
const GAIN_BITS = 10;
const NOISE_SIZE = 1 << 16;

const beamsByProjector = new WeakMap<object, Beam>();

/** A sensor's colour camera, with shadows, bounced light, blur, gamma, noise and auto-exposure. */
export class ColorCamera {
  /** In seconds; null while the exposure is automatic. */
  heldExposure: number | null = null;
  private readonly solids: Uint16Array;
  private readonly runs: Uint16Array[];
  private readonly lightMaps: LightMap[];
  /** Room light and every projector's black. */
  private readonly steadyLight: Int32Array;
  private readonly light: Int32Array;
  private readonly bounced: Int32Array;
  private readonly noise: Int8Array;
  private readonly dice: Dice;
  private exposure: { gain: number; wanted: number; time: number } | null = null;

  constructor(
    private readonly installation: Installation,
    private readonly sensor: TrueSensor,
  ) {
    const { room, units, ambient } = installation;
    const { width, height } = sensor.color;
    const sight = new Sight(sensor.color, room.solids);
    this.solids = sight.solids;
    this.runs = Array.from({ length: height }, (_, row) =>
      runsOf(sight.solids.subarray(row * width, (row + 1) * width), room.solids.length),
    );
    this.lightMaps = units.map(({ projector }) => {
      const beam = beamsByProjector.get(projector) ?? new Beam(projector, room.solids);
      beamsByProjector.set(projector, beam);
      return new LightMap(sight, beam, sensor.softness);
    });
    this.steadyLight = new Int32Array(width * height);
    for (let i = 0; i < width * height; i++)
      this.steadyLight[i] =
        LIGHT_STEPS * ambient * (0.8 + 0.25 * sight.normals[3 * i + 1] + 0.1 * sight.normals[3 * i]);
    for (const map of this.lightMaps) map.addBlack(LUMA, this.steadyLight);
    this.light = new Int32Array(width * height);
    this.bounced = new Int32Array(Math.ceil(width / BOUNCE_CELL) * Math.ceil(height / BOUNCE_CELL));
    this.dice = new Dice(sensor.seed + 1);
    this.noise = Int8Array.from({ length: NOISE_SIZE + width }, () =>
      Math.round(limit(sensor.grain * this.dice.normal(), -NOISE_REACH, NOISE_REACH)),
    );
  }

  /** `patterns` is what each unit's projector shows. `figures` are the pixels that a person covers. */
  photograph(patterns: Pattern[], channels: 1 | 3, time: number, figures: Iterable<number> = []): Image {
    const { width, height } = this.sensor.color;
    const data = new Uint8Array(width * height * channels);
    const covered = [...figures];
    let gain = 0;
    (channels === 1 ? [LUMA] : CHANNELS).forEach((weights, channel) => {
      this.light.set(this.steadyLight);
      this.bounced.fill(0);
      for (const [i, map] of this.lightMaps.entries()) map.addPattern(patterns[i], weights, this.light, this.bounced);
      // A person is a dim shape that hides the stripes.
      for (const pixel of covered) this.light[pixel] = 0.3 * LIGHT_STEPS * this.installation.ambient;
      const albedos = new Float32Array(
        this.installation.room.solids.map(({ material }) =>
          weights.reduce((total, weight, k) => total + weight * material.albedo[k], 0),
        ),
      );
      gain ||= this.expose(albedos, time);
      this.develop(albedos, (gain * TONE_STEPS) / LIGHT_STEPS, data, channel, channels);
    });
    return { width, height, channels, data };
  }

  private expose(albedos: Float32Array, time: number): number {
    if (this.heldExposure !== null) return GAIN_PER_SECOND * this.heldExposure;
    const STEP = 997;
    let total = 0;
    for (let i = 0; i < this.light.length; i += STEP) total += (albedos[this.solids[i]] ?? 0) * this.light[i];
    const wanted =
      this.sensor.exposure *
      Math.min(EXPOSURE.maxGain, (EXPOSURE.target * LIGHT_STEPS * this.light.length) / (total * STEP));
    const before = this.exposure ?? { gain: wanted, wanted, time };
    // Frames are drawn on demand, so an earlier one may come after a later one.
    if (time < before.time) return before.gain;
    const progress = 1 - Math.exp((before.time - time) / EXPOSURE.settlingTime);
    this.exposure = { gain: before.gain * (Math.sqrt(before.wanted * wanted) / before.gain) ** progress, wanted, time };
    return this.exposure.gain;
  }

  private develop(albedos: Float32Array, gain: number, data: Uint8Array, channel: number, channels: number): void {
    const { width, height } = this.sensor.color;
    const cellColumns = Math.ceil(width / BOUNCE_CELL);
    const gains = Int32Array.from([...albedos, 0], (albedo) => gain * albedo * (1 << GAIN_BITS));
    const line = new Uint8ClampedArray(width);
    for (let row = 0; row < height; row++) {
      const light = this.light.subarray(row * width);
      const bounced = this.bounced.subarray(Math.floor(row / BOUNCE_CELL) * cellColumns);
      developLine(line, this.runs[row], gains, light, bounced, this.noise.subarray(this.dice.below(NOISE_SIZE)));
      if (channels === 1) data.set(line, row * width);
      else interleave(line, data, row * width * channels + channel);
    }
  }
}

/** The end and the solid of each stretch of a row that shows one solid within one cell. */
function runsOf(solids: Uint16Array, nothing: number): Uint16Array {
  const runs: number[] = [];
  for (let end = 1; end <= solids.length; end++)
    if (end === solids.length || end % BOUNCE_CELL === 0 || solids[end] !== solids[end - 1])
      runs.push(end, Math.min(nothing, solids[end - 1]));
  return new Uint16Array(runs);
}

function developLine(
  line: Uint8ClampedArray,
  runs: Uint16Array,
  gains: Int32Array,
  light: Int32Array,
  bounced: Int32Array,
  noise: Int8Array,
): void {
  const tones = TONE_CURVE;
  for (let run = 0, i = 0; run < runs.length; run += 2) {
    const gain = gains[runs[run + 1]];
    const bounce = bounced[(i / BOUNCE_CELL) | 0];
    for (const end = runs[run]; i < end; i++) {
      const level = Math.imul(gain, (light[i] + bounce) | 0) >>> GAIN_BITS;
      line[i] = level < TONE_STEPS ? tones[level] + noise[i] : 255;
    }
  }
}

function interleave(line: Uint8ClampedArray, rgb: Uint8Array, start: number): void {
  for (let column = 0; column < line.length; column++) rgb[start + 3 * column] = line[column];
}
