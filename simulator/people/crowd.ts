import { Dice } from '../dice.js';
import { type Build, type Posture, poseBody } from '../scene/body.js';
import type { RoomLayout } from '../scene/solids.js';
import { limit, minus, norm, plus, times, unit, type Vector } from '../vectors.js';
import { FloorPlan } from './floor-plan.js';
import { standing, yawTowards } from './gestures.js';
import type { PersonState } from './person.js';

const RUNNING_SPEEDS = [1.5, 3] as const;
const MOST_ACCELERATION = 6;
const TURN_RATE = 7;
/** Bodies never come nearer than the first, and steer apart within the second. */
const APART_M = { least: 0.5, wanted: 1 };
const ARRIVED_M = 0.5;

interface Runner {
  build: Build;
  posture: Posture;
  velocity: Vector;
  speed: number;
  goal: Vector;
  restsUntil: number;
}

/** Adults and children, some with dark hair or loose clothes. */
export function buildOf(index: number): Build {
  const SIZES = [1, 0.74, 1.06, 0.66, 0.94, 0.8, 1.02, 0.7];
  return { size: SIZES[index % SIZES.length], hasDarkHair: index % 3 === 1, looseness: index % 4 === 2 ? 0.025 : 0 };
}

/** People who run about an open floor, pause, and swerve round each other. */
export class Crowd {
  private readonly runners: Runner[] = [];
  private readonly places: Vector[];
  private readonly dice: Dice;
  private time = 0;

  /** They keep within `reach` metres of the room's middle, along x and along z. */
  constructor(room: RoomLayout, count: number, reach: [x: number, z: number], seed = 1) {
    this.dice = new Dice(seed);
    this.places = new FloorPlan(room).places.filter(([x, , z]) => Math.abs(x) < reach[0] && Math.abs(z) < reach[1]);
    for (let i = 0; i < count; i++) {
      const [place] = Array.from({ length: 20 }, () => this.anywhere()).sort((a, b) => this.roomAt(b) - this.roomAt(a));
      const posture = standing(place, this.dice.within(Math.PI));
      this.runners.push({ build: buildOf(i), posture, velocity: [0, 0, 0], speed: 0, goal: place, restsUntil: 0 });
    }
  }

  step(seconds: number): PersonState[] {
    this.time += seconds;
    for (const runner of this.runners) this.move(runner, seconds);
    return this.runners.map(({ posture, build }) => ({ body: poseBody(posture, build), spot: null }));
  }

  private move(runner: Runner, seconds: number): void {
    const { dice, time } = this;
    const { position, yaw, gait } = runner.posture;
    if (norm(minus(runner.goal, position)) < ARRIVED_M) {
      const restsUntil = time + (dice.next() < 0.3 ? dice.between(0.3, 1.5) : 0);
      Object.assign(runner, { goal: this.anywhere(), speed: dice.between(...RUNNING_SPEEDS), restsUntil });
    }
    const others = this.runners.filter((other) => other !== runner).map(({ posture }) => posture.position);
    let wanted = times(unit(minus(runner.goal, position)), time < runner.restsUntil ? 0 : runner.speed);
    for (const other of others) {
      const [x, , z] = unit(minus(position, other));
      const crowding = Math.max(0, APART_M.wanted - norm(minus(position, other)));
      wanted = plus(wanted, [x - z / 2, 0, z + x / 2], 5 * crowding);
    }
    const change = minus(wanted, runner.velocity);
    runner.velocity = plus(runner.velocity, change, Math.min(1, (MOST_ACCELERATION * seconds) / (norm(change) || 1)));
    let next = plus(position, runner.velocity, seconds);
    for (const other of others)
      if (norm(minus(next, other)) < APART_M.least) next = plus(other, unit(minus(next, other)), APART_M.least);
    const speed = norm(runner.velocity);
    const turn = speed > 0.3 ? yawTowards([0, 0, 0], runner.velocity) - yaw : 0;
    const stride = Math.min(speed, 0.7 + 0.25 * speed);
    runner.posture = {
      ...standing(
        next,
        yaw + limit(Math.atan2(Math.sin(turn), Math.cos(turn)), -TURN_RATE * seconds, TURN_RATE * seconds),
      ),
      gait: gait + (Math.PI * speed * seconds) / (0.62 * runner.build.size * Math.max(1, stride)),
      stride,
      lean: 0.06 * speed,
    };
  }

  private anywhere(): Vector {
    return this.places[this.dice.below(this.places.length)];
  }

  private roomAt(place: Vector): number {
    return Math.min(1e3, ...this.runners.map(({ posture }) => norm(minus(posture.position, place))));
  }
}
