import type { Problem } from '../../shared/rig/report.js';
import type { UnitLink } from './unit-link.js';

/** A display of 30 Hz is just within this. */
const SLOW_FRAME_MS = 36;

/** What the projectors' pages say is wrong with their pictures. */
export function drawingAlerts(units: Pick<UnitLink, 'name' | 'report'>[]): Problem[] {
  const pages = units.flatMap(({ name, report }) => (report?.pages ?? []).map((page) => ({ ...page, unit: name })));
  const slow = pages.flatMap(({ unit, projector, renderer, isSoftware, frameMs }): Problem[] => {
    const about = { severity: 'warn' as const, devices: [...new Set([unit, projector])] };
    if (isSoftware) {
      const message = `Projector ${projector} is drawn in software (${renderer}), which is too slow for a smooth picture.`;
      const remedy = `Install the graphics card’s driver on ${unit}, and start the unit from that computer’s own desktop.`;
      return [{ code: 'software-rendering', ...about, message, remedy }];
    }
    if (frameMs === null || frameMs <= SLOW_FRAME_MS) return [];
    const message = `Projector ${projector} shows fewer than ${Math.ceil(1000 / SLOW_FRAME_MS)} frames a second.`;
    const remedy = `Play something lighter, lower the projector’s resolution, or give ${unit} a faster graphics card.`;
    return [{ code: 'frames-late', ...about, message, remedy }];
  });
  // Every page runs the same view, so each fault is told once.
  const failed = [...new Set(pages.flatMap(({ faults }) => faults))].map(
    (message): Problem => ({
      code: 'view-failed',
      severity: 'warn',
      devices: [],
      message: `Part of the picture is missing. ${message}`,
      remedy: 'The rest goes on. "roomlight check" on the experience’s folder says more.',
    }),
  );
  return [...slow, ...failed];
}
