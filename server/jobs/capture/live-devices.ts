import type { CapturedProjector, CapturedSensor } from '../../../calibration/capture.js';
import { BLACK_PATTERN } from '../../../calibration/graycode/patterns.js';
import { leaveOut } from '../../../calibration/leave-out.js';
import type { Pattern } from '../../../shared/devices/projector.js';
import { checkScan } from '../../../shared/devices/scan.js';
import type { UnitLink } from '../../units/unit-link.js';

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
export function show({ link, name }: LiveProjector, pattern: Pattern | null): Promise<number> {
  return link.call('show', { projector: name, pattern });
}

/** Darkens every projector and has the sensors scan the room. The units stay in capture until `resume`. */
export async function scanWithAll(
  units: UnitLink[],
  without: string[] = [],
): Promise<{ sensors: LiveSensor[]; projectors: LiveProjector[] }> {
  const listed = units.flatMap((link) =>
    link.hello.sensors.map(({ name, info }) => ({ name, unit: link.name, model: info.model, link })),
  );
  const all = await projectorsOf(units);
  const { sensors, projectors } =
    without.length > 0 ? leaveOut({ sensors: listed, projectors: all }, without) : { sensors: listed, projectors: all };
  // One that is left out may be broken, so nothing waits for it.
  for (const projector of all.filter((each) => !projectors.includes(each)))
    show(projector, BLACK_PATTERN).catch(() => {});
  await Promise.all(projectors.map((projector) => show(projector, BLACK_PATTERN)));
  const scanned = sensors.map(async (sensor) => {
    const scan = await sensor.link.call('scan', { sensor: sensor.name });
    checkScan(sensor.name, sensor.model, scan);
    return { ...sensor, scan };
  });
  return { sensors: await Promise.all(scanned), projectors };
}

export async function resume(units: UnitLink[]): Promise<void> {
  await Promise.allSettled(units.map((link) => link.call('resume', null)));
}

export function withoutLink<T extends { link: UnitLink }>({ link: _, ...device }: T): Omit<T, 'link'> {
  return device;
}
