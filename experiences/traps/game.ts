import { defineGame, type Entity, type Spot, vec } from 'roomlight/game';
import { moveDarts, volley } from './darts.js';
import { FULL_HEARTS, GEMS_TO_WIN, kinds, PLATE_RESET_SECONDS, saved, state, type Temple } from './rules.js';

const RESULT_SECONDS = 7;
const WOUND_SECONDS = 8;
const MERCY_SECONDS = 1.5;
/** Standing still is no way to be safe. */
const IDLE_SECONDS = 7;
const SHOW_OFF_SECONDS = 3;
/** A gem that nobody takes may be somewhere awkward, so it moves. */
const GEM_SECONDS = 30;
/** Taking a gem wakes the masks, and the next one shows only once they are out. */
const NEXT_GEM_SECONDS = 2;
const ABANDONED_SECONDS = 30;
const PLATE_RADIUS_M = 0.27;
const TORCHES = 4;

/** On the way from the players to the gem, so that the straight way is the dangerous one. */
function layPlates(game: Temple, gem: Entity): void {
  const { room, players } = game;
  const from = players[0]?.head ?? room.centre ?? gem.position;
  const [x, , z] = vec.lerp(from, gem.position, 0.5);
  const score = ({ position }: Spot): number => -Math.hypot(position[0] - x, position[2] - z);
  const place = { on: 'floor', radius: PLATE_RADIUS_M, awayFrom: players, minDistance: 0.7, score } as const;
  for (const plate of game.all('plate')) game.remove(plate);
  for (let count = 0; count < 3 + game.state.gems / 2 && !room.whyNoSpot(place); count++) {
    const spot = room.findSpot(place, { ...place, radius: 0.6 * PLATE_RADIUS_M });
    if (spot) game.spawn('plate', spot);
  }
}

function hideGem(game: Temple): void {
  const within = { reachable: true, awayFrom: game.players };
  const spot = game.room.findSpot(
    { ...within, radius: 0.2, minDistance: 2, height: [-0.1, 1.6] },
    { ...within, radius: 0.13, minDistance: 1 },
    { ...within, radius: 0.1, minDistance: 0.5, free: false },
    { radius: 0.1 },
    { radius: 0.01, free: false, required: true },
  );
  if (!spot) return;
  const data = { isOutOfReach: !game.room.whatIsAt(spot).reachable };
  layPlates(game, game.spawn('gem', { ...spot, radius: Math.max(0.1, spot.radius) }, { data, lifetime: GEM_SECONDS }));
}

function enter(game: Temple, phase: typeof state.phase): void {
  Object.assign(game.state, { phase, phaseBeganAt: game.time });
  if (phase === 'waiting') Object.assign(game.state, { gems: 0, hearts: FULL_HEARTS, seconds: 0 });
  if (phase !== 'won' && phase !== 'lost') return;
  for (const kind of ['gem', 'plate', 'mask', 'dart'] as const) for (const each of game.all(kind)) game.remove(each);
  game.emit(phase, game.all('scoreboard')[0]?.position);
}

function take(game: Temple, gem: Entity): void {
  const { state } = game;
  game.remove(gem);
  game.emit('take', gem.position, { gems: ++state.gems });
  if (state.phase === 'waiting') enter(game, 'playing');
  state.takenAt = game.time;
  if (state.gems < GEMS_TO_WIN) {
    const [thief] = [...game.playersIn(gem), ...game.players];
    if (thief) volley(game, thief);
    return;
  }
  state.bestSeconds = game.saved.bestSeconds = Math.min(state.bestSeconds || Number.POSITIVE_INFINITY, state.seconds);
  enter(game, 'won');
}

/** Taking the first gem starts the clock. Take them all before the darts take your hearts. */
export default defineGame({
  state,
  kinds,
  saved,

  start(game) {
    game.state.bestSeconds = game.saved.bestSeconds;
    const { room } = game;
    const spot = room.findSignSpot();
    if (spot) game.spawn('scoreboard', spot);
    for (let count = 0; count < TORCHES; count++) {
      const place = {
        on: 'wall',
        radius: 0.2,
        height: [1.2, 1.8],
        awayFrom: game.all('torch'),
        minDistance: 2,
      } as const;
      const sconce = room.whyNoSpot(place) ? null : room.findSpot(place, { ...place, radius: 0.12, minDistance: 1 });
      if (sconce) game.spawn('torch', sconce);
    }
  },

  tick(game) {
    const { state, time, players } = game;
    const inPhase = time - state.phaseBeganAt;
    moveDarts(game);
    if (state.phase === 'won' || state.phase === 'lost') {
      if (inPhase >= RESULT_SECONDS) enter(game, 'waiting');
      return;
    }
    const [gem] = game.all('gem');
    if (!gem && time - state.takenAt >= NEXT_GEM_SECONDS) hideGem(game);
    if (state.phase === 'playing') {
      state.seconds = Math.floor(inPhase);
      if (players.length > 0 && time - Math.max(state.volleyAt, state.phaseBeganAt) > IDLE_SECONDS)
        volley(game, players[Math.floor(game.random() * players.length)]);
      if (players.length === 0 && time - Math.max(state.volleyAt, state.takenAt) > ABANDONED_SECONDS)
        enter(game, 'waiting');
    } else if (gem && players.length === 0 && time - state.volleyAt > SHOW_OFF_SECONDS) {
      const before = vec.add(gem.position, vec.rotate([0, 1.1, 0], gem.quaternion));
      volley(game, game.room.centre ? vec.add(game.room.centre, [0, 1, 0]) : before);
    }
  },

  triggers: {
    plate: {
      size: ({ radius }) => [radius, 0.5, radius],
      onEnter(game, { data, position }, player) {
        if (game.time - data.sprungAt < PLATE_RESET_SECONDS) return;
        data.sprungAt = game.time;
        game.emit('spring', position);
        volley(game, player);
      },
    },
    gem: {
      size: [1.4, 1.4, 1.4],
      onEnter(game, { data }, player) {
        if (data.isGuarded && game.state.phase === 'playing') volley(game, player);
        data.isGuarded = false;
      },
    },
  },

  onBody: {
    gem(game, gem) {
      if (gem.age > 0.5) take(game, gem);
    },
    dart(game, dart, { position }) {
      const { state, time } = game;
      game.remove(dart);
      game.stick(game.spawn('wound', { position, radius: 0.08 }, { lifetime: WOUND_SECONDS }));
      if (time - state.hurtAt < MERCY_SECONDS) return;
      state.hurtAt = time;
      if (state.phase === 'playing' && --state.hearts === 0) enter(game, 'lost');
    },
  },

  onHit: {
    gem(game, gem, { by }) {
      if (by !== 'shot' || gem.data.isOutOfReach) take(game, gem);
      else game.emit('ricochet', gem.position);
    },
    mask(game, mask) {
      game.emit('shatter', mask.position);
      game.remove(mask);
    },
  },
});
