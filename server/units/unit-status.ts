import type { UnitStatus } from '../../shared/protocol/health.js';
import type { Problem } from '../../shared/rig/report.js';
import { faultAlerts } from './device-faults.js';
import type { UnitLink } from './unit-link.js';

const TRACKING_SECONDS = 1;
const SILENT_SECONDS = 3;
const WRONG_CLOCK_SECONDS = 1;
const BEHIND_DROP_SHARE = 0.2;
const ABSENCE_REMEDY =
  'It joins by itself when it can. Check its power and its network, and run "roomlight doctor" on it.';

const milliseconds = (seconds: number): number => Math.round(10_000 * seconds) / 10;

/** `link` is null for a unit that is expected but has not joined. */
export function unitStatus(name: string, link: UnitLink | null, disconnections: number, now: number): UnitStatus {
  const counts = { drops: link?.report?.drops ?? 0, disconnections };
  if (!link?.connected) {
    const message = `Unit ${name} ${link ? 'has lost its connection' : 'has not joined'}.`;
    const faults: Problem[] = [
      { code: 'unit-absent', severity: 'fail', devices: [name], message, remedy: ABSENCE_REMEDY },
    ];
    const unknown = { frameRate: null, delayMs: null, clockOffsetMs: null, roundTripMs: null };
    return { name, connected: false, tracking: false, ...unknown, ...counts, faults, pages: [] };
  }
  const { report } = link;
  const readings = [...link.meters.values()].map((meter) => meter.read(now));
  const delays = readings.flatMap(({ delay }) => delay ?? []);
  return {
    name,
    connected: true,
    tracking: now - link.lastObservation < TRACKING_SECONDS,
    frameRate: readings.length > 0 ? Math.min(...readings.map(({ rate }) => rate)) : null,
    delayMs: delays.length > 0 ? milliseconds(Math.max(...delays)) : null,
    clockOffsetMs: report && milliseconds(report.clockOffset),
    roundTripMs: report && milliseconds(report.roundTrip),
    ...counts,
    faults: [...faultAlerts([link]), ...linkFaults(link, now)],
    pages: report?.pages ?? [],
  };
}

function linkFaults({ name, report, lastHeard }: UnitLink, now: number): Problem[] {
  const faults: Problem[] = [];
  const add = (code: string, message: string, remedy: string, device = name): number =>
    faults.push({ code, severity: 'warn', devices: [...new Set([name, device])], message, remedy });
  if (now - lastHeard > SILENT_SECONDS) add('unit-silent', `Unit ${name} has gone silent.`, ABSENCE_REMEDY);
  if (!report) return faults;
  const { clockOffset, dropShare, mistimed } = report;
  if (Math.abs(clockOffset) > WRONG_CLOCK_SECONDS)
    add(
      'unit-clock',
      `The clock of unit ${name} is ${Math.abs(clockOffset).toFixed(0)} s ${clockOffset > 0 ? 'ahead of' : 'behind'} the master's.`,
      'Play is corrected for it. Turn on network time on both computers and restart the unit, so that their logs agree too.',
    );
  if (dropShare > BEHIND_DROP_SHARE)
    add(
      'unit-behind',
      `Unit ${name} is dropping frames, because they reach the master too slowly.`,
      'Connect it by cable, and check that neither computer is overloaded.',
    );
  for (const sensor of mistimed)
    add(
      'sensor-clock',
      `Sensor ${sensor} stamps its frames with the wrong time, so their time of arrival is used.`,
      'Its driver should stamp frames with the clock that it is given.',
      sensor,
    );
  return faults;
}
