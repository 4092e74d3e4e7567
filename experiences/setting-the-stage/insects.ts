import { MOST_INSECTS, type Stage } from './rules.js';

const RADIUS_M = 0.06;
const LEVEL = ['floor', 'table'] as const;
const SPEED = { stroll: 0.16, flight: 0.6 };
const FEAR_M = 0.55;
const HATCHING_SECONDS = 0.15;

/** Every third one is for a table. Where too little floor and table is lit, they take to the walls. */
function hatch(game: Stage, count: number): void {
  const apart = { radius: RADIUS_M, awayFrom: game.all('insect'), minDistance: 0.25 };
  const spot = game.room.findSpot(
    { ...apart, on: count % 3 === 2 ? 'table' : 'floor' },
    { ...apart, on: LEVEL },
    apart,
    { radius: 0.01, free: false },
  );
  if (!spot) return;
  const staysLevel = LEVEL.some((label) => label === game.room.whatIsAt(spot).label);
  game.turn(game.spawn('insect', { ...spot, radius: RADIUS_M }, { data: { staysLevel } }), 2 * Math.PI * game.random());
}

/** They scurry and stop, and run from feet. None come out in winter. */
export function moveInsects(game: Stage): void {
  const insects = game.all('insect');
  if (game.state.theme === 'winter') for (const insect of insects.splice(0)) game.remove(insect);
  else if (insects.length < MOST_INSECTS && game.every(HATCHING_SECONDS)) hatch(game, insects.length);
  for (const insect of insects) {
    const { data, position } = insect;
    if (game.time >= data.decidesAt) {
      const feared = game.players.find(({ head }) => Math.hypot(head[0] - position[0], head[2] - position[2]) < FEAR_M);
      if (feared) {
        game.face(insect, feared);
        game.turn(insect, Math.PI);
      }
      data.speed = feared ? SPEED.flight : game.random() < 0.25 ? 0 : SPEED.stroll * (0.6 + game.random());
      data.veer = 3 * (game.random() - 0.5);
      data.decidesAt = game.time + 0.3 + 0.6 * game.random();
    }
    if (data.speed === 0) continue;
    const isClear = game.walk(insect, { speed: data.speed, lit: true, ...(data.staysLevel && { on: LEVEL }) });
    game.turn(insect, isClear ? data.veer * game.dt : 0.4);
  }
}
