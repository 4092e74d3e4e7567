import type { Body } from '../scene/body.js';
import { gapTo, type Solid } from '../scene/solids.js';
import { between, inner, minus, norm, plus, times, unit, type Vector } from '../vectors.js';

export const BALL_RADIUS = 0.1;
const GRAVITY: Vector = [0, -9.81, 0];
/** Of a light ball of this size: the slowing in m/s² is this times the square of the speed. */
const DRAG_PER_M = 0.03;
const BOUNCE = { normal: 0.6, along: 0.8 };
const STEP_SECONDS = 0.001;
const SECONDS_AFTER_IMPACT = 0.9;
const LONGEST_SECONDS = 2;

/** A thrown ball's way through the room, with its rebounds. */
export interface Flight {
  duration: number;
  /** The first meeting with the room. */
  impact: { time: number; point: Vector; normal: Vector; speed: number };
  /** Null before the throw, and once the ball has been picked up. */
  at(time: number): Vector | null;
}

/** A throw at about this speed, aimed so that it would reach the target without air. Null if it meets nothing. */
export function fly(solids: Solid[], from: Vector, target: Vector, speed: number): Flight | null {
  const seconds = norm(minus(target, from)) / speed;
  let velocity = plus(times(minus(target, from), 1 / seconds), GRAVITY, -seconds / 2);
  const path = [from];
  let impact: Flight['impact'] | undefined;
  for (let time = 0; time < (impact ? impact.time + SECONDS_AFTER_IMPACT : LONGEST_SECONDS); time += STEP_SECONDS) {
    const centre = plus(path[path.length - 1], velocity, STEP_SECONDS);
    path.push(centre);
    velocity = plus(velocity, plus(GRAVITY, velocity, -DRAG_PER_M * norm(velocity)), STEP_SECONDS);
    const solid = solids.find((each) => gapTo(each, centre) < BALL_RADIUS);
    const normal = solid && outOf(solid, centre);
    const into = normal ? inner(velocity, normal) : 0;
    if (!normal || !(into < 0)) continue;
    impact ??= { time, point: plus(centre, normal, -gapTo(solid, centre)), normal, speed: norm(velocity) };
    velocity = plus(times(plus(velocity, normal, -into), BOUNCE.along), normal, -BOUNCE.normal * into);
  }
  const at = (time: number): Vector | null => {
    const step = Math.floor(time / STEP_SECONDS);
    return path[step] && path[step + 1] ? between(path[step], path[step + 1], time / STEP_SECONDS - step) : null;
  };
  return impact ? { duration: path.length * STEP_SECONDS, impact, at } : null;
}

/** The balls that are in the air, in the form in which people are drawn. */
export function ballsOf(people: { ball?: Vector | null }[]): Body[] {
  return people.flatMap(({ ball }): Body[] => {
    if (!ball) return [];
    const to = plus(ball, [0, 1e-3, 0]);
    return [{ head: ball, gaze: ball, capsules: [{ from: ball, to, radius: BALL_RADIUS, part: 'ball' }], joints: [] }];
  });
}

function outOf(solid: Solid, point: Vector): Vector {
  const slope = (step: Vector): number => gapTo(solid, plus(point, step)) - gapTo(solid, minus(point, step));
  return unit([slope([1e-4, 0, 0]), slope([0, 1e-4, 0]), slope([0, 0, 1e-4])]);
}
