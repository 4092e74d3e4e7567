import { RefusedError } from '../../shared/errors.js';
import { type DeviceFault, describeFault } from '../../shared/protocol/faults.js';
import type { Problem } from '../../shared/rig/report.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { UnitLink } from './unit-link.js';

const REMEDIES: Record<DeviceFault['state'], (unit: string) => string> = {
  down: (unit) => `It comes back by itself once that is put right. "roomlight doctor" on ${unit} says more.`,
  recovered: (unit) => `If it happens again, check the cables and the log of ${unit}.`,
  corrupt: (unit) => `Try a shorter USB cable, or another port of ${unit} that it has to itself.`,
  advice: () => 'Do that before calibrating.',
  changed: () => 'Calibrate again.',
};

export function faultAlerts(units: UnitLink[]): Problem[] {
  return units.flatMap(({ name, faults }) =>
    faults.map((fault) => ({
      code: `${fault.kind}-${fault.state}`,
      severity: fault.state === 'down' ? 'fail' : 'warn',
      devices: [...new Set([name, fault.device])],
      message: describeFault(fault),
      remedy: REMEDIES[fault.state](name),
    })),
  );
}

/** Calibrated devices whose unit has joined without them, and gives no reason. */
export function missingDevices(rig: Rig | null, units: UnitLink[]): Problem[] {
  const kinds = [
    ['projector', 'projectors', '--display'],
    ['sensor', 'sensors', '--sensor'],
  ] as const;
  return kinds.flatMap(([kind, list, flag]) =>
    (rig?.[list] ?? []).flatMap(({ name, unit }): Problem[] => {
      const link = units.find((each) => each.name === unit);
      if (!link || link.hello[list].some((each) => each.name === name)) return [];
      if (downDevices(link).some((fault) => fault.kind === kind && fault.device === name)) return [];
      const message = `The calibrated ${kind} ${name} is missing: unit ${unit} has joined without it.`;
      const remedy = `Start ${unit} with the ${flag} that it was calibrated with, or calibrate again.`;
      return [{ code: 'device-missing', severity: 'fail', devices: [...new Set([unit, name])], message, remedy }];
    }),
  );
}

/** Devices that have joined, and that the calibration left out or never saw. */
export function uncalibratedDevices(rig: Rig | null, units: UnitLink[]): Problem[] {
  if (!rig?.projectors.length) return [];
  return units.flatMap(({ name: unit, hello }): Problem[] => {
    const left = (['projector', 'sensor'] as const).flatMap((kind) =>
      hello[`${kind}s`]
        .filter(({ name }) => !rig[`${kind}s`].some((placed) => placed.name === name))
        .map(({ name }) => `${kind} ${name}`),
    );
    if (left.length === 0) return [];
    const isWhole = left.length === hello.projectors.length + hello.sensors.length;
    const what = isWhole ? `Unit ${unit} is` : `The ${left.join(' and the ')} ${left.length > 1 ? 'are' : 'is'}`;
    const message = `${what} not in the calibration, so games go without ${isWhole || left.length === 1 ? 'it' : 'them'}.`;
    const remedy = `Calibrate ${unit} by itself, which leaves the other units as they are.`;
    return [{ code: 'not-calibrated', severity: 'warn', devices: [unit], message, remedy }];
  });
}

/** A sensor on assumed lenses can calibrate with small errors in a skewed room, so its advice belongs in the verdict. */
export function unheededAdvice(units: UnitLink[], used: { name: string }[]): Problem[] {
  return faultAlerts(units)
    .filter(({ code, devices }) => code === 'sensor-advice' && used.some(({ name }) => name === devices.at(-1)))
    .map((alert) => ({ ...alert, remedy: 'Do that, and calibrate again.' }));
}

export const downDevices = ({ faults }: UnitLink): DeviceFault[] => faults.filter(({ state }) => state === 'down');

/** Gives a check that throws once one of these devices has failed, even if it is back by then. */
export function watchDevices(devices: Record<DeviceFault['kind'], { name: string; link: UnitLink }[]>): () => void {
  const outages = (): DeviceFault[] =>
    Object.entries(devices).flatMap(([kind, used]) =>
      used.flatMap(({ name, link }) =>
        link.faults.filter(
          (fault) => fault.kind === kind && fault.device === name && ['down', 'recovered'].includes(fault.state),
        ),
      ),
    );
  const earlier = outages().map(describeFault);
  return () => {
    const fresh = outages().find((fault) => !earlier.includes(describeFault(fault)));
    if (fresh) throw new RefusedError(describeFault(fresh));
  };
}

/**
 * Refuses while a device is down and not left out, since it would silently drop out of the rig. Returns `without`, less
 * the names that stand only for devices that have never been open, which no capture knows of.
 */
export function requireWorkingDevices(units: UnitLink[], without: string[]): string[] {
  const aliases = (unit: string, kind: string, device: string): string[] => [unit, device, `${kind}:${device}`];
  const down = units.flatMap((unit) =>
    downDevices(unit).map((fault) => ({ fault, names: aliases(unit.name, fault.kind, fault.device) })),
  );
  const needed = down.find(({ names }) => !names.some((name) => without.includes(name)));
  if (needed)
    throw new RefusedError(`${describeFault(needed.fault)} Bring it back, or go on with --without ${needed.names[2]}.`);
  const known = units.flatMap(({ name: unit, hello }) => [
    ...hello.sensors.flatMap(({ name }) => aliases(unit, 'sensor', name)),
    ...hello.projectors.flatMap(({ name }) => aliases(unit, 'projector', name)),
  ]);
  return without.filter((name) => known.includes(name) || !down.some(({ names }) => names.includes(name)));
}
