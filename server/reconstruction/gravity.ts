import { type Mat3, rotate } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { quantile, sum } from '../../shared/math/statistics.js';
import { addScaled, dot, normalize, scale, type Vec3 } from '../../shared/math/vec3.js';
import type { DepthView } from './fusion/depth-view.js';
import { heightsAlong } from './fusion/flat-view.js';
import { type EvenCloud, gatherSurfels } from './fusion/surfels.js';
import { oddsOfHanging, PROJECTOR_PITCHES, SENSOR_PITCHES } from './hanging.js';
import { type Floor, findFloor } from './planes/find-floor.js';
import { type FoundPlane, findPlanes } from './planes/planes.js';

export const ALIGNED_SINE = Math.sin(radians(6));
const COARSE_VOXEL_M = 0.05;
const MIN_PLANE_M2 = 0.12;
const MAX_PLANES = 16;
/** About two degrees apart. */
const DIRECTIONS = 10_000;
/** Directions nearer to each other than this are one answer. */
const SAME_ANSWER_COSINE = Math.cos(radians(20));
const MAX_ANSWERS = 6;
/** How well real walls are plumb as a depth camera sees them, and the area at which half of all planes are. */
const PLUMB = { sigma: radians(2.5), evenAreaM2: 0.6, mostShare: 0.98 };
/** How much each circumstance multiplies the odds of a direction. */
const ODDS = { measured: 1e6, given: 1e6, asBefore: 6, noFloor: 0.6, unlikelyRoom: 0.05, lyingPeople: 0.02 };
const HINT_SIGMA = radians(5);
/** Few rooms are higher than `usual`, and each further `halving` metres halves their number. */
const ROOM_HEIGHT_M = { usual: 3.2, halving: 0.6 };
const STANDING_HEIGHT_M = { min: 0.8, max: 2.4 };
/** An answer is a close call unless it is this many times likelier than the next. */
const CLEAR_ODDS = 8;

export interface UpEvidence {
  views: DepthView[];
  /** The rotations of the projectors. */
  projectors?: Mat3[];
  /** What was up at the last calibration, and whether an installer had said so. */
  earlier?: { ups: Vec3[]; wasGiven: boolean };
  /** The points of what moved, as flat xyz arrays, in each of some frames. */
  movers?: Float32Array[];
}

export interface Upright {
  up: Vec3;
  floor: Floor;
  /** Whether another direction is nearly as likely. */
  isCloseCall: boolean;
  /** The largest first. */
  planes: FoundPlane[];
}

/**
 * Weighs every direction by all the evidence: planes that it makes level or plumb, how it has the devices hanging,
 * accelerometers, and what the site had before. The best few are then weighed by the rooms that they give.
 */
export function findUp(evidence: UpEvidence): Upright {
  const { views } = evidence;
  const cloud = gatherSurfels(views, COARSE_VOXEL_M);
  const planes = findPlanes(cloud, MIN_PLANE_M2);
  const largest = planes.slice(0, MAX_PLANES);
  const answers = likeliestDirections(logOddsFrom(evidence, largest)).map(({ direction, odds }) => {
    const up = refineUp(direction, largest);
    const floor = findFloor(cloud, planes, up, (point) => views[cloud.seenBy[point]].worldFromSensor.translation);
    return { up, floor, odds: odds * oddsOfRoom(cloud, evidence, up, floor) };
  });
  const [{ up, floor, odds }, ...others] = answers.sort((a, b) => b.odds - a.odds);
  const rival = others.find((other) => dot(other.up, up) < SAME_ANSWER_COSINE);
  return { up, floor, planes, isCloseCall: odds < CLEAR_ODDS * (rival?.odds ?? 0) };
}

function logOddsFrom({ views, projectors = [], earlier }: UpEvidence, planes: FoundPlane[]): (up: Vec3) => number {
  const measured = views.flatMap(({ scan, worldFromSensor }) =>
    scan.gravity ? [rotate(worldFromSensor.rotation, scale(normalize(scan.gravity), -1))] : [],
  );
  const axes = axesOf(planes);
  const near = (hint: Vec3, up: Vec3): number => Math.exp((dot(hint, up) - 1) / HINT_SIGMA ** 2);
  const plumbOdds = 2 / (Math.sqrt(2 * Math.PI) * PLUMB.sigma);
  return (up) => {
    let total = 0;
    for (const { normal, share } of axes)
      total += Math.log(1 - share + share * plumbOdds * Math.exp(-0.5 * (tiltOf(normal, up) / PLUMB.sigma) ** 2));
    for (const view of views) total += Math.log(oddsOfHanging(view.worldFromSensor.rotation, SENSOR_PITCHES, up));
    // A projector is usually hung as its sensor is, so it is only half a witness.
    for (const rotation of projectors) total += Math.log(oddsOfHanging(rotation, PROJECTOR_PITCHES, up)) / 2;
    for (const hint of measured) total += Math.log1p(ODDS.measured * near(hint, up));
    if (!earlier) return total;
    const asBefore = Math.max(0, ...earlier.ups.map((hint) => near(hint, up)));
    return total + Math.log1p((earlier.wasGiven ? ODDS.given : ODDS.asBefore) * asBefore);
  };
}

/** Parallel planes are one witness. Each has the chance that it is level or plumb, which grows with its area. */
function axesOf(planes: FoundPlane[]): { normal: Vec3; share: number }[] {
  const axes: { normal: Vec3; areaM2: number }[] = [];
  for (const { normal, areaM2 } of planes) {
    const same = axes.find((axis) => 1 - dot(axis.normal, normal) ** 2 < ALIGNED_SINE ** 2);
    if (same) same.areaM2 += areaM2;
    else axes.push({ normal, areaM2 });
  }
  return axes.map(({ normal, areaM2 }) => ({
    normal,
    share: (PLUMB.mostShare * areaM2) / (areaM2 + PLUMB.evenAreaM2),
  }));
}

/** The peaks over a Fibonacci lattice on the sphere, each with the odds of all the directions around it. */
function likeliestDirections(logOddsOf: (up: Vec3) => number): { direction: Vec3; odds: number }[] {
  let open = Array.from({ length: DIRECTIONS }, (_, i) => {
    const y = (2 * i + 1) / DIRECTIONS - 1;
    const [radius, turn] = [Math.sqrt(1 - y * y), i * Math.PI * (3 - Math.sqrt(5))];
    const direction: Vec3 = [radius * Math.cos(turn), y, radius * Math.sin(turn)];
    return { direction, logOdds: logOddsOf(direction) };
  }).sort((a, b) => b.logOdds - a.logOdds);
  const [{ logOdds: best }] = open;
  const peaks: { direction: Vec3; odds: number }[] = [];
  while (peaks.length < MAX_ANSWERS) {
    const [{ direction }] = open;
    const isAround = (other: { direction: Vec3 }): boolean => dot(other.direction, direction) > SAME_ANSWER_COSINE;
    peaks.push({ direction, odds: sum(open.filter(isAround).map(({ logOdds }) => Math.exp(logOdds - best))) });
    open = open.filter((other) => !isAround(other));
  }
  return peaks;
}

/** A room need not show its floor, but it is seldom very high, and its people stand. */
function oddsOfRoom(cloud: EvenCloud, { views, movers = [] }: UpEvidence, up: Vec3, floor: Floor): number {
  const highestEye = Math.max(...views.map(({ worldFromSensor }) => dot(worldFromSensor.translation, up)));
  const height = Math.max(highestEye, quantile(heightsAlong(up, cloud.points), 0.99) || 0) - floor.height;
  const ofHeight = 2 ** (-Math.max(0, height - ROOM_HEIGHT_M.usual) / ROOM_HEIGHT_M.halving);
  const statures = movers.map((points) => {
    const heights = heightsAlong(up, points);
    return quantile(heights, 0.98) - (floor.isSeen ? floor.height : quantile(heights, 0.02));
  });
  const stature = quantile(statures, 0.75);
  const areLying = stature < STANDING_HEIGHT_M.min || stature > STANDING_HEIGHT_M.max;
  return (floor.isSeen ? 1 : ODDS.noFloor) * Math.max(ODDS.unlikelyRoom, ofHeight) * (areLying ? ODDS.lyingPeople : 1);
}

/** The sine of the angle by which a plane misses being level or plumb. */
function tiltOf(normal: Vec3, up: Vec3): number {
  const along = Math.abs(dot(normal, up));
  return Math.min(along, Math.sqrt(Math.max(0, 1 - along * along)));
}

function refineUp(start: Vec3, planes: FoundPlane[]): Vec3 {
  const aligned = planes.filter(({ normal }) => tiltOf(normal, start) < ALIGNED_SINE);
  // A large plane's normal is far better known than a small one's.
  const weightOf = ({ areaM2 }: FoundPlane): number => areaM2 ** 2;
  const total = sum(aligned.map(weightOf));
  let up = start;
  for (let iteration = 0; iteration < 200 && total > 0; iteration++) {
    for (const plane of aligned) {
      const along = dot(plane.normal, up);
      const pull = Math.abs(along) > 0.5 ? Math.sign(along) : -along;
      up = normalize(addScaled(up, plane.normal, (0.2 * pull * weightOf(plane)) / total));
    }
  }
  return up;
}
