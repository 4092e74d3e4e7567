import { RefusedError } from '../errors.js';
import { gaussian, pick, type Random, seededRandom } from '../math/random.js';
import { clamp, radians } from '../math/scalar.js';
import { apartOnFloor } from '../math/vec3.js';
import { areaOf } from '../room/outlines.js';
import type { PlanRoom, Room } from '../room/room.js';
import { Footprints } from './footprints.js';
import { dropOf } from './hardware.js';
import { Mounts } from './mounts.js';
import type { UnitPose } from './planned-rig.js';
import { MAX_UNITS, type PlanRequest } from './request.js';
import { Survey } from './survey.js';
import { type Hung, Tally } from './tally.js';

/** Units are added until this share of the surfaces that matter is playable. */
const GOAL_SHARE = 0.9;
/** Or until one adds less than this share of what the first did. */
const WORTHWHILE_SHARE = 0.1;
/** Of the middle of the picture, and of the sensor. Straight down, calibration could not tell which way is up. */
const AIM = { min: radians(10), max: radians(78) };
const MAX_SENSOR_TURN = radians(25);
const MIN_APART_M = 0.45;
const TRIES_TO_ADD = 300;
const TRIES_PER_TURN = 10;
/** In tries for each unit, and in all. The work is counted and never timed, so that a seed always gives the same plan. */
const EFFORT = { quick: { each: 500, most: 4000 }, thorough: { each: 9000, most: 70_000 } };
/** Simulated annealing accepts a step that loses about this much merit, from first to last. */
const HEAT = { first: 0.5, last: 0.01 };
const LEAP_CHANCE = 0.04;
/** Of the time that a search for a given number of units takes. */
const ADDING_SHARE = 0.25;
const TURNS_PER_REPORT = 200;

export type OnProgress = (message: string, fraction: number) => void;

/** The poses that make the most of a room: as many as are asked for, or as are needed. */
export function searchPoses(room: Room, space: PlanRoom, request: PlanRequest, onProgress: OnProgress): UnitPose[] {
  const search = new Search(room, space, request);
  const { tally } = search;
  if (request.units) {
    while (tally.units.length < request.units) {
      onProgress('Hanging the units', (ADDING_SHARE * tally.units.length) / request.units);
      search.add();
    }
    search.anneal(EFFORT.thorough, HEAT.first, (done) =>
      onProgress('Moving them to better places', ADDING_SHARE + (1 - ADDING_SHARE) * done),
    );
    return search.poses;
  }
  let before = { share: 0, poses: search.poses };
  let firstShare = 0;
  for (;;) {
    const count = tally.units.length + 1;
    onProgress(
      `Trying ${count} ${count === 1 ? 'unit' : 'units'}`,
      Math.max(before.share ** 2, count / (MAX_UNITS + 1)),
    );
    search.add();
    search.anneal(EFFORT.quick, HEAT.first / 5);
    firstShare ||= tally.playableShare;
    const isEnough = (): boolean => tally.playableShare - before.share < WORTHWHILE_SHARE * firstShare;
    const isLast = tally.units.length === MAX_UNITS;
    // A longer search gains a few per cent, so only a plan that is near its end gets one.
    if (isLast || isEnough() || tally.playableShare >= GOAL_SHARE - Math.min(0.08, firstShare / 2))
      search.anneal(EFFORT.thorough);
    if (isLast || tally.playableShare >= GOAL_SHARE || firstShare === 0) return search.poses;
    if (isEnough()) return before.poses;
    before = { share: tally.playableShare, poses: search.poses };
  }
}

class Search {
  readonly tally: Tally;
  private readonly mounts: Mounts;
  private readonly footprints: Footprints;
  private readonly random: Random;
  private readonly drop: number;

  constructor(room: Room, space: PlanRoom, request: PlanRequest) {
    const side = Math.sqrt(areaOf(space.outline));
    const survey = new Survey(room, space, clamp(side / 28, 0.14, 0.33));
    if (!survey.probes.some(({ surface }) => request.on.some((label) => label === surface.label)))
      throw new RefusedError(`The room has no free ${request.on.join(' or ')} to plan for. Choose other surfaces.`);
    this.mounts = new Mounts(survey, request);
    this.footprints = new Footprints(survey, this.mounts, request, clamp(side / 16, 0.3, 1));
    this.tally = new Tally(survey, request.on);
    this.random = seededRandom(request.seed);
    this.drop = dropOf(request.projector);
  }

  get poses(): UnitPose[] {
    return this.tally.units.flatMap((hung) => hung?.pose ?? []);
  }

  /** Hangs one more unit, at the best of many places. */
  add(): void {
    const unit = this.tally.units.length;
    let best: { pose: UnitPose; merit: number } | null = null;
    for (let tries = 0; tries < TRIES_TO_ADD || (!best && tries < 50 * TRIES_TO_ADD); tries++) {
      const pose: UnitPose | null = best && tries > TRIES_TO_ADD / 2 ? this.near(best.pose, 0.7) : this.anywhere();
      const merit = this.meritOf(unit, pose);
      if (pose && merit > (best?.merit ?? Number.NEGATIVE_INFINITY)) best = { pose, merit };
    }
    if (!best)
      throw new RefusedError(`There is room to hang only ${unit} units, ${MIN_APART_M} m apart. Ask for fewer.`);
    this.tally.put(unit, this.hung(best.pose));
  }

  /** Moves each unit in turn while the others stay, by smaller and choosier steps. */
  anneal(effort: { each: number; most: number }, firstHeat = HEAT.first, onDone?: (share: number) => void): void {
    const { tally, random } = this;
    const count = tally.units.length;
    const turns = Math.min(effort.each * count, effort.most) / TRIES_PER_TURN;
    for (let turn = 0; turn < turns; turn++) {
      const heat = firstHeat * (HEAT.last / firstHeat) ** (turn / turns);
      if (turn % TURNS_PER_REPORT === 0) onDone?.(turn / turns);
      const unit = turn % count;
      let { pose } = tally.take(unit);
      let merit = this.meritOf(unit, pose);
      for (let tries = 0; tries < TRIES_PER_TURN; tries++) {
        const next =
          random() < LEAP_CHANCE ? this.anywhere() : this.near(pose, Math.sqrt(heat / HEAT.first) * 2 * random());
        const nextMerit = this.meritOf(unit, next);
        if (next && nextMerit > merit + heat * Math.log(random())) [pose, merit] = [next, nextMerit];
      }
      tally.put(unit, this.hung(pose));
    }
  }

  private hung(pose: UnitPose): Hung {
    return { pose, footprint: this.footprints.of(pose).slice() };
  }

  private meritOf(unit: number, pose: UnitPose | null): number {
    if (
      !pose ||
      this.tally.units.some((other) => other && apartOnFloor(other.pose.position, pose.position) < MIN_APART_M)
    )
      return Number.NEGATIVE_INFINITY;
    return this.tally.gain(unit, { pose, footprint: this.footprints.of(pose) });
  }

  private anywhere(): UnitPose | null {
    const { random } = this;
    const aim = AIM.min + (AIM.max - AIM.min) * Math.sqrt(random());
    return this.poseAt(...pick(random, this.mounts.places), 2 * Math.PI * random(), aim, aim);
  }

  /** A step in some of a pose's numbers. Moving a unit often turns it too, so that it keeps lighting the same place. */
  private near({ position: [x, , z], yaw, pitch, sensorPitch }: UnitPose, size: number): UnitPose | null {
    const { random } = this;
    const step = (usual: number): number => (random() < 0.5 ? usual * size * gaussian(random) : 0);
    const [ahead, aside, tilt] = [step(0.5), step(0.5), step(0.15)];
    const following = random() < 0.5 ? 0.25 * ahead : 0;
    return this.poseAt(
      x - Math.sin(yaw) * ahead + Math.cos(yaw) * aside,
      z - Math.cos(yaw) * ahead - Math.sin(yaw) * aside,
      yaw + step(0.3),
      pitch + this.drop + tilt + following,
      sensorPitch + tilt + following + step(0.1),
    );
  }

  private poseAt(x: number, z: number, yaw: number, wantedAim: number, sensorPitch: number): UnitPose | null {
    const position = this.mounts.at(x, z);
    const aim = clamp(wantedAim, AIM.min, AIM.max);
    const [low, high] = [Math.max(AIM.min, aim - MAX_SENSOR_TURN), Math.min(AIM.max, aim + MAX_SENSOR_TURN)];
    // Whole degrees, which is what an installer can set.
    const whole = (angle: number): number => radians(Math.round(angle / radians(1)));
    return (
      position && {
        position,
        yaw: whole(Math.atan2(Math.sin(yaw), Math.cos(yaw))),
        pitch: whole(aim - this.drop),
        sensorPitch: whole(clamp(sensorPitch, low, high)),
      }
    );
  }
}
