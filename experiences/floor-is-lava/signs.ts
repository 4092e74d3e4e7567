import { decal, type KindView, type Text, type TextOptions, text } from 'roomlight/view';
import type { Group } from 'three';
import { board, COLORS, INK } from './paintings.js';
import { type kinds, type state, TABLE_ROWS, TEAMS } from './rules.js';

type State = typeof state;
type Sign<Kind extends keyof typeof kinds> = KindView<State, typeof kinds, Kind>;

const HINT_SECONDS = 3.5;
const HINTS = ['STAND ON YOUR TEAM’S ISLAND', 'KEEP OUT OF THE LAVA', 'HIT THE TARGETS OF YOUR COLOUR'];
const TITLE: TextOptions = { size: 0.21, outline: INK, maxWidth: 1.62 };

const scorePicture = board(640, 400, [
  [COLORS.blue.strong, 18, 112, 297, 194],
  [COLORS.green.strong, 325, 112, 297, 194],
]);
const tablePicture = board(520, 500);
const noticePicture = board(640, 400);

function line(root: Group, x: number, z: number, options: TextOptions): Text {
  const words = text('', { weight: 900, ...options });
  root.add(words.translateX(x).translateZ(z));
  return words;
}

/** Spaces that do not break, so that a long name shrinks and keeps to its line. */
const oneLine = (words: string): string => words.replace(/\s/g, '\u00a0');
const clockOf = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

function headlineOf({ phase, secondsLeft, blue, green, round }: State): string {
  if (phase === 'countdown') return `GET READY: ${secondsLeft}`;
  if (phase === 'playing') return clockOf(secondsLeft);
  if (phase !== 'over') return 'FLOOR IS LAVA';
  return blue === green ? 'A DRAW!' : `${round.names[blue > green ? 'blue' : 'green'].toUpperCase()} WINS!`;
}

function footerOf({ phase, members, newRows }: State, time: number): string {
  if (phase === 'over') return newRows.includes(0) ? 'A NEW RECORD!' : 'WELL PLAYED!';
  if (phase === 'playing')
    return members.length < 2 ? 'PRACTICE: HOP ON TO JOIN' : HINTS[1 + (Math.floor(time / HINT_SECONDS) % 2)];
  return HINTS[phase === 'countdown' ? 0 : Math.floor(time / HINT_SECONDS) % HINTS.length];
}

export const scoreboard: Sign<'scoreboard'> = (root, { entity, state }) => {
  const isNotice = state.phase === 'too-small';
  root.scale.setScalar(entity.radius);
  root.add(decal(isNotice ? noticePicture : scorePicture, { width: 1.7, height: 1.06 }));
  const headline = line(root, 0, -0.375, TITLE).set('FLOOR IS LAVA');
  if (isNotice) {
    line(root, 0, 0.12, { size: 0.16, color: INK, maxWidth: 1.6 }).set(
      'This room is too small. The game needs open floor for two islands.',
    );
    return;
  }
  const sides = TEAMS.map((team, i) => ({
    team,
    name: line(root, 0.815 * (i - 0.5), -0.15, { size: 0.14, maxWidth: 0.76 }),
    score: line(root, 0.815 * (i - 0.5), 0.09, { size: 0.4, outline: INK, maxWidth: 0.78 }),
  }));
  const footer = line(root, 0, 0.39, { size: 0.13, color: INK, maxWidth: 1.6 });
  return (_, { state, time }) => {
    headline.set(oneLine(headlineOf(state)));
    footer.set(oneLine(footerOf(state, time)));
    for (const { team, name, score } of sides) {
      name.set(oneLine(state.round.names[team].toUpperCase()));
      score.set(state[team]);
      const hasWon = state.phase === 'over' && state[team] === Math.max(state.blue, state.green);
      score.scale.setScalar(hasWon ? 1 + 0.1 * Math.sin(7 * time) : 1);
    }
  };
};

export const table: Sign<'table'> = (root, { entity }) => {
  root.scale.setScalar(entity.radius);
  root.add(decal(tablePicture, { width: 1.44, height: 1.385 }));
  line(root, 0, -0.53, { ...TITLE, maxWidth: 1.32 }).set(oneLine('HIGH SCORES'));
  const rows = Array.from({ length: TABLE_ROWS }, (_, i) => {
    const z = -0.28 + 0.18 * i;
    line(root, -0.57, z, { size: 0.16, color: '#ff5a14' }).set(i + 1);
    return [line(root, -0.08, z, { size: 0.16, maxWidth: 0.82 }), line(root, 0.48, z, { size: 0.16, maxWidth: 0.36 })];
  });
  const footer = line(root, 0, 0.59, { size: 0.1, color: INK });
  return (_, { state, time }) => {
    footer.set(`${state.round.difficulty.toUpperCase()} · ${state.round.minutes} MIN`);
    for (const [i, [name, score]] of rows.entries()) {
      const row = state.table.at(i);
      name.set(row ? oneLine(row.name) : '· · ·').material.color.set(row ? COLORS[row.team].strong : '#c9a9d6');
      score.set(row?.score ?? '').material.color.set(INK);
      name.scale.setScalar(state.newRows.includes(i) ? 1 + 0.1 * Math.sin(7 * time) : 1);
    }
  };
};
