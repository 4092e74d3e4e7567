import { type Controller, vec } from 'roomlight/game';
import { fire } from './combat.js';
import { type Arena, FULL_HEALTH, type Hero } from './rules.js';

/** The hero stands tall, so its picture falls well beyond its feet, and all of that must be in the light. */
const RUN = { speed: 1, lit: true, radius: 0.28 };
const RELOAD_SECONDS = 0.2;
const AIM_RANGE_M = 2.2;
const AUTOPILOT = { speed: 0.5, reloadSeconds: 0.55, rangeM: 1.1, patienceSeconds: 6 };

const isFiring = (pad: Controller): boolean => pad.held('a') || pad.pressed('a') || pad.held('rightTrigger');
const isAiming = (pad: Controller): boolean => Math.hypot(...pad.rightStick) > 0.3;

export const isInUse = (pad: Controller): boolean =>
  isFiring(pad) || isAiming(pad) || Math.hypot(...pad.leftStick) > 0 || pad.pressed('start');

/** The right stick aims. Without it, the nearest robot draws the fire. */
function shoot(game: Arena, hero: Hero, reloadSeconds: number, pad?: Controller): void {
  if (game.time - hero.data.firedAt < reloadSeconds) return;
  hero.data.firedAt = game.time;
  const bolt = fire(game, hero, true);
  const target = game.nearest('robot', hero, AIM_RANGE_M);
  if (pad && isAiming(pad)) game.steer(bolt, pad.rightStick);
  else if (target) game.face(bolt, target);
}

function playAlone(game: Arena, hero: Hero): void {
  const { data } = hero;
  if (game.time >= data.goalUntil) {
    const near = { near: hero, maxDistance: 2, awayFrom: hero, minDistance: 0.7 };
    const goal =
      game.all('battery')[0] ??
      game.room.findSpot({ ...near, radius: 0.3, height: [0, 1.5] }, { radius: RUN.radius }, near, {
        radius: 0.01,
        free: false,
      });
    data.goal = goal && [...goal.position];
    data.goalUntil = game.time + AUTOPILOT.patienceSeconds;
  }
  if (data.goal && game.walkTo(hero, data.goal, { ...RUN, speed: AUTOPILOT.speed }) !== 'walking')
    data.goalUntil = Math.min(data.goalUntil, game.time + 0.3);
  const target = game.nearest('robot', hero);
  if (target && (vec.distance(target.position, hero.position) < AUTOPILOT.rangeM || target.data.firesAt > 0))
    shoot(game, hero, AUTOPILOT.reloadSeconds);
}

export function moveHero(game: Arena, hero: Hero): void {
  const pad = game.controllers.find(isInUse);
  if (game.state.isAutopilot) playAlone(game, hero);
  else if (pad) {
    game.steer(hero, pad.leftStick, RUN);
    if (isFiring(pad) || isAiming(pad)) shoot(game, hero, RELOAD_SECONDS, pad);
  }
  for (const battery of game.touching('battery', hero)) {
    game.state.health = Math.min(FULL_HEALTH, game.state.health + 1);
    game.emit('charge', battery.position);
    game.remove(battery);
  }
}
