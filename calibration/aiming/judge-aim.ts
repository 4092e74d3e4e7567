import type { Image } from '../../shared/devices/image.js';
import { seededRandom } from '../../shared/math/random.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import type { AimOverlap, AimReport, AimSighting } from '../../shared/rig/aim.js';
import { type Problem, verdictOf } from '../../shared/rig/report.js';
import type { CapturedDevices, CapturedProjector, CapturedSensor } from '../capture.js';
import { select, thin } from '../correspondences.js';
import { findRelief } from '../projector/relief.js';
import { hasDepth, isWhitedOut } from '../quality/check-views.js';
import { problem } from '../quality/problems.js';
import { type AimCloud, aimCloud, contrastsIn, type LitArea, litAreaOf, peakOf } from './lit-area.js';

/** What one sensor saw of one projector's flashes. */
export interface Glimpse {
  sensor: string;
  projector: string;
  frames: Image[];
}

export interface Seen extends LitArea, AimSighting {
  cloud: AimCloud;
}

/** Shares of a sensor's image. */
const MIN_SEEN_SHARE = 0.005;
const WEAK_LINK_SHARE = 0.03;
const OFF_CENTRE = { share: 0.3, offset: 0.25 };
const MIN_RELIEF_SHARE = 0.02;
const RELIEF_POINTS = 3000;
const MIN_CLEAR_CONTRAST = 35;

const round = (value: number): number => Math.round(1000 * value) / 1000;
const percent = (share: number): string => `${Math.max(1, Math.round(100 * share))}%`;
const listed = (names: string[]): string => names.join(', ');

/** Says whether a calibration can succeed as the units point now. `knownLenses` names projectors that need no relief. */
export function judgeAim(
  devices: CapturedDevices,
  glimpses: Glimpse[],
  knownLenses: string[] = [],
): { report: AimReport; seen: Seen[] } {
  const { sensors, projectors } = devices;
  const views = sensors.flatMap((sensor) => {
    const cloud = aimCloud(sensor);
    return glimpses
      .filter((glimpse) => glimpse.sensor === sensor.name)
      .map((glimpse) => ({ ...glimpse, cloud, contrasts: contrastsIn(cloud, glimpse.frames) }));
  });
  const peaks = views.map(({ contrasts }) => peakOf(contrasts));
  const seen = views
    .map((view) => {
      const peak = Math.max(...peaks.filter((_, i) => views[i].projector === view.projector));
      return sightingOf(view, view.cloud, litAreaOf(view.contrasts, peak));
    })
    .filter(({ share }) => share >= MIN_SEEN_SHARE);
  const blind = sensors.filter((sensor) => !hasDepth(sensor));
  const own = [
    ...blind.map(({ name }) => problem('no-depth', 'fail', [name], `Sensor ${name} gives no usable depth.`)),
    ...projectors.flatMap((projector) => judgePicture(projector, sensors, seen, knownLenses.includes(projector.name))),
    ...sensors.filter((sensor) => !blind.includes(sensor)).flatMap((sensor) => judgeSensor(sensor, projectors, seen)),
  ];
  const problems = [...own, ...judgeLinks(devices, seen, own)];
  const report: AimReport = {
    verdict: verdictOf(problems),
    sensors: sensors.map(({ name }) => name),
    projectors: projectors.map(({ name }) => name),
    sightings: seen.map(({ sensor, projector, share, centre }) => ({ sensor, projector, share, centre })),
    overlaps: overlapsOf(projectors, seen),
    problems,
  };
  return { report, seen };
}

function sightingOf({ sensor, projector }: Glimpse, cloud: AimCloud, { lit, contrast }: LitArea): Seen {
  const { cells, columns, rows } = cloud;
  const mean = (of: (cell: number) => number): number => round(sum(lit.map((i) => of(cells[i]))) / lit.length);
  return {
    sensor,
    projector,
    cloud,
    lit,
    contrast,
    share: round(lit.length / (columns * rows)),
    centre: [mean((cell) => (cell % columns) / columns), mean((cell) => Math.floor(cell / columns) / rows)],
  };
}

function judgePicture(
  { name, unit }: CapturedProjector,
  sensors: CapturedSensor[],
  all: Seen[],
  isLensKnown: boolean,
): Problem[] {
  const seen = all.filter(({ projector }) => projector === name);
  const best = maxBy(seen, ({ share }) => share);
  if (!best) {
    const dazzled = sensors.find((sensor) => sensor.unit === unit && isWhitedOut(sensor));
    return dazzled
      ? [problem('too-much-light', 'fail', [name], `The room is so bright that it dazzles sensor ${dazzled.name}.`)]
      : [problem('projector-unseen', 'fail', [name], `No sensor sees the picture of projector ${name}.`)];
  }
  const problems: Problem[] = [];
  if (best.contrast < MIN_CLEAR_CONTRAST)
    problems.push(
      problem('too-much-light', 'warn', [name], `The picture of projector ${name} is faint against the room’s light.`),
    );
  if (!isLensKnown && seen.every((each) => reliefShareOf(each) < MIN_RELIEF_SHARE))
    problems.push(
      problem(
        'flat-scene',
        'warn',
        [name],
        `The picture of projector ${name} lies on one flat surface, which cannot tell its lens from its distance.`,
      ),
    );
  return problems;
}

function reliefShareOf({ cloud, lit }: Seen): number {
  const sample = thin(select(cloud, lit), RELIEF_POINTS);
  return (findRelief(sample, seededRandom(1))?.offPlane.length ?? 0) / sample.sources.length;
}

function judgeSensor({ name, unit }: CapturedSensor, projectors: CapturedProjector[], all: Seen[]): Problem[] {
  const seen = all.filter(({ sensor }) => sensor === name);
  const own = projectors.filter((projector) => projector.unit === unit).map((projector) => projector.name);
  // A sensor whose own projector is dark is not at fault.
  if (own.some((each) => !all.some(({ projector }) => projector === each))) return [];
  if (seen.length === 0)
    return [problem('sensor-sees-no-light', 'fail', [name], `Sensor ${name} sees the picture of no projector.`)];
  const picture = own.length === 1 && seen.find(({ projector }) => projector === own[0]);
  if (!picture || picture.share > OFF_CENTRE.share) return [];
  const [x, y] = picture.centre.map((place) => place - 0.5);
  if (Math.max(Math.abs(x), Math.abs(y)) < OFF_CENTRE.offset) return [];
  const edge = Math.abs(x) > Math.abs(y) ? (x < 0 ? 'left' : 'right') : y < 0 ? 'top' : 'bottom';
  const message = `Sensor ${name} sees the picture of projector ${own[0]} only at the ${edge} of its image.`;
  return [problem('off-centre', 'warn', [name], message)];
}

/** Units hold together where one's sensor sees another's light. Those outside the main group are named. */
function judgeLinks({ sensors, projectors }: CapturedDevices, seen: Seen[], problems: Problem[]): Problem[] {
  const unitOf = (devices: { name: string; unit: string }[], name: string): string =>
    devices.find((device) => device.name === name)?.unit ?? name;
  const links = seen.map(({ sensor, projector, share }) => ({
    units: [unitOf(sensors, sensor), unitOf(projectors, projector)],
    share,
  }));
  const units = [...new Set(links.flatMap((link) => link.units))];
  const troubled = problems.flatMap(({ devices }) => devices.map((name) => unitOf([...sensors, ...projectors], name)));
  const groupOf = (unit: string, minShare: number): string[] => {
    const group = new Set([unit]);
    for (const member of group)
      for (const link of links)
        if (link.share >= minShare && link.units.includes(member)) for (const each of link.units) group.add(each);
    return [...group];
  };
  // Between groups of one size, the one with nothing else wrong is taken to be right.
  const main =
    maxBy(
      units.map((unit) => groupOf(unit, WEAK_LINK_SHARE)),
      (group) => group.length - (group.some((unit) => troubled.includes(unit)) ? 0.5 : 0),
    ) ?? [];
  const reached = main.length > 0 ? groupOf(main[0], 0) : [];
  return units
    .filter((unit) => !main.includes(unit))
    .map((unit) => {
      if (!reached.includes(unit))
        return problem('no-overlap', 'fail', [unit], `Unit ${unit} shares no light with ${listed(main)}.`);
      const group = groupOf(unit, WEAK_LINK_SHARE);
      const bridges = links.filter(({ units: [a, b] }) => group.includes(a) !== group.includes(b));
      const share = percent(Math.max(...bridges.map((link) => link.share)));
      const message = `Unit ${unit} shares only a sliver of light with ${listed(main)}: ${share} of a sensor’s image.`;
      return problem('weak-overlap', 'warn', [unit], message);
    });
}

function overlapsOf(projectors: CapturedProjector[], seen: Seen[]): AimOverlap[] {
  // A point stands for a patch whose area grows with the square of its distance.
  const areaOf = ({ cloud }: Seen, points: number[]): number =>
    sum(points.map((i) => cloud.points[3 * i + 2] ** 2)) / (cloud.columns * cloud.rows);
  const views = projectors.map(({ name }) => seen.filter(({ projector }) => projector === name));
  const sizes = views.map((own) => Math.max(0, ...own.map((view) => areaOf(view, view.lit))));
  return projectors.flatMap((first, i) =>
    projectors.flatMap((second, j): AimOverlap[] => {
      if (j <= i) return [];
      const shared = views[i].map((view) => {
        const other = new Set(views[j].find(({ sensor }) => sensor === view.sensor)?.lit);
        return areaOf(
          view,
          view.lit.filter((point) => other.has(point)),
        );
      });
      const share = round(Math.min(1, Math.max(0, ...shared) / Math.min(sizes[i], sizes[j])));
      return share >= MIN_SEEN_SHARE ? [{ projectors: [first.name, second.name], share }] : [];
    }),
  );
}
