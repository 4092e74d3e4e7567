import type { CapturedProjector, CapturedSensor } from '../../calibration/capture.js';
import { BLACK_PATTERN } from '../../calibration/graycode/patterns.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { checkScan } from '../../shared/devices/scan.js';
import type { UnitLink } from '../units/unit-link.js';

export interface LiveSensor extends CapturedSensor {
  link: UnitLink;
}

export interface LiveProjector extends CapturedProjector {
  link: UnitLink;
}

/** Asks each unit, because a display may have changed its size since the unit joined. */
export async function projectorsOf(units: UnitLink[]): Promise<LiveProjector[]> {
  const listed = await Promise.all(units.map((link) => link.call('listProjectors', null)));
  return units.flatMap((link, i) => listed[i].map((projector) => ({ ...projector, unit: link.name, link })));
}

/** Returns the master's time at which the picture left the computer. */
export function show({ link, name }: LiveProjector, pattern: Pattern): Promise<number> {
  return link.call('show', { projector: name, pattern });
}

/** Darkens every projector and has every sensor scan the room. The units stay in capture until `resume`. */
export async function scanWithAll(units: UnitLink[]): Promise<LiveSensor[]> {
  await Promise.all((await projectorsOf(units)).map((projector) => show(projector, BLACK_PATTERN)));
  const sensors = units.flatMap((link) =>
    link.hello.sensors.map(async ({ name, info: { model } }) => {
      const scan = await link.call('scan', { sensor: name });
      checkScan(name, model, scan);
      return { name, unit: link.name, model, scan, link };
    }),
  );
  return Promise.all(sensors);
}

export async function resume(units: UnitLink[]): Promise<void> {
  await Promise.allSettled(units.map((link) => link.call('resume', null)));
}

export function withoutLink<T extends { link: UnitLink }>({ link: _, ...device }: T): Omit<T, 'link'> {
  return device;
}
