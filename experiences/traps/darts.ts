import { type Entity, type Player, type Vec3, vec } from 'roomlight/game';
import { DODGE_SECONDS, type Temple } from './rules.js';

const MASK_RADIUS_M = 0.25;
const FIRST_SHOT_SECONDS = 1.7;
const SHOT_INTERVAL_SECONDS = 0.7;
const RETREAT_SECONDS = 0.9;
const VOLLEY_GAP_SECONDS = 1.2;
const DART = { speed: 2.6, radius: 0.05, rangeM: 8 };
/** Every second mask aims this far ahead, so that running straight on is not safe either. */
const LEAD_SECONDS = 1;
const CHEST_BELOW_HEAD_M = 0.4;

const chestOf = ({ head }: Player): Vec3 => vec.add(head, [0, -CHEST_BELOW_HEAD_M, 0]);
const mouthOf = ({ position, quaternion }: Entity): Vec3 => vec.add(position, vec.rotate([0, 0.15, 0], quaternion));

/** Masks come out at places with a clear view of the victim, and by choice where the victim is heading, and so looking. */
export function volley(game: Temple, victim: Player | Vec3): void {
  const { state, room } = game;
  if (game.time - state.volleyAt < VOLLEY_GAP_SECONDS || state.phase === 'won' || state.phase === 'lost') return;
  state.volleyAt = game.time;
  const [id, aim] = 'head' in victim ? [victim.id, chestOf(victim)] : [null, victim];
  const ahead = vec.direction(aim, game.all('gem')[0]?.position ?? aim);
  const score = ({ position }: { position: Vec3 }): number =>
    vec.dot(ahead, vec.direction(aim, position)) + game.random();
  const inView = { inViewOf: aim, awayFrom: aim, score };
  const count = state.phase === 'playing' ? 1 + Math.floor(state.gems / 2.5) : 1;
  for (let shot = 0; shot < count; shot++) {
    const spot = room.findSpot(
      { ...inView, on: 'wall', radius: MASK_RADIUS_M, height: [0.8, 2], minDistance: 1.5 },
      { ...inView, radius: 0.7 * MASK_RADIUS_M, minDistance: 1 },
      { ...inView, radius: 0.08, minDistance: 0.6, free: false },
      // Someone out of sight of all that is lit still hears the mask, and sees their mark.
      { ...inView, radius: 0.08, minDistance: 0.6, free: false, lit: false },
    );
    const data = {
      victim: id,
      aim,
      leads: shot % 2 === 1,
      floorY: room.floorY,
      firesAt: FIRST_SHOT_SECONDS + shot * SHOT_INTERVAL_SECONDS,
    };
    if (spot) game.spawn('mask', spot, { data, lifetime: data.firesAt + RETREAT_SECONDS });
  }
}

function fire(game: Temple, from: Vec3, aim: Vec3): void {
  const direction = vec.direction(from, aim);
  const range = game.room.raycast(from, direction)?.distance ?? DART.rangeM;
  const pose = { position: from, quaternion: vec.aim(direction), radius: DART.radius };
  game.spawn('dart', pose, { velocity: vec.scale(direction, DART.speed), lifetime: range / DART.speed });
}

export function moveDarts(game: Temple): void {
  for (const mask of game.all('mask')) {
    const { data, age } = mask;
    const victim = game.players.find(({ id }) => id === data.victim);
    if (victim && age < data.firesAt - DODGE_SECONDS) {
      const [x, , z] = (data.leads && victim.velocity) || [0, 0, 0];
      const aim = vec.addScaled(chestOf(victim), [x, 0, z], LEAD_SECONDS);
      if (game.room.hasLineOfSight(mouthOf(mask), aim)) data.aim = aim;
    }
    if (age < data.firesAt || data.hasFired) continue;
    data.hasFired = true;
    fire(game, mouthOf(mask), data.aim);
  }
  for (const dart of game.all('dart')) {
    dart.position = vec.addScaled(dart.position, dart.velocity, game.dt);
    if (dart.age + 1.5 * game.dt < (dart.lifetime ?? 0)) continue;
    game.emit('thunk', dart.position, { quaternion: dart.quaternion });
    game.remove(dart);
  }
}
