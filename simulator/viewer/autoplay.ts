import type { StageScene } from '../../client/browser/renderer/stage-scene.js';
import type { GameReplica } from '../../shared/game/state.js';
import type { Vec2 } from '../../shared/math/vec3.js';
import type { Installation } from '../installation.js';
import type { Gesture } from '../people/person.js';
import { traceLight } from '../truth.js';
import { minus, norm, type Vector } from '../vectors.js';

const WALKS_UP_TO_M = 2.6;
const REACTION_SECONDS = 0.9;

/** What a player would do next: go for the newest target, at the place where its light really falls. */
export function nextMove(
  installation: Installation,
  stage: StageScene,
  game: GameReplica,
  time: number,
  head: Vector,
): Gesture | null {
  const target = [...game.entities.values()].findLast(
    ({ hittable, bornAt }) => hittable && time - game.epoch - bornAt > REACTION_SECONDS,
  );
  const pixel: Vec2 = [0, 0];
  const projector =
    target &&
    stage.setting.rig.projectors[stage.setting.reaches.findIndex((reach) => reach.sees(target.position, pixel))];
  const unit = installation.units.findIndex(({ name }) => name === projector?.name);
  const hit = unit >= 0 && traceLight(installation, unit, ...pixel);
  if (!hit) return null;
  return norm(minus(hit.point, head)) < WALKS_UP_TO_M
    ? { do: 'touch', point: hit.point, normal: hit.normal }
    : { do: 'shoot', point: hit.point };
}
