import { z } from 'zod';
import { nameSchema } from '../validation.js';

// What the master's HTTP API says about running unattended: the week, the projectors' power, and the self-check.

export const PJLINK_PORT = 4352;
/** In the order of ISO 8601. */
export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const timeOfDay = z.string().regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'give a time such as 08:30');
const minutes = z.int().max(24 * 60);

const entrySchema = z.strictObject({
  days: z.array(z.enum(DAYS)).min(1, 'choose at least one day').max(7),
  from: timeOfDay,
  /** If it is not after `from`, it is on the next day. */
  to: timeOfDay,
  /** Several take turns. None means off, for a break within a longer entry. */
  play: z.array(nameSchema).max(50),
  minutesEach: minutes.min(1).default(15),
});

const closureSchema = z
  .strictObject({ from: z.iso.date(), to: z.iso.date() })
  .refine(({ from, to }) => from <= to, 'it ends before it begins');

export const scheduleSchema = z.object({
  isOn: z.boolean(),
  timeZone: z.string().max(64).refine(isTimeZone, 'give a time zone such as Europe/Berlin'),
  /** Where two overlap, the later in this list wins. */
  entries: z.array(entrySchema).max(100),
  /** Holidays, with their first and last day. No entry begins on one. */
  closures: z.array(closureSchema).max(100),
  /** How long before opening the projectors are switched on. */
  warmUpMinutes: z.int().min(2).max(120),
  /** How long a game that someone starts outside the hours stays on after their last command. */
  afterHoursMinutes: minutes.min(1),
  checksBeforeOpening: z.boolean(),
  /** Whether a self-check may recalibrate a unit by itself. */
  mayMend: z.boolean(),
});

export const networkProjectorSchema = z.object({
  name: z.string().trim().min(1).max(40),
  host: z
    .string()
    .trim()
    .regex(/^[\w.:%-]{1,253}$/, 'give an address such as 192.168.1.20, without http://'),
  port: z.int().min(1).max(65535).default(PJLINK_PORT),
  password: z.string().max(64).default(''),
});

export type Schedule = z.infer<typeof scheduleSchema>;
export type ScheduleEntry = z.infer<typeof entrySchema>;
export type NetworkProjector = z.infer<typeof networkProjectorSchema>;

export interface ProjectorStatus extends Omit<NetworkProjector, 'password'> {
  /** `unknown` until it has answered, and while it does not. */
  power: 'on' | 'off' | 'warming' | 'cooling' | 'unknown';
  /** For each lamp. A laser may report none. */
  lampHours: number[];
  faults: { part: string; severity: 'warn' | 'fail' }[];
  /** Why it could not be asked or switched. */
  error: string | null;
}

export interface ScheduleStatus {
  /** What the schedule says now. Null is off. */
  now: string | null;
  /** Its next change, in ISO 8601 and the site's time zone. Null if there is none within a week. */
  next: { at: string; experience: string | null } | null;
}

export interface ProjectorShift {
  name: string;
  unit: string;
  /** `unseen` is a projector whose light no sensor saw, as when it is off. */
  state: 'steady' | 'shifted' | 'unseen';
  /** In its own pixels. Null if it was not seen, or has moved too far to be measured. */
  shiftPx: number | null;
}

export interface SelfCheckReport {
  /** In ISO 8601. */
  at: string;
  /** As they are now, after any mending. */
  projectors: ProjectorShift[];
  /** Each unit that needed redoing: what was found, and what came of it. */
  mends: { unit: string; found: string; isMended: boolean; reason: string | null }[];
}
