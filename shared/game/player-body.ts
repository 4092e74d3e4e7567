import type { Player, PlayerBody } from './definition.js';

/** A player who is known only by the head stands under it, with no foot in view. */
export function withBody<P extends Player>(player: P, floorY: number): P & PlayerBody {
  const { head, position = [head[0], floorY, head[2]], feet = [] } = player;
  return { ...player, position, feet };
}
