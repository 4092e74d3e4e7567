import { defineGame, type Entity } from 'roomlight/game';
import { furnish, propsFor } from './furnishing.js';
import { kinds, STEPS, type Step, type Study, saved, state, TIME_LIMIT_SECONDS } from './rules.js';

const RESULT_SECONDS = 10;
const SEAL = { standingSeconds: 2.5, blows: 3 };
/** The blow that opens the chest must not also take the key. */
const OPENING_SECONDS = 0.8;

function begin(game: Study): void {
  if (game.time > 0) game.shuffleProps();
  furnish(game);
  const drawn = game.all('rune').map(({ data }) => ({ glyph: data.glyph, lot: game.random() }));
  const code = drawn.sort((a, b) => a.lot - b.lot).map(({ glyph }) => glyph);
  game.state = { ...state, code, bestSeconds: game.saved.bestSeconds, stepBeganAt: game.time, progressAt: game.time };
}

function moveOn(game: Study, step: Step, at: Entity | undefined): void {
  Object.assign(game.state, { step, stepBeganAt: game.time, progressAt: game.time });
  if (step !== 'trapped') game.state.solved = STEPS.indexOf(step);
  game.emit(step === 'trapped' || step === 'escaped' ? step : 'solved', at?.position);
}

function wantedProp(game: Study): Entity | undefined {
  const { step, code, pressed } = game.state;
  if (step === 'candles') return game.all('candle').find(({ data }) => data.litAt === null);
  if (step === 'runes') return game.all('rune').find(({ data }) => data.glyph === code[pressed]);
  if (step === 'escaped' || step === 'trapped') return undefined;
  return game.all(step === 'key' ? 'chest' : step)[0];
}

function charge(game: Study, seal: Entity<'seal', { charge: number }>, share: number): void {
  if (game.state.step !== 'seal') return;
  seal.data.charge = Math.min(1, seal.data.charge + share + 1e-6);
  if (seal.data.charge === 1) moveOn(game, 'key', game.all('chest')[0]);
}

/** Candles show the painting, the painting orders the runes, the runes wake the seal, and the seal opens the chest with the key. */
export default defineGame({
  state,
  kinds,
  saved,
  props: propsFor,
  start: begin,

  tick(game) {
    const { state, time } = game;
    state.wanted = wantedProp(game)?.id ?? 0;
    if (state.step === 'escaped' || state.step === 'trapped') {
      if (time - state.stepBeganAt >= RESULT_SECONDS) begin(game);
      return;
    }
    for (const seal of game.all('seal'))
      if (game.playersIn(seal).length > 0) charge(game, seal, game.dt / SEAL.standingSeconds);
    state.secondsLeft = Math.ceil(TIME_LIMIT_SECONDS - (time - (state.startedAt ?? time)));
    if (state.secondsLeft <= 0) moveOn(game, 'trapped', game.all('door')[0]);
  },

  triggers: { seal: {} },

  onHit: {
    candle(game, candle) {
      const { state, time } = game;
      if (state.step !== 'candles' || candle.data.litAt !== null) return;
      candle.data.litAt = state.progressAt = time;
      state.startedAt ??= time;
      game.emit('kindle', candle.position);
      if (!wantedProp(game)) moveOn(game, 'runes', game.all('painting')[0]);
    },

    rune(game, { data: { glyph }, position }) {
      const { state } = game;
      if (state.step === 'candles') game.emit('refuse', position, 'Too dark');
      // A hand that lands twice on a rune has made no mistake.
      if (state.step !== 'runes' || glyph === state.code[state.pressed - 1]) return;
      const isRight = glyph === state.code[state.pressed];
      state.pressed = isRight ? state.pressed + 1 : Number(glyph === state.code[0]);
      if (isRight) state.progressAt = game.time;
      game.emit(isRight ? 'press' : 'refuse', position, isRight ? glyph : 'Wrong order');
      if (state.pressed === state.code.length) moveOn(game, 'seal', game.all('seal')[0]);
    },

    seal: (game, seal) => charge(game, seal, 1 / SEAL.blows),

    chest(game, chest, { by }) {
      const { step, stepBeganAt, solved } = game.state;
      if (step === 'key' && game.time - stepBeganAt >= OPENING_SECONDS) {
        game.emit('take', chest.position);
        moveOn(game, 'door', game.all('door')[0]);
      } else if (solved < STEPS.indexOf('key') && by !== 'stomp') game.emit('refuse', chest.position, 'Sealed');
    },

    door(game, door) {
      const { state } = game;
      if (state.step === 'door') {
        state.bestSeconds = game.saved.bestSeconds = Math.min(
          state.bestSeconds || Number.POSITIVE_INFINITY,
          TIME_LIMIT_SECONDS - state.secondsLeft,
        );
        moveOn(game, 'escaped', door);
      } else if (state.step !== 'escaped') game.emit('refuse', door.position, 'Locked');
    },
  },
});
