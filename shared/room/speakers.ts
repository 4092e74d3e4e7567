import { column } from '../math/rotation.js';
import { addScaled, centroid, distance, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import type { Tag } from './room.js';

const SPEAKER_TAG = /^speaker:(.+):([1-8])$/;
/** Where the default pair is taken to be, from the projectors' middle. */
const STEREO = { aheadM: 1.5, asideM: 1.5, belowM: 1 };
/** Keeps a sound that is right at a speaker from leaving the others altogether. */
const BLUR_M = 0.5;

/** One channel of a unit's sound output, and where its speaker stands. */
export interface Speaker {
  unit: string;
  /** From 0. */
  channel: number;
  position: Vec3;
}

/** Reads a tag's name of the form `speaker:UNIT:CHANNEL`, where channels count from 1. */
export function speakerOf({ name, centre }: Pick<Tag, 'name' | 'centre'>): Speaker | null {
  const [, unit, channel] = name.match(SPEAKER_TAG) ?? [];
  return unit ? { unit, channel: Number(channel) - 1, position: centre } : null;
}

/**
 * The tagged speakers of the units that are there. With none, the first such unit plays alone, on a stereo pair to either
 * side of its picture.
 */
export function speakersOf({ projectors }: Rig, tags: Tag[], isThere: (unit: string) => boolean): Speaker[] {
  const able = projectors.filter(({ unit }) => isThere(unit));
  const tagged = tags
    .flatMap((tag) => speakerOf(tag) ?? [])
    .filter(({ unit }) => able.some((each) => each.unit === unit));
  if (tagged.length > 0 || able.length === 0) return tagged;
  const [x, , z] = column(able[0].worldFromProjector.rotation, 2);
  const heading = Math.atan2(x, z);
  const middle = centroid(projectors.map(({ worldFromProjector }) => worldFromProjector.translation));
  const ahead: Vec3 = [Math.sin(heading), -STEREO.belowM / STEREO.aheadM, Math.cos(heading)];
  const right: Vec3 = [-Math.cos(heading), 0, Math.sin(heading)];
  return [-1, 1].map((side, channel) => ({
    unit: able[0].unit,
    channel,
    position: addScaled(addScaled(middle, ahead, STEREO.aheadM), right, side * STEREO.asideM),
  }));
}

/**
 * Each speaker's amplitude for a sound at a place, or for one from everywhere. The power is the same wherever it is.
 * This is distance-based amplitude panning, which needs no particular layout and no one place to listen from.
 */
export function speakerGains(speakers: Speaker[], place: Vec3 | null): number[] {
  const weights = speakers.map(({ position }) => (place ? 1 / (distance(position, place) ** 2 + BLUR_M ** 2) : 1));
  const norm = Math.hypot(...weights);
  return weights.map((weight) => weight / norm);
}
