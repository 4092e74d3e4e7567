import { type Spot, type Vec3, vec } from 'roomlight/game';
import { DIFFICULTIES, type Island, type Lava, SINKING_SECONDS, TEAMS } from './rules.js';

/** The room gets the largest of these at which two islands fit with a hop between them. */
const RADII_M = [0.8, 0.65, 0.5];
const HOP_M = 0.45;
/** Four children can stand on this much, and a late island may settle for it. */
const LEAST_RADIUS_M = 0.35;
/** Teams gather within sight of each other, also in a hall. */
const HOMES_APART_M = 3;
const PLAYERS_PER_ISLAND = 3;
/** Each step is a few millimetres. Between them, a walker keeps what it has learnt of its surroundings. */
const SHRINK_SECONDS = 0.2;
/** A foot on the very edge is safe. */
const RIM_M = 0.1;
const TOO_SMALL =
  'This room is too small for Floor is lava, which needs lit, open floor for two islands 1 m wide with a hop between them.';

export const gapBetween = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[2] - b[2]);

export const islandUnder = (game: Lava, point: Vec3): Island | undefined =>
  game.all('island').find(({ position, radius }) => gapBetween(position, point) <= radius + RIM_M);

/** Finds the teams' two gathering places, and with them the size of an island. False if the room is too small. */
export function survey(game: Lava): boolean {
  const { room, state } = game;
  const centre = room.centre ?? [0, room.floorY, 0];
  const aside = ({ position }: Spot): number => -Math.abs(gapBetween(position, centre) - HOMES_APART_M / 2);
  for (const radius of RADII_M) {
    const isLast = radius === RADII_M.at(-1);
    const island = { on: 'floor', radius, free: false, ifNone: TOO_SMALL } as const;
    if (!isLast && room.whyNoSpot(island)) continue;
    const first = room.findSpot({ ...island, score: aside }, island);
    if (!first) continue;
    const apart = { ...island, awayFrom: first, minDistance: 2 * radius + HOP_M };
    if (!isLast && room.whyNoSpot(apart)) continue;
    const facing = ({ position }: Spot): number =>
      -Math.abs(gapBetween(position, first.position) - HOMES_APART_M) - gapBetween(position, centre) / 2;
    const second = room.findSpot({ ...apart, score: facing }, apart, apart);
    if (!second) continue;
    [state.islandRadius, state.homes] = [radius, [first.position, second.position]];
    return true;
  }
  return false;
}

/** Leaves nothing but the two gathering places. */
export function raiseHomes(game: Lava): void {
  const { homes, islandRadius: radius } = game.state;
  for (const island of game.all('island')) sink(game, island);
  for (const [i, home] of TEAMS.entries())
    game.spawn('island', { position: homes[i], radius }, { data: { home, fullRadius: radius } });
}

/** The gathering places become islands like any other, and go under one after another. */
export function castOff(game: Lava): void {
  const { islandSeconds } = DIFFICULTIES[game.state.round.difficulty];
  for (const island of game.all('island').filter(({ data }) => data.home)) {
    Object.assign(island.data, { home: null, sinksAt: island.age + islandSeconds * (0.6 + 0.4 * game.random()) });
    game.turn(island, 2 * Math.PI * game.random());
  }
}

/** Moves, shrinks and sinks the islands, and raises new ones while the old are still there to jump from. */
export function drift(game: Lava): void {
  const { islandSpeed, islandSeconds, shrinksTo } = DIFFICULTIES[game.state.round.difficulty];
  for (const island of game.all('island')) {
    const { sinksAt, fullRadius } = island.data;
    if (sinksAt === null) continue;
    if (island.age >= sinksAt) {
      sink(game, island);
      continue;
    }
    const step = ((1 - shrinksTo) * fullRadius * SHRINK_SECONDS) / islandSeconds;
    if (game.every(SHRINK_SECONDS)) island.radius = Math.max(shrinksTo * fullRadius, island.radius - step);
    const [other] = game.touching('island', island);
    if (other) game.face(island, vec.lerp(other.position, island.position, 2));
    if (!game.walk(island, { on: 'floor', lit: true, speed: islandSpeed }))
      game.turn(island, Math.PI * (0.5 + game.random()));
  }
  const lasting = game.all('island').filter(({ age, data }) => (data.sinksAt ?? Infinity) - age > SINKING_SECONDS);
  const wanted = game.state.phase === 'playing' ? 1 + Math.ceil(game.state.members.length / PLAYERS_PER_ISLAND) : 3;
  if (lasting.length < Math.max(2, wanted) && game.every(0.5)) raise(game, islandSeconds * (0.8 + 0.4 * game.random()));
}

/** A hop away from an island that is about to sink, or else from any. */
function raise(game: Lava, sinksAt: number): void {
  const islands = game.all('island');
  const doomed = islands.filter(({ age, data }) => (data.sinksAt ?? Infinity) - age <= SINKING_SECONDS);
  const leastGap = ({ position, radius }: Spot, others: Island[]): number =>
    Math.min(...others.map((other) => gapBetween(other.position, position) - other.radius - radius));
  const score = (spot: Spot): number =>
    islands.length === 0 ? 0 : -Math.abs(leastGap(spot, doomed.length > 0 ? doomed : islands) - HOP_M);
  const { islandRadius } = game.state;
  const spot = game.room.findSpot(
    ...[islandRadius, 0.8 * islandRadius, LEAST_RADIUS_M].map((radius) => ({ on: 'floor' as const, radius, score })),
    { on: 'floor', radius: LEAST_RADIUS_M, free: false, score: (each) => leastGap(each, islands) },
  );
  if (!spot) return;
  game.turn(game.spawn('island', spot, { data: { fullRadius: spot.radius, sinksAt } }), 2 * Math.PI * game.random());
}

function sink(game: Lava, island: Island): void {
  game.emit('sink', island.position, { radius: island.radius });
  game.remove(island);
}
