import type { Image } from '../../shared/devices/image.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { Dice } from '../dice.js';
import { Beam } from './beam.js';
import { Darkroom } from './darkroom.js';
import { LIGHT_STEPS, LightMap } from './light-map.js';
import { Sight } from './sight.js';
import { profileLength } from './stripe-profile.js';
import type { Installation, TrueSensor } from './true-devices.js';

const LUMA = [0.299, 0.587, 0.114];
const CHANNELS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** Auto-exposure steers the mean towards mid-grey, as far as its gain allows, and takes its time. */
const EXPOSURE = { target: 0.18, maxGain: 4, settlingTime: 0.4 };
/** With a fixed exposure of a sixtieth of a second, a white wall 3 m from a projector is nearly white. */
const GAIN_PER_SECOND = 60;

const beamsByProjector = new WeakMap<object, Beam>();

/** What a camera sees of the still room, and how each projector lights that. Casting it takes seconds, so it can go in steps. */
export class CameraRays {
  readonly sight: Sight;
  readonly lightMaps: LightMap[] = [];

  constructor(
    private readonly installation: Installation,
    private readonly sensor: TrueSensor,
  ) {
    this.sight = new Sight(sensor.color, installation.room.solids);
  }

  /** False once there is no projector left. */
  castNextProjector(): boolean {
    const projector = this.installation.units[this.lightMaps.length]?.projector;
    if (!projector) return false;
    const beam = beamsByProjector.get(projector) ?? new Beam(projector, this.installation.room.solids);
    beamsByProjector.set(projector, beam);
    this.lightMaps.push(new LightMap(this.sight, beam, this.sensor.softness));
    return true;
  }
}

/** A sensor's colour camera, with shadows, bounced light, blur, gamma, noise and auto-exposure. */
export class ColorCamera {
  /** In seconds; null while the exposure is automatic. */
  heldExposure: number | null = null;
  private readonly solids: Uint16Array;
  private readonly lightMaps: LightMap[];
  /** Room light and every projector's black. */
  private readonly steadyLight: Int32Array;
  private readonly darkroom: Darkroom;
  private exposure: { gain: number; wanted: number; time: number } | null = null;

  constructor(
    private readonly installation: Installation,
    private readonly sensor: TrueSensor,
    rays = new CameraRays(installation, sensor),
  ) {
    const { room, ambient } = installation;
    const { width, height } = sensor.color;
    const { sight, lightMaps } = rays;
    while (rays.castNextProjector());
    this.solids = sight.solids;
    this.lightMaps = lightMaps;
    this.steadyLight = new Int32Array(width * height);
    for (let i = 0; i < width * height; i++)
      this.steadyLight[i] =
        LIGHT_STEPS * ambient * (0.8 + 0.25 * sight.normals[3 * i + 1] + 0.1 * sight.normals[3 * i]);
    for (const map of this.lightMaps) map.addBlack(LUMA, this.steadyLight);
    this.darkroom = new Darkroom(
      sensor.color,
      sight.solids,
      room.solids.length,
      sensor.grain,
      new Dice(sensor.seed + 1),
    );
  }

  /** `patterns` is what each unit's projector shows. `figures` are the pixels that a person covers. */
  photograph(patterns: Pattern[], channels: 1 | 3, time: number, figures: Iterable<number> = []): Image {
    const { width, height } = this.sensor.color;
    const data = new Uint8Array(width * height * channels);
    const covered = [...figures];
    const longestSide = Math.max(
      ...this.installation.units.flatMap(({ projector: { optics } }) => [optics.width, optics.height]),
    );
    let gain = 0;
    (channels === 1 ? [LUMA] : CHANNELS).forEach((weights, channel) => {
      const film = this.darkroom.load(this.steadyLight, profileLength(longestSide));
      for (const [i, map] of this.lightMaps.entries()) map.addPattern(patterns[i], weights, film);
      // A person is a dim shape that hides the stripes.
      for (const pixel of covered) film.light[pixel] = 0.3 * LIGHT_STEPS * this.installation.ambient;
      const albedos = new Float32Array(
        this.installation.room.solids.map(({ material }) =>
          weights.reduce((total, weight, k) => total + weight * material.albedo[k], 0),
        ),
      );
      gain ||= this.expose(film.light, albedos, time);
      const levels = film.develop([...albedos].map((albedo) => (gain * albedo) / LIGHT_STEPS));
      if (channels === 1) data.set(levels);
      else interleave(levels, data, channel);
    });
    return { width, height, channels, data };
  }

  private expose(light: Int32Array, albedos: Float32Array, time: number): number {
    if (this.heldExposure !== null) return GAIN_PER_SECOND * this.heldExposure;
    const STEP = 997;
    let total = 0;
    for (let i = 0; i < light.length; i += STEP) total += (albedos[this.solids[i]] ?? 0) * light[i];
    const wanted =
      this.sensor.exposure *
      Math.min(EXPOSURE.maxGain, (EXPOSURE.target * LIGHT_STEPS * light.length) / (total * STEP));
    const before = this.exposure ?? { gain: wanted, wanted, time };
    // Frames are drawn on demand, so an earlier one may come after a later one.
    if (time < before.time) return before.gain;
    const progress = 1 - Math.exp((before.time - time) / EXPOSURE.settlingTime);
    this.exposure = { gain: before.gain * (Math.sqrt(before.wanted * wanted) / before.gain) ** progress, wanted, time };
    return this.exposure.gain;
  }
}

function interleave(levels: Uint8Array, rgb: Uint8Array, channel: number): void {
  for (let i = 0; i < levels.length; i++) rgb[3 * i + channel] = levels[i];
}
