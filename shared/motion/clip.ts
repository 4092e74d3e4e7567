import { InputError } from '../errors.js';
import { clamp } from '../math/scalar.js';

/** Frames as they arrived. The header holds what does not change, such as a skeleton. */
export interface Capture<Header, Frame> {
  header: Header;
  /** Rising, from 0. */
  times: number[];
  frames: Frame[];
}

/** Frames at a fixed interval, which makes seeking and cutting simple. */
export interface Clip<Header, Frame> {
  header: Header;
  interval: number;
  frames: Frame[];
}

export type Blend<Frame> = (from: Frame, to: Frame, share: number) => Frame;

export interface Playback {
  /** Negative plays backwards from the end. */
  speed?: number;
  loop?: boolean;
}

/** Ten minutes at 60 frames a second. */
export const MAX_FRAMES = 36_001;

export function durationOf(motion: Clip<unknown, unknown> | Capture<unknown, unknown>): number {
  return 'times' in motion ? motion.times[motion.times.length - 1] : motion.interval * (motion.frames.length - 1);
}

/** The frame `time` seconds into playing. Without a loop, the first and last frames hold. */
export function frameAt<Frame>(
  clip: Clip<unknown, Frame>,
  time: number,
  blend: Blend<Frame>,
  { speed = 1, loop = false }: Playback = {},
): Frame {
  const last = clip.frames.length - 1;
  const played = (speed < 0 ? last : 0) + (time * speed) / clip.interval;
  const position = loop && last > 0 ? played - last * Math.floor(played / last) : clamp(played, 0, last);
  const before = Math.floor(position);
  return blend(clip.frames[before], clip.frames[Math.min(last, before + 1)], position - before);
}

function sampled<Header, Frame>(
  header: Header,
  duration: number,
  interval: number,
  at: (time: number) => Frame,
): Clip<Header, Frame> {
  const count = Math.round(duration / interval) + 1;
  if (!(count <= MAX_FRAMES))
    throw new InputError(`That would be ${count} frames, and a clip has at most ${MAX_FRAMES}.`);
  return { header, interval, frames: Array.from({ length: count }, (_, index) => at(index * interval)) };
}

export function resample<Header, Frame>(
  motion: Clip<Header, Frame> | Capture<Header, Frame>,
  interval: number,
  blend: Blend<Frame>,
): Clip<Header, Frame> {
  if (!('times' in motion))
    return sampled(motion.header, durationOf(motion), interval, (time) => frameAt(motion, time, blend));
  const { header, times, frames } = motion;
  let before = 0;
  return sampled(header, durationOf(motion), interval, (time) => {
    while (before + 1 < times.length && times[before + 1] <= time) before++;
    if (before + 1 === times.length) return frames[before];
    return blend(frames[before], frames[before + 1], (time - times[before]) / (times[before + 1] - times[before]));
  });
}

/** Keeps the frames nearest to `from` and `to`, and those between. */
export function trim<Header, Frame>(clip: Clip<Header, Frame>, from: number, to: number): Clip<Header, Frame> {
  const duration = durationOf(clip);
  if (!(from >= 0 && from < Math.min(to, duration)))
    throw new InputError(`Nothing lies between ${from} s and ${to} s in a clip of ${duration.toFixed(2)} s.`);
  return { ...clip, frames: clip.frames.slice(Math.round(from / clip.interval), Math.round(to / clip.interval) + 1) };
}

/** The same frames, played `speed` times as fast. */
export function retime<Header, Frame>(clip: Clip<Header, Frame>, speed: number): Clip<Header, Frame> {
  return { ...clip, interval: clip.interval / speed };
}
