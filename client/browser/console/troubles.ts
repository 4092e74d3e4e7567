import type { UnitOverview } from '../../../shared/protocol/overview.js';
import type { Problem } from '../../../shared/rig/report.js';
import { overview, unitOf } from './state.js';

/** All that is wrong with a unit now: its own faults, and the master's alerts that name it. */
export function troublesOf({ name, faults }: UnitOverview): Problem[] {
  const alerts = overview().alerts.filter(({ devices }) => devices.some((device) => unitOf(device)?.name === name));
  return [...faults.filter(({ message }) => !alerts.some((alert) => alert.message === message)), ...alerts];
}

/** The units and devices that a capture cannot use now, each by the name that leaves it out of one. */
export function outOfAction(): { name: string; without: string }[] {
  const { units, alerts } = overview();
  const away = units.filter(({ connected, isCalibrated }) => isCalibrated && !connected);
  const down = alerts.flatMap(({ code, devices }) => {
    const [kind, state] = code.split('-');
    const name = devices[devices.length - 1];
    return state === 'down' ? [{ name, without: `${kind}:${name}` }] : [];
  });
  return [...away.map(({ name }) => ({ name, without: name })), ...down];
}
