import { solveRig } from '../../../calibration/solve-rig.js';
import { median } from '../../../shared/math/statistics.js';
import type { Verdict } from '../../../shared/rig/report.js';
import { lightErrors } from './against-truth.js';
import { randomInstallation } from './random-installation.js';
import { captureOffline } from './simulated-capture.js';

export interface Outcome {
  seed: number;
  kind: string;
  isSound: boolean;
  verdict: Verdict;
  codes: string[];
  /** For each projector; empty when the calibration failed. */
  errors: { reportedMm: number; trueMm: number }[];
  /** Includes errors of the room's size and shape that no sensor can see. */
  absoluteMm: number | null;
}

const PASS_LIMIT_MM = 10;

export async function runTrial(seed: number): Promise<Outcome> {
  const { installation, ...trial } = randomInstallation(seed);
  const { devices, views } = await captureOffline(installation);
  const { rig, report } = await solveRig(devices, views);
  const light = rig && lightErrors(installation, rig);
  const errors = (light?.asSensed ?? []).map((mm, i) => ({
    reportedMm: report.projectors[i].medianMm ?? Number.NaN,
    trueMm: median(mm),
  }));
  return {
    seed,
    ...trial,
    verdict: report.verdict,
    codes: report.problems.map(({ code }) => code),
    errors,
    absoluteMm: light && median(light.absolute),
  };
}

export const isFalsePass = ({ verdict, errors }: Outcome): boolean =>
  verdict === 'pass' && errors.some(({ trueMm }) => trueMm > PASS_LIMIT_MM);

/** Within a factor of two, or a millimetre. */
export const isReportedTruly = ({ errors }: Outcome): boolean =>
  errors.every(
    ({ reportedMm, trueMm }) =>
      Math.abs(reportedMm - trueMm) <= 1 || (reportedMm <= 2 * trueMm && trueMm <= 2 * reportedMm),
  );
