import type { Image } from '../../shared/devices/image.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { Dice } from '../dice.js';
import type { Installation, TrueSensor } from '../installation.js';
import { Beam } from './beam.js';
import { BOUNCE_CELL, LightMap } from './light-map.js';
import { NOTHING, Sight } from './sight.js';

const LUMA = [0.299, 0.587, 0.114];
const CHANNELS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const TONE_STEPS = 4095;
const TONE_CURVE = Uint8Array.from({ length: TONE_STEPS + 1 }, (_, step) =>
  Math.round(255 * (step / TONE_STEPS) ** (1 / 2.2)),
);
/** Auto-exposure steers the mean towards mid-grey, as far as its gain allows, and takes its time. */
const EXPOSURE = { target: 0.18, maxGain: 4, settlingTime: 0.4 };
const NOISE_LEVELS = 1.5;
const NOISE_SIZE = 1 << 16;

const beamsByProjector = new WeakMap<object, Beam>();

/** A sensor's colour camera, with shadows, bounced light, blur, gamma, noise and auto-exposure. */
export class ColorCamera {
  private readonly solids: Uint16Array;
  private readonly lightMaps: LightMap[];
  /** Room light and every projector's black. */
  private readonly steadyLight: Float32Array;
  private readonly light: Float32Array;
  private readonly bounced: Float32Array;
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
    this.lightMaps = units.map(({ projector }) => {
      const beam = beamsByProjector.get(projector) ?? new Beam(projector, room.solids);
      beamsByProjector.set(projector, beam);
      return new LightMap(sight, beam);
    });
    this.steadyLight = new Float32Array(width * height);
    for (let i = 0; i < width * height; i++)
      this.steadyLight[i] = ambient * (0.8 + 0.25 * sight.normals[3 * i + 1] + 0.1 * sight.normals[3 * i]);
    for (const map of this.lightMaps) map.addBlack(LUMA, this.steadyLight);
    this.light = new Float32Array(width * height);
    this.bounced = new Float32Array(Math.ceil(width / BOUNCE_CELL) * Math.ceil(height / BOUNCE_CELL));
    this.dice = new Dice(sensor.seed + 1);
    this.noise = Int8Array.from({ length: NOISE_SIZE + width }, () => Math.round(NOISE_LEVELS * this.dice.normal()));
  }

  /** `patterns` is what each unit's projector shows. `figures` are the pixels that a person covers. */
  photograph(patterns: Pattern[], channels: 1 | 3, time: number, figures: Iterable<number> = []): Image {
    const { width, height } = this.sensor.color;
    const data = new Uint8ClampedArray(width * height * channels);
    const covered = [...figures];
    let gain = 0;
    (channels === 1 ? [LUMA] : CHANNELS).forEach((weights, channel) => {
      this.light.set(this.steadyLight);
      this.bounced.fill(0);
      for (const [i, map] of this.lightMaps.entries()) map.addPattern(patterns[i], weights, this.light, this.bounced);
      // A person is a dim shape that hides the stripes.
      for (const pixel of covered) this.light[pixel] = 0.3 * this.installation.ambient;
      const albedos = new Float32Array(NOTHING + 1);
      albedos.set(
        this.installation.room.solids.map(({ material }) =>
          weights.reduce((total, weight, k) => total + weight * material.albedo[k], 0),
        ),
      );
      gain ||= this.expose(albedos, time);
      this.develop(albedos, gain * TONE_STEPS, data, channel, channels);
    });
    return { width, height, channels, data: new Uint8Array(data.buffer) };
  }

  private expose(albedos: Float32Array, time: number): number {
    const STEP = 997;
    let total = 0;
    for (let i = 0; i < this.light.length; i += STEP) total += albedos[this.solids[i]] * this.light[i];
    const wanted =
      this.sensor.exposure * Math.min(EXPOSURE.maxGain, (EXPOSURE.target * this.light.length) / (total * STEP));
    const before = this.exposure ?? { gain: wanted, wanted, time };
    const progress = 1 - Math.exp((before.time - time) / EXPOSURE.settlingTime);
    this.exposure = { gain: before.gain * (Math.sqrt(before.wanted * wanted) / before.gain) ** progress, wanted, time };
    return this.exposure.gain;
  }

  private develop(
    albedos: Float32Array,
    gain: number,
    data: Uint8ClampedArray,
    channel: number,
    channels: number,
  ): void {
    const { light, bounced, solids, noise } = this;
    const { width, height } = this.sensor.color;
    const cellColumns = Math.ceil(width / BOUNCE_CELL);
    for (let row = 0, i = 0; row < height; row++) {
      const firstCell = Math.floor(row / BOUNCE_CELL) * cellColumns;
      const firstNoise = this.dice.below(NOISE_SIZE);
      for (let column = 0; column < width; column++, i++) {
        const step = (gain * albedos[solids[i]] * (light[i] + bounced[firstCell + ((column / BOUNCE_CELL) | 0)])) | 0;
        data[i * channels + channel] = TONE_CURVE[Math.min(step, TONE_STEPS)] + noise[firstNoise + column];
      }
    }
  }
}
