import { z } from 'zod';
import { InputError } from '../errors.js';
import type { Lens } from '../geometry/lens.js';
import { SENSOR_NAMES } from '../room/sensor-makes.js';

export const projectorSchema = z.object({
  width: z.int().min(320).max(8192),
  height: z.int().min(200).max(8192),
  /** The distance to a screen, over the width of the picture on it. */
  throwRatio: z.number().min(0.15).max(5),
  lumens: z.number().min(10).max(100_000),
  /** 0 for a picture centred on the lens's axis, and 100 for one whose edge lies on it. */
  offsetPercent: z.number().min(0).max(200).default(0),
});
export type ProjectorModel = z.infer<typeof projectorSchema>;

export const USUAL_PROJECTOR: ProjectorModel = {
  width: 1920,
  height: 1080,
  throwRatio: 0.5,
  lumens: 3000,
  offsetPercent: 0,
};

/** What every unit of a plan is made of. */
export const hardwareSchema = z.object({
  sensor: z.enum(SENSOR_NAMES).default('kinect-v2'),
  projector: projectorSchema.default(USUAL_PROJECTOR),
});
export type Hardware = z.infer<typeof hardwareSchema>;

/** From WIDTHxHEIGHT:THROW_RATIO:LUMENS, with :OFFSET_PERCENT if the lens has one. */
export function parseProjector(text: string): ProjectorModel {
  const [, width, height, throwRatio, lumens, offsetPercent] =
    /^(\d+)[x×](\d+):(\d*\.?\d+):(\d+)(?::(\d+)%?)?$/i.exec(text.trim())?.map((word = '0') => Number(word)) ?? [];
  const parsed = projectorSchema.safeParse({ width, height, throwRatio, lumens, offsetPercent });
  if (parsed.success) return parsed.data;
  throw new InputError(
    'Give WIDTHxHEIGHT:THROW_RATIO:LUMENS, such as 1920x1080:0.5:3000, with 320x200 to 8192x8192 pixels, a throw ratio from 0.15 to 5 and 10 to 100000 lumens. A lens offset of up to 200% may follow, as in :3000:100.',
  );
}

/** It hangs upside down, so an offset throws its picture below its axis. */
export function lensOfProjector({ width, height, throwRatio, offsetPercent }: ProjectorModel): Lens {
  const focal = throwRatio * width;
  return {
    width,
    height,
    fx: focal,
    fy: focal,
    cx: (width - 1) / 2,
    cy: (height * (1 - offsetPercent / 100) - 1) / 2,
    k1: 0,
    k2: 0,
  };
}

/** How far below the projector's axis the middle of its picture lies, in radians. */
export const dropOf = ({ width, height, throwRatio, offsetPercent }: ProjectorModel): number =>
  Math.atan((height * offsetPercent) / 200 / (throwRatio * width));
