import { defineGame, type GameRoom, type Spot, type SpotQuery } from 'roomlight/game';

const SPAWN_INTERVAL = 2.2;
const MOST_AT_ONCE = 4;
const CRACK_SECONDS = 1.2;
const MOLE_SECONDS = 7;
const POINTS = { touch: 2, stomp: 2, shot: 1 };

// Each list goes from the best place to the last resort, so that a cramped or cluttered room still plays.
const MOLE_PLACES: SpotQuery[] = [
  { on: ['floor', 'wall', 'table'], radius: 0.2, reachable: true },
  { radius: 0.12, reachable: true },
  { radius: 0.08 },
  { radius: 0.03 },
];
const SCOREBOARD_PLACES: SpotQuery[] = [
  { on: 'wall', radius: 0.36, height: [1.15, 2.2] },
  { on: 'wall', radius: 0.3 },
  { orientation: 'vertical', radius: 0.16 },
];

function firstSpot(room: GameRoom, places: SpotQuery[]): Spot | null {
  for (const place of places) {
    const spot = room.findSpot(place);
    if (spot) return spot;
  }
  return null;
}

export default defineGame({
  state: { score: 0 },
  kinds: { crack: {}, mole: {}, whack: { points: 0 }, scoreboard: {} },

  start(game) {
    const spot = firstSpot(game.room, SCOREBOARD_PLACES);
    if (spot) game.spawn('scoreboard', spot);
  },

  tick(game) {
    for (const crack of game.all('crack').filter(({ age }) => age >= CRACK_SECONDS)) {
      game.spawn('mole', crack, { lifetime: MOLE_SECONDS });
      game.remove(crack);
    }
    const count = game.all('crack').length + game.all('mole').length;
    if (count > 0 && (count >= MOST_AT_ONCE || !game.every(SPAWN_INTERVAL))) return;
    // A room with one good place reuses it rather than stand empty.
    const spot =
      firstSpot(game.room, MOLE_PLACES) ?? (count === 0 ? (game.all('whack')[0] ?? game.all('scoreboard')[0]) : null);
    if (spot) game.spawn('crack', spot);
  },

  onHit: {
    mole(game, mole, { by }) {
      game.state.score += POINTS[by];
      game.spawn('whack', mole, { lifetime: 0.9, data: { points: POINTS[by] } });
      game.remove(mole);
    },
  },
});
