// How the simulated player plays each experience. It sees what a page sees, and acts only through its body.
import type { StageScene } from '../../client/browser/renderer/stage-scene.js';
import type { EntityState } from '../../shared/game/entity-state.js';
import type { GameReplica } from '../../shared/game/state.js';
import type { Vec2, Vec3 } from '../../shared/math/vec3.js';
import type { Installation } from '../optics/true-devices.js';
import type { Gesture } from '../people/person.js';
import type { SurfaceHit } from '../scene/solids.js';
import { traceLight } from '../truth.js';
import { minus, norm, plus, unit, type Vector } from '../vectors.js';

const WALKS_UP_TO_M = 2.6;
const REACTION_SECONDS = 0.9;
/** A shot lands this long after it is decided on. */
const AIMING_SECONDS = 0.7;
const DODGE = { warningSeconds: 1, dangerM: 0.35, stepM: 0.9 };
/** If hands have done nothing for this long, the sensors cannot see the place, and the gun takes over. */
const PATIENCE_SECONDS = 12;
const DECORATING = { secondsPerTheme: 18, ornaments: 14 };

/** What the player has to go on. `time` is the game's. */
export interface Situation {
  installation: Installation;
  stage: StageScene;
  game: GameReplica;
  time: number;
  head: Vector;
}

/** An urgent move cuts in. Others wait for the player to be free. */
export type Move = Gesture & { isUrgent?: boolean };
export type Strategy = (situation: Situation) => Move | null;

/** The place in the true room where the light for a point of the game falls. */
export function whereItFalls(
  { installation, stage }: Pick<Situation, 'installation' | 'stage'>,
  point: Vec3,
): SurfaceHit | null {
  const pixel: Vec2 = [0, 0];
  const { rig, reaches } = stage.setting;
  const projector = rig.projectors[reaches.findIndex((reach) => reach.sees(point, pixel))];
  const index = installation.units.findIndex(({ name }) => name === projector?.name);
  return index >= 0 ? traceLight(installation, index, ...pixel) : null;
}

export const allOf = ({ entities }: GameReplica, kind: string): EntityState[] =>
  [...entities.values()].filter((each) => each.kind === kind);

function goFor(situation: Situation, position: Vec3 | undefined, walksUpToM = WALKS_UP_TO_M): Move | null {
  const hit = position && whereItFalls(situation, position);
  if (!hit) return null;
  const { point, normal } = hit;
  return norm(minus(point, situation.head)) < walksUpToM ? { do: 'touch', point, normal } : { do: 'shoot', point };
}

/** For any game: the newest thing that can be hit. */
export const hitTheNewest: Strategy = (situation) => {
  const { game, time } = situation;
  const target = [...game.entities.values()].findLast(
    ({ hittable, bornAt }) => hittable && time - bornAt > REACTION_SECONDS,
  );
  return goFor(situation, target?.position);
};

/** It keeps to the middle of the island that will last longest, and shoots its team's targets from there. */
export const keepOutOfTheLava: Strategy = (situation) => {
  const { game, head } = situation;
  const [member] = (game.state as { members: { team: string }[] }).members;
  const sinksAt = ({ bornAt, data }: EntityState): number =>
    bornAt + ((data as { sinksAt: number | null }).sinksAt ?? Number.MAX_VALUE);
  const [island] = allOf(game, 'island').sort((a, b) => sinksAt(b) - sinksAt(a));
  const middle = island && whereItFalls(situation, island.position)?.point;
  if (middle && Math.hypot(middle[0] - head[0], middle[2] - head[2]) > island.radius / 2)
    return { do: 'walk', point: middle };
  const target = allOf(game, 'target').find(({ data }) => (data as { team: string }).team === member?.team);
  return goFor(situation, target?.position, 0);
};

/** The game's own autopilot has the hero. The player helps with the gun, and aims ahead of the slowest robot. */
export const coverTheHero: Strategy = (situation) => {
  const [robot] = allOf(situation.game, 'robot').sort((a, b) => norm(a.velocity) - norm(b.velocity));
  return robot ? goFor(situation, plus(robot.position, robot.velocity, AIMING_SECONDS), 0) : null;
};

export const raidTheTemple: Strategy = (situation) => {
  const { game, stage, time, head } = situation;
  const [tracked] = stage.players;
  const threat = allOf(game, 'mask').find(({ bornAt, data }) => {
    const { aim, firesAt } = data as { aim: Vec3; firesAt: number };
    const isAtPlayer = tracked && Math.hypot(aim[0] - tracked.head[0], aim[2] - tracked.head[2]) < DODGE.dangerM;
    return isAtPlayer && Math.abs(bornAt + firesAt - DODGE.warningSeconds / 2 - time) < DODGE.warningSeconds / 2;
  });
  const mask = threat && whereItFalls(situation, threat.position);
  if (!mask) return goFor(situation, allOf(game, 'gem')[0]?.position, Number.POSITIVE_INFINITY);
  const [x, , z] = minus(mask.point, head);
  // Across the line of fire, to the side where the middle of the room is.
  const side = z * head[0] - x * head[2] > 0 ? -1 : 1;
  return { do: 'walk', point: plus([head[0], 0, head[2]], unit([z, 0, -x]), side * DODGE.stepM), isUrgent: true };
};

export const redecorate: Strategy = (situation) => {
  const { game, stage, time } = situation;
  const { theme, changedAt } = game.state as { theme: string; changedAt: number };
  const [buttons, ornaments] = [allOf(game, 'button'), allOf(game, 'ornament')];
  if (buttons.length > 0 && time - Math.max(0, changedAt) > DECORATING.secondsPerTheme) {
    const shown = buttons.findIndex(({ data }) => (data as { theme: string }).theme === theme);
    return goFor(situation, buttons[(shown + 1) % buttons.length].position, 0);
  }
  if (ornaments.length >= DECORATING.ornaments) return goFor(situation, ornaments[0].position, 0);
  const move = goFor(situation, stage.setting.viewRoom.randomPoint(Math.random)?.position);
  // Feet plant nothing.
  return move && move.point[1] < 0.3 ? { do: 'shoot', point: move.point } : move;
};

/** It follows the game's own hints. */
export const solveThePuzzles: Strategy = (situation) => {
  const { wanted, progressAt } = situation.game.state as { wanted: number; progressAt: number };
  const prop = situation.game.entities.get(wanted);
  const isPatient = Math.floor((situation.time - progressAt) / PATIENCE_SECONDS) % 2 === 0;
  const move = goFor(situation, prop?.position, isPatient ? Number.POSITIVE_INFINITY : 0);
  return move && isPatient && prop?.kind === 'seal' && move.point[1] < 0.1 ? { do: 'walk', point: move.point } : move;
};
