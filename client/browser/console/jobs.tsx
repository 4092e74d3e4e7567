import type { CalibrationReport } from '../../../shared/rig/report.js';
import { ApiError } from './api.js';
import { overview, post, titleOf } from './state.js';
import { outOfAction } from './troubles.js';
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

/** All units, or one. Anything is left out only once the installer has agreed to that. */
export function calibrate(unit?: string, givenUp?: string): unknown {
  const leftOut = [...outOfAction(), ...(givenUp ? [{ name: givenUp, without: givenUp }] : [])];
  const run = async (): Promise<void> => {
    const report = await runJob<CalibrationReport>('calibrate', {
      unit,
      without: leftOut.map(({ without }) => without),
    });
    if (report?.verdict === 'fail') location.hash = 'calibrate';
    else if (report && unit) announce(`${titleOf(unit)} is calibrated again.`);
  };
  if (leftOut.length === 0) return run();
  return ask({
    title: `Calibrate without ${[...new Set(leftOut.map(({ name }) => titleOf(name)))].join(' and ')}?`,
    body: <p>What is away, or not working, is left out of the capture. You can calibrate it by itself later.</p>,
    action: 'Go on without',
    onConfirm: () => void attempt(run),
  });
}
