import { type Entity, type Vec3, vec } from 'roomlight/game';
import { fire, hurtHero } from './combat.js';
import { type Arena, CHARGE_SECONDS, type Hero, MODELS, PORTAL_SECONDS, type Robot } from './rules.js';

const PORTAL_INTERVAL_SECONDS = 1.3;
const MOST_AT_ONCE = 5;
const FIRING_RANGE_M = 1.3;
const TURN_RATE = 2.5;
const STUCK_SECONDS = 2;
const STANDOFF_SECONDS = 18;

const muzzleOf = ({ position, quaternion }: Entity): Vec3 => vec.add(position, vec.rotate([0, 0.12, 0], quaternion));

export function sendRobots(game: Arena, hero: Hero): void {
  const { state, time } = game;
  for (const portal of game.all('portal').filter(({ age }) => age >= PORTAL_SECONDS)) {
    game.spawn('robot', portal, { data: portal.data });
    game.remove(portal);
  }
  const [data] = state.queue;
  if (!data || time < state.nextPortalAt || game.all('robot').length >= MOST_AT_ONCE) return;
  state.nextPortalAt = time + PORTAL_INTERVAL_SECONDS;
  const { radius } = MODELS[data.model];
  const reach = 2.6 / (1 + state.strays / 2);
  const around = { near: hero, maxDistance: reach, awayFrom: hero };
  const spot = game.room.findSpot(
    { ...around, radius, minDistance: reach / 2, height: [0, 1.9] },
    { ...around, radius: 0.05, minDistance: reach / 5 },
    { radius: 0.01, free: false },
  );
  if (!spot) return;
  game.spawn('portal', { ...spot, radius }, { data });
  state.queue.shift();
}

/** It stands, tracks the hero and fires. `firesAt` is 0 while it has no target. */
function besiege(game: Arena, robot: Robot, hero: Hero): void {
  const { data } = robot;
  const { reload, spread } = MODELS[data.model];
  game.face(robot, hero, TURN_RATE);
  data.firesAt ||= game.time + 1.5 * CHARGE_SECONDS;
  if (game.time < data.firesAt) return;
  data.firesAt = game.time + reload;
  for (const angle of spread) game.turn(fire(game, robot, false), angle);
}

function chase(game: Arena, robot: Robot, hero: Hero): void {
  const { data } = robot;
  const isJammed = game.touching('robot', robot).some(({ id }) => id < robot.id);
  const speed = MODELS[data.model].speed * (isJammed ? 0.3 : 1);
  data.firesAt = 0;
  if (game.walkTo(robot, hero, { speed, lit: true }) === 'blocked') data.stuckSeconds += game.dt;
}

/** One that has found no way to the hero, or that no bolt reaches, goes back and comes in again nearer. */
function recallStrays(game: Arena): void {
  for (const robot of game.all('robot')) {
    const { stuckSeconds, hurtAt, model, health } = robot.data;
    if (stuckSeconds < STUCK_SECONDS && Math.min(robot.age, game.time - hurtAt) < STANDOFF_SECONDS) continue;
    game.state.queue.push({ model, health });
    game.state.strays++;
    game.emit('warp', robot.position);
    game.remove(robot);
  }
}

export function moveRobots(game: Arena, hero: Hero): void {
  recallStrays(game);
  for (const robot of game.all('robot')) {
    const gap = vec.distance(robot.position, hero.position);
    const hasGun = MODELS[robot.data.model].spread.length > 0;
    // One that has opened fire keeps at it a little further out.
    const range = FIRING_RANGE_M * (robot.data.firesAt ? 1.3 : 1);
    const isTouching = gap < robot.radius + hero.radius;
    if (hasGun && (isTouching || (gap < range && game.room.hasLineOfSight(muzzleOf(robot), muzzleOf(hero)))))
      besiege(game, robot, hero);
    else if (!isTouching) chase(game, robot, hero);
    else {
      hurtHero(game, hero);
      game.emit('explosion', robot.position, { radius: robot.radius, points: 0 });
      game.remove(robot);
    }
  }
}
