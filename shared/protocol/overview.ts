import type { Vec3 } from '../math/vec3.js';
import type { CalibrationReport, Problem, Verdict } from '../rig/report.js';
import type { Rig } from '../rig/rig.js';
import type { Room } from '../room/room.js';
import type { PREVIEW_STREAMS } from './calls.js';
import type { UnitStatus } from './health.js';
import type { Output, Status } from './messages.js';
import type { ProjectorStatus, ScheduleStatus } from './schedule.js';

// What the master's HTTP API tells a console.

/** What one projector can show before it is calibrated. */
export const CARDS = ['name', 'focus'] as const;
/** The steps of the set-up that only the installer can call done. */
export const JUDGED_STEPS = ['check', 'tag'] as const;
export const MAX_LABEL_LENGTH = 40;
export const MAX_UPLOAD_BYTES = 64 * 1024 * 1024;

export type PreviewStream = (typeof PREVIEW_STREAMS)[number];
export type Card = (typeof CARDS)[number];
export type JudgedStep = (typeof JUDGED_STEPS)[number];

/** The codes of the alerts that mean that the room is dark. They fail `/healthz` and `roomlight status`. */
export const OUTAGES = ['game-failed', 'schedule-failed', 'site-damaged'];

export interface Progress {
  message: string;
  fraction: number;
  /** Null until the pace is known. */
  secondsLeft: number | null;
}

export interface UnitOverview extends UnitStatus {
  /** What the installer calls it. `name` is what it joins as. */
  label: string | null;
  isCalibrated: boolean;
  sensors: { name: string; product: string; streams: PreviewStream[] }[];
  projectors: { name: string; width: number; height: number; card: Card | null }[];
}

export interface Recording {
  name: string;
  seconds: number;
  frames: number;
  /** How long the clip would be, which is from when its player was first tracked to when they last were. */
  keptSeconds: number;
  isTracked: boolean;
}

export interface ClipsOverview {
  recording: Recording | null;
  /** What the last recording lost, or why it ended by itself. */
  note: string | null;
}

export interface Overview extends Pick<Status, 'mode' | 'error'> {
  version: string;
  /** Changes whenever anything that is not in here may have. */
  revision: string;
  /** Changes with the room or the rig. Null while there is neither. */
  modelRevision: string | null;
  hasRig: boolean;
  hasRoom: boolean;
  job: (Progress & { kind: 'aim' | 'calibrate' | 'check' | 'scan' | 'import' | 'plan' | 'level' | 'rollback' }) | null;
  alerts: Problem[];
  units: UnitOverview[];
  game: { experience: string; title?: string; state: 'playing' | 'paused' | 'stopped'; tool: string | null };
  /** False while no calibrated projector is online. A game then runs unseen. */
  canShow: boolean;
  /** Takes the place of `error` once the units that made a job fail are back. */
  recovery: string | null;
  clips: ClipsOverview;
  output: Output;
  /** Null while the schedule is switched off. */
  schedule: ScheduleStatus | null;
  /** Those that are switched over PJLink. */
  projectors: ProjectorStatus[];
  stepsDone: JudgedStep[];
  /** The change to the room that an undo would take back. */
  undo: string | null;
}

export interface Reports {
  /** Of the rig in use. */
  report: CalibrationReport | null;
  /** Of a later calibration that failed. */
  failed: CalibrationReport | null;
}

export interface EarlierRig {
  /** How far back it is. */
  steps: number;
  /** When it gave way to another, in ISO 8601. */
  replacedAt: string;
  units: string[];
  verdict: Verdict | null;
  medianMm: number | null;
}

/** Either is null until the site has one. */
export interface SiteContents {
  room: Room | null;
  rig: Rig | null;
}

export interface RecentTouch {
  position: Vec3;
  by: string;
  /** In seconds. */
  age: number;
}
