import { type CalibrationReport, verdictOf } from '../../shared/rig/report.js';

/** A report of one unit's redoing, completed with what the earlier report said of the `kept` devices alone. */
export function withKeptDevices(
  report: CalibrationReport,
  earlier: CalibrationReport,
  kept: string[],
): CalibrationReport {
  const areKept = (names: string[]): boolean => names.every((name) => kept.includes(name));
  const merged = <T>(now: T[], before: T[], namesOf: (entry: T) => string[]): T[] => [
    ...before.filter((entry) => areKept(namesOf(entry))),
    ...now.filter((entry) => !areKept(namesOf(entry))),
  ];
  const repeated = earlier.problems.filter(
    ({ code, devices }) =>
      areKept(devices) && !report.problems.some((now) => now.code === code && `${now.devices}` === `${devices}`),
  );
  const problems = [...report.problems, ...repeated];
  return {
    verdict: verdictOf(problems),
    projectors: report.projectors.map(
      (now) => earlier.projectors.find(({ name }) => name === now.name && areKept([name])) ?? now,
    ),
    overlaps: merged(report.overlaps, earlier.overlaps, ({ projectors }) => projectors),
    links: merged(report.links, earlier.links, ({ sensors }) => sensors),
    problems,
  };
}

/** A report without all that concerns the named devices. */
export function withoutDevices(report: CalibrationReport, gone: string[]): CalibrationReport {
  const stay = (names: string[]): boolean => !names.some((name) => gone.includes(name));
  const problems = report.problems.filter(({ devices }) => stay(devices));
  return {
    verdict: verdictOf(problems),
    projectors: report.projectors.filter(({ name }) => stay([name])),
    overlaps: report.overlaps.filter(({ projectors }) => stay(projectors)),
    links: report.links.filter(({ sensors }) => stay(sensors)),
    problems,
  };
}
