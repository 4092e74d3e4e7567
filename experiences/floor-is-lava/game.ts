import { defineGame } from 'roomlight/game';
import { castOff, drift, raiseHomes, survey } from './islands.js';
import {
  COUNTDOWN_SECONDS,
  kinds,
  type Lava,
  POINTS,
  saved,
  settings,
  state,
  TABLE_ROWS,
  type TableRow,
  TEAMS,
} from './rules.js';
import { hangTargets } from './targets.js';
import { followPlayers, gather, judgeFeet, membersOf } from './teams.js';

const RESULT_SECONDS = 10;
/** A round that nobody is in is given up once it has run this long. */
const PATIENCE_SECONDS = 15;

const tableNameOf = ({ state: { round } }: Lava): string => `${round.difficulty}, ${round.minutes} min`;

function takeSettings(game: Lava): void {
  const { difficulty, minutes, blue, green } = game.settings;
  const names = { blue: blue.trim() || settings.blue.default, green: green.trim() || settings.green.default };
  game.state.round = { difficulty, minutes, names };
  game.state.table = game.saved.tables[tableNameOf(game)] ?? [];
  game.state.newRows = [];
}

function enter({ state, time }: Lava, phase: typeof state.phase, seconds = 0): void {
  Object.assign(state, { phase, phaseEndsAt: time + seconds, secondsLeft: seconds });
}

function attract(game: Lava): void {
  enter(game, 'attract');
  takeSettings(game);
  game.state.members = [];
  raiseHomes(game);
}

function countDown(game: Lava): void {
  enter(game, 'countdown', COUNTDOWN_SECONDS);
  Object.assign(game.state, { blue: 0, green: 0 });
  game.emit('count');
}

function begin(game: Lava): void {
  enter(game, 'playing', 60 * game.state.round.minutes);
  castOff(game);
  game.emit('erupt');
}

/** Someone who plays alone is practising, and stays out of the table. */
function finish(game: Lava): void {
  const { state } = game;
  const teams = state.members.length < 2 ? [] : TEAMS.filter((team) => state[team] > 0);
  const rows = teams.map((team): TableRow => ({ name: state.round.names[team], team, score: state[team] }));
  state.table = [...state.table, ...rows].sort((a, b) => b.score - a.score).slice(0, TABLE_ROWS);
  state.newRows = rows.map((row) => state.table.indexOf(row)).filter((index) => index >= 0);
  if (state.newRows.length > 0) game.saved.tables[tableNameOf(game)] = state.table;
  for (const member of state.members) member.burnsAt = null;
  enter(game, 'over', RESULT_SECONDS);
  game.emit('finish', game.all('scoreboard')[0]?.position, { blue: state.blue, green: state.green });
}

function keepTime(game: Lava): void {
  const { state, players } = game;
  if (state.phase === 'attract') {
    const manned = TEAMS.filter((team) => membersOf(game, team).length > 0).length;
    if (manned === 2 || (manned === 1 && players.length === 1)) countDown(game);
    return;
  }
  const left = Math.max(0, Math.ceil(state.phaseEndsAt - game.time - 1e-9));
  if (left !== state.secondsLeft && left > 0 && left <= COUNTDOWN_SECONDS && state.phase !== 'over') game.emit('count');
  state.secondsLeft = left;
  const isDeserted = state.members.length === 0 && 60 * state.round.minutes - left > PATIENCE_SECONDS;
  if (state.phase === 'playing' && isDeserted) attract(game);
  else if (left === 0) (state.phase === 'countdown' ? begin : state.phase === 'playing' ? finish : attract)(game);
}

/** A round starts when both teams' islands have someone on them. Between rounds the game shows itself off. */
export default defineGame({
  title: 'Floor is lava',
  state,
  kinds,
  settings,
  saved,
  inputs: ['ball'],

  actions: {
    start: {
      label: 'Start a round',
      run(game) {
        if (game.state.phase === 'too-small') return;
        if (game.state.phase !== 'attract') attract(game);
        countDown(game);
      },
    },
    end: {
      label: 'End the round',
      run(game) {
        if (game.state.phase === 'playing') finish(game);
        else if (game.state.phase === 'countdown') attract(game);
      },
    },
    clearScores: {
      label: 'Clear the high scores',
      confirm: 'Clear the high scores of every difficulty?',
      run(game) {
        game.saved.tables = {};
        Object.assign(game.state, { table: [], newRows: [] });
      },
    },
  },

  onSetting(game) {
    if (game.state.phase === 'attract' || game.state.phase === 'countdown') takeSettings(game);
  },

  start(game) {
    const fits = survey(game);
    if (fits) attract(game);
    else enter(game, 'too-small');
    for (const kind of fits ? (['scoreboard', 'table'] as const) : (['scoreboard'] as const)) {
      const spot = game.room.findSignSpot(kind === 'table' ? 0.6 : 0.8);
      if (spot) game.spawn(kind, spot);
    }
  },

  tick(game) {
    const { phase } = game.state;
    if (phase === 'too-small') return;
    if (phase === 'attract' || phase === 'countdown') gather(game);
    else followPlayers(game);
    if (phase === 'playing') judgeFeet(game);
    drift(game);
    if (game.every(1)) hangTargets(game);
    keepTime(game);
  },

  onHit: {
    target(game, target, { by }) {
      const { team, isHigh } = target.data;
      const points = game.state.phase === 'playing' ? POINTS.target : 0;
      game.state[team] += points;
      game.emit('hit', target.position, { team, isHigh, by, points, radius: target.radius });
      game.remove(target);
    },
  },
});
