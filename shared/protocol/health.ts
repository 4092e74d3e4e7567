import { z } from 'zod';
import { problemSchema } from '../rig/schema.js';
import { nameSchema } from '../validation.js';

export const MOST_VIEW_FAULTS = { count: 8, length: 600 };

/** How a projector's page is getting on. */
export const drawingSchema = z.object({
  /** What the browser calls its graphics card. */
  renderer: z.string().max(200),
  isSoftware: z.boolean(),
  /** From one frame to the next, lately. Null while it draws nothing. */
  frameMs: z.number().nullable(),
  /** The share of its usual resolution at which the eye's view is drawn. */
  detail: z.number(),
  /** What has gone wrong in the view that it shows. */
  faults: z.array(z.string().max(MOST_VIEW_FAULTS.length)).max(MOST_VIEW_FAULTS.count),
});
const pagesSchema = z
  .array(drawingSchema.extend({ projector: nameSchema }))
  .max(64)
  .default([]);

/** What a unit knows of itself. */
export const selfReportSchema = z.object({
  /** Its clock minus the master's, in seconds. */
  clockOffset: z.number(),
  roundTrip: z.number(),
  /** Frames since it started that were left out because the network was behind. */
  drops: z.int().min(0),
  /** The share of recent frames that were. */
  dropShare: z.number(),
  /** Sensors that stamp their frames with the wrong time. */
  mistimed: z.array(nameSchema).max(64),
  pages: pagesSchema,
});

/** Figures are null until they are known, and while the unit is away. */
export const unitStatusSchema = z.object({
  name: nameSchema,
  connected: z.boolean(),
  tracking: z.boolean(),
  /** Frames a second that reach the master from its slowest sensor. */
  frameRate: z.number().nullable(),
  /** From light reaching that unit's most delayed sensor to the observation reaching the master. */
  delayMs: z.number().nullable(),
  clockOffsetMs: z.number().nullable(),
  roundTripMs: z.number().nullable(),
  drops: z.int(),
  /** How often its connection has been lost since the master started. */
  disconnections: z.int(),
  faults: z.array(problemSchema),
  /** One for each projector whose page is open. */
  pages: pagesSchema,
});

export type SelfReport = z.infer<typeof selfReportSchema>;
export type UnitStatus = z.infer<typeof unitStatusSchema>;
export type Drawing = z.infer<typeof drawingSchema>;
