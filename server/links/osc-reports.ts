import type { OscArgInput, OscMessageInput } from 'osc-min';
import type { Hit, Player } from '../../shared/game/definition.js';
import type { GameEvent } from '../../shared/game/events.js';
import type { GameInput } from '../../shared/game/input.js';
import type { Surface } from '../../shared/room/room.js';
import { surfaceUnder } from '../../shared/room/surface-under.js';
import { int, text } from './osc-sockets.js';

// What `--osc-out` says. Lengths are metres in the room's world, and every number is a float unless it is an id.

/** More would not fit one packet on most networks. */
const LONGEST_DATA = 1200;
const NO_PLAYER = -1;

/** A list is one bundle. */
export function reportOfInput(input: GameInput, surfaces: Surface[]): OscMessageInput | OscMessageInput[] | null {
  const hitArgs = ({ position, surface, player, speed = 0 }: Hit<'ball'>): OscArgInput[] => [
    ...position,
    text(surface ?? surfaceUnder(surfaces, position)?.id ?? ''),
    int(player ?? NO_PLAYER),
    speed,
  ];
  if (input.type === 'players') return reportOfPlayers(input.players);
  if (input.type === 'shot') return { address: '/roomlight/shot', args: hitArgs(input.shot) };
  if (input.type === 'ball') return { address: '/roomlight/ball', args: hitArgs(input.ball) };
  if (input.type !== 'touch') return null;
  const { id, phase, by } = input.touch;
  return { address: '/roomlight/touch', args: [int(id), text(phase), text(by), ...hitArgs(input.touch)] };
}

export function reportOfPlayers(players: readonly Player[]): OscMessageInput[] {
  return [
    { address: '/roomlight/players', args: [int(players.length), ...players.map(({ id }) => int(id))] },
    ...players.flatMap(({ id, head, position = [head[0], 0, head[2]], feet = [] }) => [
      { address: '/roomlight/player', args: [int(id), ...position, ...head] },
      ...feet.map((foot, i) => ({
        address: '/roomlight/foot',
        args: [int(id), int(i), ...foot.position, int(Number(foot.isDown))],
      })),
    ]),
  ];
}

/** Its position comes first if it has one. Data that is not one number, text or boolean is sent as JSON. */
export function reportOfEvent({ name, position, data }: GameEvent): OscMessageInput {
  const words = typeof data === 'string' ? data : JSON.stringify(data);
  const asText = data === null || data === undefined || words.length > LONGEST_DATA ? [] : [text(words)];
  const value = typeof data === 'number' ? [data] : typeof data === 'boolean' ? [int(Number(data))] : asText;
  // These characters have a meaning in an OSC address.
  const address = `/roomlight/event/${name.slice(0, 100).replace(/[\s#*,?[\]{}\p{Cc}]/gu, '_')}`;
  return { address, args: [...(position ?? []), ...value] };
}
