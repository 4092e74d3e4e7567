import { RefusedError } from '../../shared/errors.js';
import { devicesOf, type Rig } from '../../shared/rig/rig.js';
import type { UnitLink } from './unit-link.js';

export function requireBothKinds(units: UnitLink[]): void {
  for (const kind of ['sensors', 'projectors'] as const) {
    if (!units.some(({ hello }) => hello[kind].length > 0))
      throw new RefusedError(`No connected unit has ${kind}. Start one with "roomlight unit".`);
  }
}

/** A missing unit would silently drop out of the rig or leave a hole in the room. */
export function requireUnitsOf(rig: Rig | null, units: UnitLink[], excused: string[], advice: string): void {
  const devices = devicesOf(rig).filter(({ name, unit }) => !excused.includes(name) && !excused.includes(unit));
  const absent = new Set(devices.map(({ unit }) => unit).filter((unit) => !units.some(({ name }) => name === unit)));
  if (absent.size > 0) throw new RefusedError(`Not connected: ${[...absent].join(', ')}. ${advice}`);
}
