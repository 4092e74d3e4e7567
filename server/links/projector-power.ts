import type { Logger } from 'pino';
import { InputError, messageOf } from '../../shared/errors.js';
import type { NetworkProjector, ProjectorStatus } from '../../shared/protocol/schedule.js';
import type { Problem } from '../../shared/rig/report.js';
import { MAX_DEVICES } from '../../shared/rig/schema.js';
import type { ProjectorList } from '../site/schedule-store.js';
import type { StoredValue } from '../site/stored-value.js';
import { visitProjector } from './pjlink.js';

/** Between visits to a projector that is as it should be, and to one that is not yet. */
const VISIT_MS = { settled: 30_000, changing: 3000 };
/** Many projectors drop off the network for a moment as they start. */
const FAILURES_TO_ALERT = 3;
/** No lamp takes this long to cool down and warm up again. */
const STUCK_MS = 600_000;

interface Watched {
  status: ProjectorStatus;
  failures: number;
  /** When the last visit began, and what was wanted then. */
  last: { time: number; wanted: boolean | null } | null;
  /** Since when it has answered and has not been as wanted. */
  unlikeSince: number | null;
  visit: Promise<void> | null;
}

/** Keeps the projectors on or off over PJLink, and knows their lamp hours and faults. */
export class ProjectorPower {
  private wanted: boolean | null = null;
  private readonly watched = new WeakMap<NetworkProjector, Watched>();

  constructor(
    private readonly store: StoredValue<ProjectorList>,
    private readonly calendar: () => number,
    private readonly log: Logger,
  ) {}

  get status(): ProjectorStatus[] {
    return this.store.now.projectors.map((projector) => this.watchOf(projector).status);
  }

  /** Whether one that should be on is on its way there. */
  get isWarming(): boolean {
    return this.wanted === true && this.status.some(({ power, error }) => power !== 'on' && !error);
  }

  get alerts(): Problem[] {
    return this.store.now.projectors.flatMap((projector) => {
      const { status, failures, unlikeSince } = this.watchOf(projector);
      const { name, host, error, faults, power } = status;
      const alert = (code: string, severity: Problem['severity'], message: string, remedy: string): Problem => {
        return { code, severity, devices: [name], message, remedy };
      };
      const isStuck = unlikeSince !== null && this.calendar() - unlikeSince > STUCK_MS;
      const cause = failures >= FAILURES_TO_ALERT ? error : isStuck && `Its power stays “${power}”.`;
      const advice = 'Check its cable, its address and its PJLink password, and let it keep its network on in standby.';
      return [
        ...(cause
          ? [alert('pjlink-failed', 'warn', `Projector ${name} at ${host} cannot be switched. ${cause}`, advice)]
          : []),
        ...faults.map(({ part, severity }) =>
          alert(
            `pjlink-${part}`,
            severity,
            `Projector ${name} reports ${severity === 'fail' ? 'an error' : 'a warning'}: ${part}.`,
            'Look it up in the projector’s manual.',
          ),
        ),
      ];
    });
  }

  want(isOn: boolean | null): void {
    this.wanted = isOn;
  }

  /** Adds a projector, or replaces the one of that name, and asks it at once. */
  async add(projector: NetworkProjector): Promise<void> {
    await this.store.change(({ projectors }) => {
      const others = projectors.filter(({ name }) => name !== projector.name);
      if (others.length >= MAX_DEVICES) throw new InputError(`A room holds at most ${MAX_DEVICES} projectors.`);
      return { projectors: [...others, projector] };
    });
    await this.review();
  }

  remove(name: string): Promise<void> {
    return this.store.change(({ projectors }) => {
      const others = projectors.filter((each) => each.name !== name);
      if (others.length === projectors.length) throw new InputError(`No projector named "${name}" has been added.`);
      return { projectors: others };
    });
  }

  /** Call this often. It settles when the projectors that were due have been visited. */
  async review(): Promise<void> {
    const visits = this.store.now.projectors.map(async (projector) => {
      const watched = this.watchOf(projector);
      if (!watched.visit && this.isDue(watched)) watched.visit = this.visit(projector, watched);
      await watched.visit;
    });
    await Promise.all(visits);
  }

  private isDue({ last, failures, unlikeSince }: Watched): boolean {
    const isChanging = unlikeSince !== null || failures > 0;
    const pause = isChanging ? VISIT_MS.changing : VISIT_MS.settled;
    return !last || last.wanted !== this.wanted || Math.abs(this.calendar() - last.time) >= pause;
  }

  private async visit(projector: NetworkProjector, watched: Watched): Promise<void> {
    const [time, wanted, before] = [this.calendar(), this.wanted, watched.status.power];
    if (watched.last?.wanted !== wanted) watched.unlikeSince = null;
    watched.last = { time, wanted };
    const reading = await visitProjector(projector, wanted).catch((error: unknown) => ({
      power: 'unknown' as const,
      error: messageOf(error),
    }));
    const { power, error } = reading;
    const isUnlike = wanted !== null && !error && power !== (wanted ? 'on' : 'off');
    watched.status = { ...watched.status, ...reading };
    watched.failures = error ? watched.failures + 1 : 0;
    watched.unlikeSince = isUnlike ? (watched.unlikeSince ?? time) : null;
    watched.visit = null;
    if (power !== before && (power === 'on' || power === 'off'))
      this.log.info(`Projector ${projector.name} is ${power}.`);
  }

  private watchOf(projector: NetworkProjector): Watched {
    const { name, host, port } = projector;
    const status: ProjectorStatus = { name, host, port, power: 'unknown', lampHours: [], faults: [], error: null };
    const watched = this.watched.get(projector) ?? { status, failures: 0, last: null, unlikeSince: null, visit: null };
    this.watched.set(projector, watched);
    return watched;
  }
}
