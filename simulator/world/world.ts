import type { Pattern } from '../../shared/devices/projector.js';
import type { Installation } from '../optics/true-devices.js';
import type { PersonState } from '../people/person.js';

/** How the sensors behave beyond their noise. */
export interface Conditions {
  /** Warm-up: every reading moves at this rate from `since` on. */
  drift?: { mmPerSecond: number; since: number };
  /** Where two sensors look at the same surface, a bias and holes that swell and fade. */
  interference?: { biasMm: number; holeShare: number; period: number };
  /** Whether the sensors track skeletons, as a Kinect v2 under its own SDK does. */
  joints?: boolean;
}

/** Something that happened in the room. `time` is on the simulator's clock. */
export type WorldEvent = { time: number } & (
  | { type: 'pattern'; unit: number; pattern: Pattern | null }
  | { type: 'people'; people: PersonState[] }
  | { type: 'conditions'; conditions: Conditions }
  | { type: 'installation'; installation: Installation }
);

const MEMORY_SECONDS = 3;

/** Values over the last few seconds, because devices see the past. */
class History<T> {
  private readonly entries: { time: number; value: T }[];

  constructor(first: T) {
    this.entries = [{ time: Number.NEGATIVE_INFINITY, value: first }];
  }

  add(time: number, value: T): void {
    this.entries.push({ time, value });
    while (this.entries[1].time < time - MEMORY_SECONDS) this.entries.shift();
  }

  at(time: number): T {
    return (this.entries.findLast((entry) => entry.time <= time) ?? this.entries[0]).value;
  }
}

/** The physical state that all simulated devices share. Each process keeps a copy, fed by the same events. */
export class World {
  conditions: Conditions = {};
  private readonly patterns: History<Pattern | null>[];
  private readonly people = new History<PersonState[]>([]);

  constructor(public installation: Installation) {
    this.patterns = installation.units.map(() => new History<Pattern | null>(null));
  }

  apply(event: WorldEvent): void {
    if (event.type === 'pattern')
      this.patterns[event.unit].add(event.time + this.installation.units[event.unit].projector.delay, event.pattern);
    else if (event.type === 'people') this.people.add(event.time, event.people);
    else if (event.type === 'conditions') this.conditions = event.conditions;
    else this.installation = event.installation;
  }

  /** What each projector throws; null while it shows the game. */
  patternsAt(time: number): (Pattern | null)[] {
    return this.patterns.map((history) => history.at(time));
  }

  peopleAt(time: number): PersonState[] {
    return this.people.at(time);
  }
}

/** A device's way into the world. */
export interface WorldAccess {
  readonly world: World;
  /** Resolves once every copy of the world has been sent the pattern. */
  showPattern(unit: number, pattern: Pattern | null): Promise<void>;
}
