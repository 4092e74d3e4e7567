import { z } from 'zod';
import { nameSchema } from '../validation.js';
import { hardwareSchema } from './hardware.js';

/** The units of a plan are bits of one 32-bit number. */
export const MAX_UNITS = 32;
export const PLAYED_LABELS = ['floor', 'wall', 'table', 'seat'] as const;
export type PlayedLabel = (typeof PLAYED_LABELS)[number];
export const MOUNTINGS = ['ceiling', 'walls'] as const;
export const MOUNT_HEIGHT_M = { min: 1.5, max: 15 };
export const MAX_AMBIENT_LUX = 10_000;

/** What an installer asks of the planner. */
export const planRequestSchema = hardwareSchema.extend({
  /** Without it, as many as are needed. */
  units: z.int().min(1).max(MAX_UNITS).optional(),
  /** The surfaces that matter. */
  on: z.array(z.enum(PLAYED_LABELS)).min(1).default(['floor', 'wall']),
  mount: z.enum(MOUNTINGS).default('ceiling'),
  /** Of the lenses above the floor. Without it, as high as the ceiling and the sensor's range allow. */
  height: z.number().min(MOUNT_HEIGHT_M.min).max(MOUNT_HEIGHT_M.max).optional(),
  /** The room's own light during play. */
  ambientLux: z.number().min(1).max(MAX_AMBIENT_LUX).default(50),
  /** The id of one room of the floor plan. Without it, the largest. */
  room: nameSchema.optional(),
  seed: z.int().min(0).default(1),
});
export type PlanRequest = z.infer<typeof planRequestSchema>;
