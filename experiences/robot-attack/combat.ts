import type { Entity } from 'roomlight/game';
import { type Arena, FULL_HEALTH, type Hero, MODELS, type Robot, SHIELD_SECONDS } from './rules.js';

const BOLTS = { friendly: { speed: 2.6, seconds: 1 }, hostile: { speed: 0.95, seconds: 3 } };
const BOLT_RADIUS_M = 0.05;
const BATTERY = { chance: 0.3, seconds: 12, radius: 0.12 };

/** It leaves straight ahead, until it is turned. */
export function fire(game: Arena, { position, quaternion }: Entity, isFriendly: boolean): Entity {
  const lifetime = BOLTS[isFriendly ? 'friendly' : 'hostile'].seconds;
  return game.spawn('bolt', { position, quaternion, radius: BOLT_RADIUS_M }, { lifetime, data: { isFriendly } });
}

export function hurtHero(game: Arena, hero: Hero): void {
  if (game.time - hero.data.hurtAt < SHIELD_SECONDS) return;
  hero.data.hurtAt = game.time;
  game.state.health--;
  game.emit('hurt', hero.position);
}

export function hurtRobot(game: Arena, robot: Robot, damage: number): void {
  const { state } = game;
  const { data, position, radius } = robot;
  data.health -= damage;
  data.hurtAt = game.time;
  game.emit('spark', position);
  if (data.health > 0) return;
  const points = MODELS[data.model].worth;
  state.score += points;
  state.strays = 0;
  game.emit('explosion', position, { radius, points });
  game.remove(robot);
  if (state.health < FULL_HEALTH && game.random() < BATTERY.chance)
    game.spawn('battery', { ...robot, radius: BATTERY.radius }, { lifetime: BATTERY.seconds });
}

/** Bolts follow the surfaces, up walls and over furniture. */
export function moveBolts(game: Arena, hero: Hero): void {
  for (const bolt of game.all('bolt')) {
    const { isFriendly } = bolt.data;
    const isClear = game.walk(bolt, { speed: BOLTS[isFriendly ? 'friendly' : 'hostile'].speed });
    const [robot] = isFriendly ? game.touching('robot', bolt) : [];
    const hitsHero = !isFriendly && game.touching('hero', bolt).length > 0;
    if (robot) hurtRobot(game, robot, 1);
    if (hitsHero) hurtHero(game, hero);
    if (robot || hitsHero || !isClear) game.remove(bolt);
  }
}
