import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAYS } from '../../../shared/protocol/schedule.js';
import { cueAt } from './week.js';

const weekOf = (timeZone, ...entries) => ({
  timeZone,
  closures: [],
  entries: entries.map((entry) => ({ days: DAYS, minutesEach: 15, play: ['game'], ...entry })),
});

function changesOf(schedule, from, count) {
  let time = Date.parse(from);
  return Array.from({ length: count }, () => {
    time = cueAt(schedule, time).until;
    return `${new Date(time).toISOString().slice(11, 16)} ${cueAt(schedule, time).experience}`;
  });
}

test('a skipped time is when the clocks jump, and a repeated one is its first passing', () => {
  const schedule = weekOf('America/New_York', { from: '01:30', to: '02:30' });
  expect(changesOf(schedule, '2027-03-14T05:00Z', 2)).toEqual(['06:30 game', '07:00 null']);
  expect(changesOf(schedule, '2027-11-07T04:00Z', 2)).toEqual(['05:30 game', '07:30 null']);
});

test('a break within a playlist does not shift its turns', () => {
  const schedule = weekOf(
    'UTC',
    { from: '10:00', to: '12:00', play: ['a', 'b'], minutesEach: 40 },
    { from: '10:30', to: '11:00', play: [] },
  );
  expect(changesOf(schedule, '2027-01-04T00:00Z', 5)).toEqual([
    '10:00 a',
    '10:30 null',
    '11:00 b',
    '11:20 a',
    '12:00 null',
  ]);
  expect(cueAt(weekOf('UTC'), 0)).toMatchObject({ experience: null, until: null });
});

test('in any zone, it plays just while the clock on the wall is within the hours (seed 1)', () => {
  const zones = fc.constantFrom(
    'Europe/London',
    'Australia/Lord_Howe',
    'America/Santiago',
    'Asia/Kathmandu',
    'Pacific/Auckland',
  );
  // From 04:00 to 22:45, when no clock changes.
  const clockTime = fc
    .integer({ min: 16, max: 91 })
    .map((quarter) => new Date(quarter * 900_000).toISOString().slice(11, 16));
  const moment = fc
    .integer({ min: 0, max: 2 * 365 * 96 })
    .map((quarter) => Date.parse('2027-01-01') + quarter * 900_000);
  fc.assert(
    fc.property(
      zones,
      fc.subarray([...DAYS], { minLength: 1 }),
      clockTime,
      clockTime,
      moment,
      (timeZone, days, from, to, time) => {
        const format = { timeZone, weekday: 'short', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };
        const [day, reading] = new Date(time).toLocaleString('en-GB', format).toLowerCase().split(/,? /);
        const dayBefore = DAYS.at(DAYS.indexOf(day) - 1);
        const isOpen =
          from < to
            ? days.includes(day) && from <= reading && reading < to
            : (days.includes(day) && from <= reading) || (days.includes(dayBefore) && reading < to);
        expect(cueAt(weekOf(timeZone, { days, from, to }), time).experience).toBe(isOpen ? 'game' : null);
      },
    ),
    { seed: 1, numRuns: 120 },
  );
});
