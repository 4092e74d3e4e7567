import type { Clock } from '../../shared/devices/clock.js';
import type { Status, UnitHello } from '../../shared/protocol/messages.js';
import type { Wire } from '../../shared/protocol/wire.js';
import { MAX_DEVICES } from '../../shared/rig/schema.js';
import { UnitLink } from './unit-link.js';
import { unitStatus } from './unit-status.js';

/** A unit pings ten times a second, but it may stall. Until it has been silent this long, its name is its own. */
const SILENT_SECONDS = 30;

/** Every unit that has joined or is expected to, in the order in which each became known. A dropped connection is not a departure. */
export class Units {
  /** Null for a unit that is expected but has not joined. */
  private readonly byName = new Map<string, UnitLink | null>();
  private readonly rejoins = new Map<string, number>();

  constructor(private readonly clock: Clock) {}

  get connected(): UnitLink[] {
    return this.joined.filter(({ connected }) => connected);
  }

  private get joined(): UnitLink[] {
    return [...this.byName.values()].filter((unit) => unit !== null);
  }

  expect(names: string[]): void {
    for (const name of names) this.byName.set(name, this.byName.get(name) ?? null);
  }

  join(hello: UnitHello, wire: Wire): UnitLink {
    const earlier = this.byName.get(hello.name);
    const isSameProcess = hello.run !== undefined && hello.run === earlier?.hello.run;
    if (earlier?.connected && !isSameProcess) {
      throw new Error(`A unit named ${hello.name} is already connected. Give each its own --name.`);
    }
    const others = this.joined.filter((unit) => unit !== earlier);
    for (const kind of ['sensors', 'projectors'] as const) {
      const names = [hello, ...others.map((unit) => unit.hello)].flatMap((unit) => unit[kind].map(({ name }) => name));
      if (new Set(names).size < names.length)
        throw new Error(`Two ${kind} would share a name. Give this unit another --name.`);
      if (names.length > MAX_DEVICES || others.length >= MAX_DEVICES)
        throw new Error(`A room holds at most ${MAX_DEVICES} units and ${kind}.`);
    }
    earlier?.disconnect();
    if (earlier) this.rejoins.set(hello.name, (this.rejoins.get(hello.name) ?? 0) + 1);
    const link = new UnitLink(hello, wire, this.clock);
    this.byName.set(hello.name, link);
    return link;
  }

  /** The unit's last connection, even if it has dropped. */
  linkOf(name: string): UnitLink | null {
    return this.byName.get(name) ?? null;
  }

  forget(name: string): void {
    this.linkOf(name)?.disconnect();
    this.byName.delete(name);
    this.rejoins.delete(name);
  }

  dropSilent(): void {
    for (const unit of this.connected) if (this.clock.now() - unit.lastHeard > SILENT_SECONDS) unit.disconnect();
  }

  get status(): Status['units'] {
    return [...this.byName].map(([name, unit]) => {
      const disconnections = (this.rejoins.get(name) ?? 0) + Number(unit?.connected === false);
      return unitStatus(name, unit, disconnections, this.clock.now());
    });
  }
}
