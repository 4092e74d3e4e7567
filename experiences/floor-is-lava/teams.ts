import type { PlayerBody } from 'roomlight/game';
import { gapBetween, islandUnder } from './islands.js';
import { DIFFICULTIES, type Lava, type Member, MOST_PLAYERS, POINTS, TEAMS, type Team } from './rules.js';

/** Someone who turns up this near to where a member was lost, and this soon, is that member. */
const LOST = { withinM: 1.5, seconds: 8 };
const SECONDS_BETWEEN_BURNS = 2;

export const membersOf = ({ state }: Lava, team: Team): Member[] => state.members.filter((each) => each.team === team);

/** One foot on an island is enough. A player whose feet no sensor sees is judged by where the body is. */
function isSafe(game: Lava, { feet, position }: PlayerBody): boolean {
  const points = feet.map((foot) => foot.position);
  return (feet.length === 2 ? points : [...points, position]).some((point) => islandUnder(game, point));
}

const memberFor = ({ id, position }: PlayerBody, team: Team): Member => ({
  player: id,
  team,
  place: position,
  lostAt: null,
  burnsAt: null,
});

/** Before a round, whoever steps on a gathering place is in its team. */
export function gather(game: Lava): void {
  const { state, players } = game;
  const isKept = ({ player }: Member): boolean =>
    state.phase === 'countdown' && players.some(({ id }) => id === player);
  const members = new Map(state.members.filter(isKept).map((member) => [member.player, member]));
  for (const player of players) {
    const team = islandUnder(game, player.position)?.data.home;
    const known = state.members.find((each) => each.player === player.id && each.team === team);
    if (team && (members.has(player.id) || members.size < MOST_PLAYERS))
      members.set(player.id, known ?? memberFor(player, team));
  }
  state.members = [...members.values()];
}

/** During a round, members keep their teams through lapses of tracking, and a newcomer on an island joins the smaller. */
export function followPlayers(game: Lava): void {
  const { state, players, time } = game;
  for (const member of state.members) {
    const player = players.find(({ id }) => id === member.player);
    member.lostAt = player ? null : (member.lostAt ?? time);
    if (!player) member.burnsAt = null;
    else if (game.every(0.25)) member.place = player.position;
  }
  state.members = state.members.filter(({ lostAt }) => lostAt === null || time - lostAt < LOST.seconds);
  for (const player of players.filter(({ id }) => !state.members.some((each) => each.player === id))) {
    const gapTo = ({ place }: Member): number => gapBetween(place, player.position);
    const [lost] = state.members
      .filter((each) => each.lostAt !== null && gapTo(each) < LOST.withinM)
      .sort((a, b) => gapTo(a) - gapTo(b));
    const [smaller] = [...TEAMS].sort((a, b) => membersOf(game, a).length - membersOf(game, b).length);
    if (lost) Object.assign(lost, memberFor(player, lost.team));
    else if (state.members.length < MOST_PLAYERS && isSafe(game, player))
      state.members.push(memberFor(player, smaller));
  }
}

/** Burns those who stay in the lava, and rewards each second that a whole team spends out of it. */
export function judgeFeet(game: Lava): void {
  const { state, time } = game;
  for (const member of state.members) {
    const player = game.players.find(({ id }) => id === member.player);
    if (!player) continue;
    if (isSafe(game, player)) member.burnsAt = null;
    else member.burnsAt ??= time + DIFFICULTIES[state.round.difficulty].hopSeconds;
    if (member.burnsAt === null || time < member.burnsAt) continue;
    member.burnsAt = time + SECONDS_BETWEEN_BURNS;
    state[member.team] = Math.max(0, state[member.team] + POINTS.burn);
    game.emit('burn', player.position, { team: member.team });
  }
  if (!game.every(1)) return;
  for (const team of TEAMS) {
    const seen = membersOf(game, team).filter(({ lostAt }) => lostAt === null);
    if (seen.length > 0 && seen.every(({ burnsAt }) => burnsAt === null)) state[team] += POINTS.safeSecond;
  }
}
