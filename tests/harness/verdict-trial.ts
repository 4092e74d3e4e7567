import { solveSite } from '../../server/jobs/solve/solve-site.js';
import { median } from '../../shared/math/statistics.js';
import type { Verdict } from '../../shared/rig/report.js';
import type { SensorKind } from '../../simulator/optics/true-devices.js';
import { lightErrors, tiltDegrees } from './against-truth.js';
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
  /** How far the world's up is from the real one. */
  tiltDegrees: number | null;
}

const PASS_LIMIT_MM = 10;
const MAX_TILT_DEGREES = 5;

export async function runTrial(seed: number, make?: SensorKind): Promise<Outcome> {
  const { installation, ...trial } = randomInstallation(seed, make);
  const { devices, views } = await captureOffline(installation);
  const memory = { rig: null, room: null, lenses: new Map() };
  const { result, report } = await solveSite({ devices, views, problems: [], memory });
  const rig = result?.rig ?? null;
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
    tiltDegrees: rig && tiltDegrees(installation, rig),
  };
}

export const isFalsePass = ({ verdict, errors }: Outcome): boolean =>
  verdict === 'pass' && errors.some(({ trueMm }) => trueMm > PASS_LIMIT_MM);

export const isOnItsSide = ({ tiltDegrees }: Outcome): boolean => (tiltDegrees ?? 0) > MAX_TILT_DEGREES;

/** Within a factor of two, or a millimetre. */
export const isReportedTruly = ({ errors }: Outcome): boolean =>
  errors.every(
    ({ reportedMm, trueMm }) =>
      Math.abs(reportedMm - trueMm) <= 1 || (reportedMm <= 2 * trueMm && trueMm <= 2 * reportedMm),
  );
