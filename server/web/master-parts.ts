import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import type { Feed } from '../../shared/protocol/feed.js';
import type { Status } from '../../shared/protocol/messages.js';
import type { Progress } from '../../shared/protocol/overview.js';
import type { ProjectorStatus, ScheduleStatus } from '../../shared/protocol/schedule.js';
import type { Problem } from '../../shared/rig/report.js';
import type { JobRunner } from '../jobs/job-runner.js';
import type { RoomJobs } from '../jobs/room-jobs.js';
import type { SelfCheck } from '../jobs/self-check/self-check.js';
import type { Upkeep } from '../jobs/watch/upkeep.js';
import type { Links } from '../links/links.js';
import type { LinkStatus } from '../links/osc-sockets.js';
import type { ProjectorPower } from '../links/projector-power.js';
import type { Clips } from '../show/clips/clips.js';
import type { Controls } from '../show/controls.js';
import type { LayoutEditor } from '../show/layout/layout-editor.js';
import type { Library } from '../show/library/library.js';
import type { ShowEditor } from '../show/library/show-editor.js';
import type { Memories } from '../show/memories.js';
import type { Scheduler } from '../show/schedule/scheduler.js';
import type { Show } from '../show/show.js';
import type { SetAside } from '../site/set-aside.js';
import type { Site } from '../site/site.js';
import type { SiteModel } from '../site/site-model.js';
import type { Tracking } from '../tracking/tracking.js';
import { faultAlerts, missingDevices, uncalibratedDevices } from '../units/device-faults.js';
import { drawingAlerts } from '../units/drawing-alerts.js';
import type { Units } from '../units/units.js';

/** The parts that run one room. */
export interface Master {
  site: Site;
  model: SiteModel;
  setAside: SetAside;
  feed: Feed;
  units: Units;
  tracking: Tracking;
  library: Library;
  memories: Memories;
  show: Show;
  controls: Controls;
  shows: ShowEditor;
  scheduler: Scheduler;
  layouts: LayoutEditor;
  clips: Clips;
  runner: JobRunner;
  jobs: RoomJobs;
  upkeep: Upkeep;
  selfCheck: SelfCheck;
  power: ProjectorPower;
  links: Links;
  clock: Clock;
  log: Logger;
  readonly status: MasterStatus;
}

export interface MasterStatus extends Status {
  progress: Progress | null;
  /** A game or a file that has failed, devices that have, and signs that the rig no longer fits the room. */
  alerts: Problem[];
  /** Null while the schedule is switched off. */
  schedule: ScheduleStatus | null;
  /** Those that are switched over PJLink. */
  projectors: ProjectorStatus[];
  links: LinkStatus[];
  blackout: boolean;
}

export function statusOf(master: Master): MasterStatus {
  const { model, setAside, units, memories, show, scheduler, runner, jobs, upkeep, selfCheck, power, links } = master;
  const { connected } = units;
  return {
    mode: runner.current?.mode ?? (show.game.ticks > 0 ? 'playing' : 'idle'),
    tick: show.game.ticks,
    units: units.status,
    experience: show.tool?.experience.name ?? (show.chosenName || null),
    progress: runner.current?.progress ?? null,
    calibration: jobs.calibration,
    error: show.failures.reason ?? runner.failure.error,
    alerts: [
      ...show.failures.alerts,
      ...scheduler.alerts,
      ...model.alerts,
      ...faultAlerts(connected),
      ...missingDevices(model.rig, connected),
      ...uncalibratedDevices(model.rig, connected),
      ...drawingAlerts(connected),
      ...upkeep.alerts,
      ...selfCheck.alerts,
      ...power.alerts,
      ...links.alerts,
      ...memories.alerts,
      ...setAside.alerts,
    ],
    schedule: scheduler.status,
    projectors: power.status,
    links: links.status,
    blackout: master.feed.output.blackout,
  };
}

/** Whether a calibrated projector is there to show the game. */
export const canShow = ({ model: { rig }, units }: Master): boolean =>
  units.connected.some(({ hello }) =>
    hello.projectors.some(({ name }) => rig?.projectors.some((placed) => placed.name === name)),
  );
