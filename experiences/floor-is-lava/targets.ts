import type { Spot, SpotQuery } from 'roomlight/game';
import { gapBetween } from './islands.js';
import { type Lava, TEAMS, type Team } from './rules.js';

const TARGET_SECONDS = 12;
/** A small child reaches the low ones. */
const LOW: SpotQuery = { on: 'wall', radius: 0.22, height: [0.6, 1.2], reachable: true };
const HIGH: SpotQuery = { on: 'wall', radius: 0.3, height: [1.6, 2.8] };
/** For a room whose walls are hardly lit. */
const LAST_RESORTS: SpotQuery[] = [{ radius: 0.15, reachable: true }, { radius: 0.1 }, { radius: 0.05, free: false }];

/** Keeps one low and one high target up for each team. A target scores for its own team, whoever hits it. */
export function hangTargets(game: Lava): void {
  const missing = TEAMS.flatMap((team) => [false, true].map((isHigh) => ({ team, isHigh })))
    .filter(({ isHigh }) => !isHigh || game.settings.balls)
    .filter(({ team, isHigh }) => !game.all('target').some(({ data }) => data.team === team && data.isHigh === isHigh));
  if (missing.length === 0) return;
  const data = missing[Math.floor(game.random() * missing.length)];
  const score = (spot: Spot): number =>
    game.room.whatIsAt(spot).sensed ? -gapToTeam(game, data.team, spot) : -Infinity;
  const spot = game.room.findSpot({ ...(data.isHigh ? HIGH : LOW), score }, { ...LOW, radius: 0.15 }, ...LAST_RESORTS);
  if (spot) game.spawn('target', spot, { data, lifetime: TARGET_SECONDS });
}

/** From the team's nearest member, so that neither team has further to go. */
function gapToTeam({ state }: Lava, team: Team, { position }: Spot): number {
  const places = state.members.filter((each) => each.team === team).map(({ place }) => place);
  const from = places.length > 0 ? places : [state.homes[TEAMS.indexOf(team)]];
  return Math.min(...from.map((place) => gapBetween(place, position)));
}
