// What the page of `roomlight dev` and its server say to each other at /dev, as JSON.
import { z } from 'zod';
import { vec3Schema } from '../validation.js';
import type { ControlsReport } from './library.js';

export const MOST_OWN_PLAYERS = 8;

export const devCommandSchema = z.discriminatedUnion('do', [
  z.object({ do: z.literal('restart') }),
  z.object({ do: z.literal('pause'), isOn: z.boolean() }),
  z.object({ do: z.literal('step') }),
  /** How many players the designer has, and which of them clicks move, from 0. */
  z.object({ do: z.literal('players'), count: z.int().min(1).max(MOST_OWN_PLAYERS), chosen: z.int().min(0) }),
  z.object({ do: z.literal('bots'), isOn: z.boolean() }),
  z.object({
    do: z.literal('control'),
    settings: z.record(z.string(), z.unknown()).optional(),
    action: z.string().optional(),
  }),
  /** Puts the settings and the saved data back to their defaults. */
  z.object({ do: z.literal('forget') }),
  z.object({ do: z.literal('room'), name: z.string() }),
  z.object({ do: z.literal('walk'), position: vec3Schema }),
  z.object({ do: z.literal('shoot'), position: vec3Schema }),
  z.object({ do: z.literal('throw'), position: vec3Schema }),
  z.object({ do: z.literal('touch'), phase: z.enum(['down', 'move', 'up']), position: vec3Schema, normal: vec3Schema }),
  /** `path` is that of the build that the page ran. */
  z.object({ do: z.literal('report'), path: z.string(), where: z.string(), message: z.string(), stack: z.string() }),
]);

export type DevCommand = z.infer<typeof devCommandSchema>;

export interface DevFault {
  /** A fault of the game stops it. The others leave it running. */
  source: 'build' | 'game' | 'view';
  message: string;
  file?: string;
  line?: number;
  /** The lines around it. */
  excerpt: { line: number; text: string }[];
}

export interface DevStatus {
  experience: string;
  rooms: string[];
  room: string;
  isPaused: boolean;
  hasBots: boolean;
  players: { count: number; chosen: number };
  /** The fields of the state that hold NaN or Infinity, as text. */
  exactFields: Record<string, string>;
  reloads: number;
  controls: Omit<ControlsReport, 'experience'>;
  fault: DevFault | null;
}

/** The global function that a view calls in every turn of a loop, and that throws when the page has been held too long. */
export const LOOP_GUARD = '__roomlightLoop';
