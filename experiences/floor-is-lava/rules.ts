// What both the logic and the look need to know.
import type { Entity, Game, Settings, Vec3 } from 'roomlight/game';

export const MOST_PLAYERS = 8;
export const COUNTDOWN_SECONDS = 5;
/** An island shakes and glows for this long before it goes under. */
export const SINKING_SECONDS = 3;
export const TABLE_ROWS = 5;
export const POINTS = { safeSecond: 1, target: 5, burn: -3 };

export const TEAMS = ['blue', 'green'] as const;
export type Team = (typeof TEAMS)[number];

/** `hopSeconds` is how long a player may be off the islands. `shrinksTo` is a share of an island's first radius. */
export const DIFFICULTIES = {
  easy: { islandSpeed: 0.08, islandSeconds: 24, shrinksTo: 0.75, hopSeconds: 2.5 },
  normal: { islandSpeed: 0.16, islandSeconds: 17, shrinksTo: 0.6, hopSeconds: 1.6 },
  hard: { islandSpeed: 0.28, islandSeconds: 12, shrinksTo: 0.5, hopSeconds: 1 },
};

export const settings = {
  difficulty: {
    type: 'choice',
    label: 'Difficulty',
    options: ['easy', 'normal', 'hard'],
    labels: { easy: 'Easy', normal: 'Normal', hard: 'Hard' },
    default: 'normal',
    hint: 'Harder islands are quicker, and sink sooner. It counts from the next round.',
  },
  minutes: { type: 'number', label: 'Length of a round', min: 1, max: 5, step: 1, unit: 'min', default: 1 },
  balls: { type: 'boolean', label: 'High targets for balls', default: true },
  blue: { type: 'text', label: 'Name of the blue team', maxLength: 16, default: 'Blue' },
  green: { type: 'text', label: 'Name of the green team', maxLength: 16, default: 'Green' },
} as const satisfies Settings;

export interface Member {
  /** The tracked player's id. */
  player: number;
  team: Team;
  /** Where they last were, by which they are known again if tracking loses them. */
  place: Vec3;
  lostAt: number | null;
  /** When the lava will burn them, or null while they are on an island. */
  burnsAt: number | null;
}

export interface TableRow {
  name: string;
  team: Team;
  score: number;
}

export const state = {
  blue: 0,
  green: 0,
  secondsLeft: 0,
  phase: 'attract' as 'attract' | 'countdown' | 'playing' | 'over' | 'too-small',
  phaseEndsAt: 0,
  /** The settings as they were when the round began. */
  round: { difficulty: 'normal' as keyof typeof DIFFICULTIES, minutes: 1, names: { blue: '', green: '' } },
  members: [] as Member[],
  /** The high scores of this difficulty and length, and the rows that the last round added. */
  table: [] as TableRow[],
  newRows: [] as number[],
  /** The first radius of an island in this room, and where each team gathers. */
  islandRadius: 0,
  homes: [] as Vec3[],
};

export const kinds = {
  /** `home` marks a team's gathering place. `sinksAt` is an age, and null for an island that stays. */
  island: { home: null as Team | null, fullRadius: 0, sinksAt: null as number | null },
  target: { team: 'blue' as Team, isHigh: false },
  scoreboard: {},
  table: {},
};

/** A table for each difficulty and length of a round. */
export const saved = { tables: {} as Record<string, TableRow[]> };

export type Lava = Game<typeof state, typeof kinds, typeof settings, typeof saved>;
export type Island = Entity<'island', typeof kinds.island>;
