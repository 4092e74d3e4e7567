import { DateTime } from 'luxon';
import { DAYS, type Schedule, type ScheduleEntry } from '../../../shared/protocol/schedule.js';

// Times here are milliseconds since 1970, as a calendar needs them.

export const MINUTE_MS = 60_000;
const DAYS_AHEAD = 8;

/** What the schedule says for a stretch of time. */
export interface Cue {
  /** Null is off. */
  experience: string | null;
  /** Tells one cue from the next, even when they play the same. */
  key: string;
  /** Null if nothing changes within a week. */
  until: number | null;
}

interface Slot {
  entry: ScheduleEntry;
  start: number;
  end: number;
}

/** A time that the clocks skip is when they have jumped, and one that they pass twice is its first passing. */
function instantOn(day: DateTime, time: string, zone: string): number {
  const [hour, minute] = time.split(':').map(Number);
  for (let reading = day.plus({ hour, minute }); ; reading = reading.plus({ minute: 1 })) {
    const local = reading.setZone(zone, { keepLocalTime: true });
    if (local.hour === reading.hour && local.minute === reading.minute)
      return Math.min(...local.getPossibleOffsets().map((each) => each.toMillis()));
  }
}

/** From yesterday's, which may run past midnight, to next week's. Of two that overlap, the one that wins comes last. */
function slotsAround({ entries, closures, timeZone }: Schedule, time: number): Slot[] {
  // Days are counted in UTC, where each has 24 hours.
  const today = DateTime.fromMillis(time, { zone: timeZone }).setZone('utc', { keepLocalTime: true }).startOf('day');
  const days = Array.from({ length: DAYS_AHEAD + 2 }, (_, i) => today.plus({ days: i - 1 })).filter((day) => {
    const date = day.toISODate() ?? '';
    return !closures.some(({ from, to }) => from <= date && date <= to);
  });
  const known = new Map<string, number>();
  const instant = (day: DateTime, clockTime: string): number => {
    const key = `${day.toMillis()} ${clockTime}`;
    if (!known.has(key)) known.set(key, instantOn(day, clockTime, timeZone));
    return known.get(key) as number;
  };
  return entries.flatMap((entry) => {
    const isOvernight = entry.to.padStart(5, '0') <= entry.from.padStart(5, '0');
    return days
      .filter(({ weekday }) => entry.days.includes(DAYS[weekday - 1]))
      .map((day) => ({
        entry,
        start: instant(day, entry.from),
        end: instant(isOvernight ? day.plus({ days: 1 }) : day, entry.to),
      }));
  });
}

function playing(slots: Slot[], time: number): Omit<Cue, 'until'> & { turnEnd: number } {
  const slot = slots.findLast(({ start, end }) => start <= time && time < end);
  if (!slot || slot.entry.play.length === 0) return { experience: null, key: 'off', turnEnd: time };
  const { play, minutesEach } = slot.entry;
  const turnLength = play.length > 1 ? minutesEach * MINUTE_MS : slot.end - slot.start;
  const turn = Math.floor((time - slot.start) / turnLength);
  const [experience, turnStart] = [play[turn % play.length], slot.start + turn * turnLength];
  return { experience, key: `${turnStart} ${experience}`, turnEnd: turnStart + turnLength };
}

/** It depends on the time alone, so a master that has just started does what one that ran all week would. */
export function cueAt(schedule: Schedule, time: number): Cue {
  const slots = slotsAround(schedule, time);
  const { experience, key, turnEnd } = playing(slots, time);
  const moments = [turnEnd, ...slots.flatMap(({ start, end }) => [start, end])].sort((a, b) => a - b);
  return { experience, key, until: moments.find((at) => at > time && playing(slots, at).key !== key) ?? null };
}

export function localTime({ timeZone }: Schedule, time: number): string {
  return DateTime.fromMillis(time, { zone: timeZone }).toISO({ suppressMilliseconds: true }) ?? '';
}
