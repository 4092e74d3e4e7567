import type { Touch } from '../../shared/game/definition.js';
import { maxBy } from '../../shared/math/statistics.js';
import { distance } from '../../shared/math/vec3.js';
import type { Contact } from '../../shared/protocol/observation.js';

/** Two sensors see different sides of a shoe, and feet stand 20 cm apart. */
const SAME_CONTACT_M = 0.15;
/** A slower sensor may first report a short tap after a faster one has seen it end. */
const LATE_REPORT_SECONDS = 0.1;
/** A stalled connection may still deliver until it is given up. */
export const LATEST_REPORT_SECONDS = 30;
const MIN_MOVE_M = 0.015;

type Owner = (contact: Contact) => number | null;

interface Merged {
  touch: Touch;
  movedAt: number;
  /** Each sensor's id for it. The first sensor gives its position. */
  witnesses: Map<string, number>;
  endedAt: number | null;
  /** It ended because its sensors fell silent, and may well be down still. */
  isAbandoned?: boolean;
}

/** Turns the contacts that each sensor reports into one down, some moves and one up for each real one. */
export class Touches {
  private merged: Merged[] = [];
  private nextId = 1;
  private readonly lastReports = new Map<string, number>();
  /** By sensor: its ids of what was down when it fell silent. Those have counted, and must not when it is back. */
  private readonly abandoned = new Map<string, number[]>();

  /** `contacts` is everything that this sensor sees down at `time`. */
  add(sensor: string, contacts: Contact[], time: number, ownerOf: Owner): Touch[] {
    const counted = this.abandoned.get(sensor)?.filter((id) => contacts.some((contact) => contact.id === id)) ?? [];
    this.abandoned.set(sensor, counted);
    const fresh = contacts.filter(({ id }) => !counted.includes(id));
    const events = this.merge(sensor, fresh, time, ownerOf);
    this.lastReports.set(sensor, time);
    return events;
  }

  /** Lifts what only this sensor, which has fallen silent, saw down. */
  abandon(sensor: string, time: number): Touch[] {
    const down = this.merged.flatMap(({ witnesses }) => witnesses.get(sensor) ?? []);
    this.abandoned.set(sensor, [...(this.abandoned.get(sensor) ?? []), ...down]);
    const open = this.merged.filter(({ endedAt }) => endedAt === null);
    const lifted = this.merge(sensor, [], time, () => null);
    for (const each of open) each.isAbandoned = each.endedAt !== null;
    return lifted;
  }

  private merge(sensor: string, contacts: Contact[], time: number, ownerOf: Owner): Touch[] {
    const events: Touch[] = [];
    for (const contact of contacts) {
      const known =
        this.merged.find(({ witnesses }) => witnesses.get(sensor) === contact.id) ??
        this.sameAs(sensor, contact, contacts, time);
      if (!known) {
        const { by, position, normal, speed } = contact;
        const player = ownerOf(contact);
        const touch: Touch = { id: this.nextId++, phase: 'down', by, position, normal, speed, player };
        if (by === 'stomp' && player !== null) events.push(...this.liftThirdFoot(touch, time));
        this.merged.push({ touch, movedAt: time, witnesses: new Map([[sensor, contact.id]]), endedAt: null });
        events.push(touch);
        continue;
      }
      if (!contacts.some(({ id }) => id === known.witnesses.get(sensor))) known.witnesses.set(sensor, contact.id);
      const [[leader, leadingId]] = known.witnesses;
      const moved = distance(known.touch.position, contact.position);
      if (known.endedAt !== null || leader !== sensor || leadingId !== contact.id) continue;
      if (moved >= MIN_MOVE_M && time > known.movedAt) {
        const { position, normal } = contact;
        known.touch = { ...known.touch, phase: 'move', position, normal, speed: moved / (time - known.movedAt) };
        known.movedAt = time;
        events.push(known.touch);
      }
    }
    for (const each of this.merged) {
      if (!contacts.some(({ id }) => id === each.witnesses.get(sensor))) each.witnesses.delete(sensor);
      if (each.witnesses.size > 0 || each.endedAt !== null) continue;
      each.endedAt = time;
      events.push({ ...each.touch, phase: 'up', speed: 0 });
    }
    this.merged = this.merged.filter(
      ({ endedAt, witnesses }) => endedAt === null || witnesses.size > 0 || time - endedAt < LATEST_REPORT_SECONDS,
    );
    return events;
  }

  /** A player has two feet, so when one more lands, the one that has been down the longest has lifted unseen. */
  private liftThirdFoot({ player }: Touch, time: number): Touch[] {
    const down = this.merged.filter(
      ({ touch, endedAt }) => endedAt === null && touch.by === 'stomp' && touch.player === player,
    );
    return down.slice(0, -1).map((each) => {
      each.endedAt = time;
      return { ...each.touch, phase: 'up', speed: 0 };
    });
  }

  private sameAs(sensor: string, { by, position }: Contact, all: Contact[], time: number): Merged | undefined {
    const lastReport = this.lastReports.get(sensor) ?? Number.NEGATIVE_INFINITY;
    // A sensor that has been away since an abandoned touch cannot tell it from a new one, so it is not counted again.
    const mayBeDown = ({ endedAt, isAbandoned }: Merged): boolean =>
      endedAt === null || (isAbandoned ? lastReport < endedAt : time < endedAt - LATE_REPORT_SECONDS);
    // A sensor that reports two hands side by side knows that they are two.
    const isTaken = ({ witnesses }: Merged): boolean =>
      by === 'touch' && all.some(({ id }) => id === witnesses.get(sensor));
    const gap = ({ touch }: Merged): number => distance(touch.position, position);
    return maxBy(
      this.merged.filter(
        (each) => each.touch.by === by && gap(each) < SAME_CONTACT_M && mayBeDown(each) && !isTaken(each),
      ),
      (each) => -gap(each),
    );
  }
}
