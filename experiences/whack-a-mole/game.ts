import { defineGame, type Game, type Settings, type SpotQuery } from 'roomlight/game';
import { BREEDS, type Breed, CRACK_SECONDS, multiplierOf, ROUND_SECONDS } from './rules.js';

const POINTS = { touch: 2, stomp: 2, shot: 1, ball: 2 };
const RESULT_SECONDS = 7;
/** At the start of a round, and at its end. */
const PACE = { interval: [1.9, 0.8], stay: [7, 4], most: [4, 7] };
/** One blow can be sensed twice, and must not take both a helmet and its mole. */
const DAZE_SECONDS = 0.35;

/** From the best place to the last resort, so that a cramped or cluttered room still plays. */
const PLACES: SpotQuery[] = [
  { on: ['floor', 'wall', 'table'], radius: 0.22, reachable: true },
  { radius: 0.13, reachable: true },
  { radius: 0.13 },
  { radius: 0.06 },
  { radius: 0.06, free: false },
  { radius: 0.01, free: false, required: true },
];

const state = {
  score: 0,
  secondsLeft: ROUND_SECONDS,
  best: 0,
  /** Moles whacked since one last got away. */
  streak: 0,
  phase: 'waiting' as 'waiting' | 'playing' | 'over',
  phaseEndsAt: 0,
  nextCrackAt: 0,
};
const kinds = {
  crack: { breed: 'plain' as Breed },
  mole: { breed: 'plain' as Breed, stay: 0, dazedAt: -1 },
  scoreboard: {},
};
const saved = { best: 0 };
type Moles = Game<typeof state, typeof kinds, Settings, typeof saved>;

function keepTime(game: Moles): void {
  const { state, time } = game;
  if (state.phase === 'playing') {
    const left = Math.max(0, Math.ceil(state.phaseEndsAt - time));
    if (left !== state.secondsLeft && left > 0 && left <= 5) game.emit('countdown');
    state.secondsLeft = left;
    if (left > 0) return;
    game.emit('finish', game.all('scoreboard')[0]?.position, { isRecord: state.score > state.best });
    state.best = game.saved.best = Math.max(state.best, state.score);
    state.phase = 'over';
    state.phaseEndsAt = time + RESULT_SECONDS;
  } else if (state.phase === 'over' && time >= state.phaseEndsAt) state.phase = 'waiting';
}

function paceOf({ state }: Moles, what: keyof typeof PACE): number {
  const [first, last] = PACE[what];
  return state.phase === 'playing' ? last + ((first - last) * state.secondsLeft) / ROUND_SECONDS : first;
}

function dig(game: Moles): void {
  const spot = game.room.findSpot(...PLACES);
  const roll = game.state.phase === 'playing' ? game.random() : 1;
  if (spot) game.spawn('crack', spot, { data: { breed: roll < 0.12 ? 'golden' : roll < 0.3 ? 'miner' : 'plain' } });
  game.state.nextCrackAt = game.time + paceOf(game, 'interval');
}

/** The first whack starts a round. Moles come all the time, also between rounds. */
export default defineGame({
  state,
  kinds,
  saved,
  inputs: ['ball'],

  start(game) {
    game.state.best = game.saved.best;
    const spot = game.room.findSignSpot();
    if (spot) game.spawn('scoreboard', spot);
  },

  tick(game) {
    keepTime(game);
    for (const crack of game.all('crack').filter(({ age }) => age >= CRACK_SECONDS)) {
      const { breed } = crack.data;
      game.spawn('mole', crack, { data: { breed, stay: BREEDS[breed].patience * paceOf(game, 'stay') } });
      game.remove(crack);
    }
    for (const mole of game.all('mole').filter(({ age, data }) => age >= data.stay)) {
      game.emit('escape', mole.position, { radius: mole.radius, breed: mole.data.breed });
      game.state.streak = 0;
      game.remove(mole);
    }
    const count = game.all('crack').length + game.all('mole').length;
    if (count === 0 || (game.time >= game.state.nextCrackAt && count < paceOf(game, 'most'))) dig(game);
  },

  onHit: {
    mole(game, mole, { by }) {
      const { state, time } = game;
      const { data, position, radius } = mole;
      if (time - data.dazedAt < DAZE_SECONDS) return;
      if (data.breed === 'miner' && data.dazedAt < 0) {
        data.dazedAt = time;
        data.stay += 1;
        return game.emit('clang', position, { radius });
      }
      if (state.phase === 'waiting') {
        const phaseEndsAt = time + ROUND_SECONDS;
        Object.assign(state, { phase: 'playing', score: 0, streak: 0, secondsLeft: ROUND_SECONDS, phaseEndsAt });
        game.emit('begin');
      }
      const points =
        state.phase === 'playing' ? POINTS[by] * BREEDS[data.breed].worth * multiplierOf(state.streak++) : 0;
      state.score += points;
      game.emit('whack', position, { points, radius, breed: data.breed, streak: state.streak });
      game.remove(mole);
      if (game.all('crack').length + game.all('mole').length === 0) dig(game);
    },
  },
});
