import { defineGame } from 'roomlight/game';
import { hurtRobot, moveBolts } from './combat.js';
import { isInUse, moveHero } from './hero.js';
import { moveRobots, sendRobots } from './robots.js';
import { type Arena, FULL_HEALTH, kinds, MODELS, saved, state, WAVES } from './rules.js';

const HERO_RADIUS_M = 0.1;
const RESULT_SECONDS = 6;
const BREATHER_SECONDS = 1.5;
const DAMAGE = { touch: 2, stomp: 2, shot: 1 };

function clear(game: Arena, what: (keyof typeof kinds)[]): void {
  for (const entity of what.flatMap((kind) => game.all(kind))) game.remove(entity);
}

function begin(game: Arena, isAutopilot: boolean): void {
  const { room } = game;
  clear(game, ['portal', 'robot', 'bolt', 'battery']);
  Object.assign(game.state, {
    score: 0,
    wave: 0,
    health: FULL_HEALTH,
    phase: 'playing',
    isAutopilot,
    queue: [],
    strays: 0,
  });
  // Whoever takes over has been watching the hero, so it stays where it is.
  if (game.all('hero').length > 0) return;
  const spot = room.findSpot(
    { on: 'floor', radius: 0.4, near: game.all('scoreboard')[0], maxDistance: 2.6 },
    { radius: 0.3, height: [0, 2] },
    { radius: 0.1 },
    { radius: 0.01, free: false, required: true },
  );
  if (spot) game.spawn('hero', { ...spot, radius: HERO_RADIUS_M });
}

function end(game: Arena, phase: 'won' | 'lost'): void {
  const { state } = game;
  const [hero] = game.all('hero');
  if (phase === 'won') state.score += 50 * state.health;
  game.saved.best = Math.max(state.best, state.isAutopilot ? 0 : state.score);
  Object.assign(state, { phase, endedAt: game.time, best: game.saved.best });
  game.emit(phase, hero.position);
  clear(game, ['portal', 'robot', 'bolt', 'battery']);
  if (phase === 'lost') game.remove(hero);
}

function nextWave(game: Arena): void {
  const { state } = game;
  state.queue = WAVES[state.wave++].map((model) => ({ model, health: MODELS[model].health }));
  state.nextPortalAt = game.time + BREATHER_SECONDS;
  game.emit('wave', game.all('hero')[0].position, { wave: state.wave });
}

/** A controller steers the hero over floor, walls and furniture, against four waves. Others help by hand, foot and gun. */
export default defineGame({
  state,
  kinds,
  saved,

  start(game) {
    game.state.best = game.saved.best;
    const spot = game.room.findSignSpot();
    if (spot) game.spawn('scoreboard', spot);
    begin(game, true);
  },

  tick(game) {
    const { state } = game;
    const isWanted = game.controllers.some(isInUse);
    const isOver = state.phase !== 'playing';
    if (isOver && game.time - state.endedAt < RESULT_SECONDS) return;
    if (isOver || (isWanted && state.isAutopilot)) begin(game, !isWanted);
    const [hero] = game.all('hero');
    if (!hero) return;
    moveHero(game, hero);
    sendRobots(game, hero);
    moveRobots(game, hero);
    moveBolts(game, hero);
    if (state.health <= 0) end(game, 'lost');
    else if (state.queue.length + game.all('portal').length + game.all('robot').length > 0) return;
    else if (state.wave === WAVES.length) end(game, 'won');
    else nextWave(game);
  },

  onHit: { robot: (game, robot, { by }) => hurtRobot(game, robot, DAMAGE[by]) },
});
