import type { CalibrationReport } from '../../../shared/rig/report.js';
import { ApiError } from './api.js';
import { overview, post, titleOf } from './state.js';
import { ask } from './ui/dialog.js';
import { announce, attempt } from './ui/notices.js';

/** Runs a long job. The master keeps the reason of a failure, and every console shows it, so it is not repeated here. */
export async function runJob<T>(path: string, body: object = {}): Promise<T | null> {
  try {
    return await post<T>(path, body);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (/^It was cancelled/.test(error.message)) announce('Cancelled. Nothing has changed.');
    else if (error.message !== overview().error) throw error;
    return null;
  }
}

export async function rescan(): Promise<void> {
  if (await runJob('scan')) announce('The room was scanned again.');
}

/** All units, or one. Units that are away are left out only if the installer says so. */
export function calibrate(unit?: string): unknown {
  const away = overview().units.filter(({ connected, isCalibrated }) => isCalibrated && !connected);
  const run = async (): Promise<void> => {
    const report = await runJob<CalibrationReport>('calibrate', { unit, without: away.map(({ name }) => name) });
    if (report?.verdict === 'fail') location.hash = 'calibrate';
    else if (report && unit) announce(`${titleOf(unit)} is calibrated again.`);
  };
  if (away.length === 0) return run();
  return ask({
    title: 'Calibrate without every unit?',
    body: <p>Not connected: {away.map(({ name }) => titleOf(name)).join(', ')}. The capture will leave them out.</p>,
    action: 'Go on without',
    onConfirm: () => void attempt(run),
  });
}
