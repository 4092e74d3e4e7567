import { z } from 'zod';
import { problemSchema } from '../rig/schema.js';
import { nameSchema } from '../validation.js';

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
});

export type SelfReport = z.infer<typeof selfReportSchema>;
export type UnitStatus = z.infer<typeof unitStatusSchema>;
