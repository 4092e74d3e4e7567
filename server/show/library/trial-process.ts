// Starts a game once, in a process of its own, before it may replace one that works.

import { declarationOf } from '../../../shared/game/controls.js';
import { GameRuntime } from '../../../shared/game/runtime.js';
import { requireSendable } from '../../../shared/game/sendable.js';
import { loadGame } from '../game/load-game.js';
import { LONGEST_START_SECONDS } from '../game/supervision.js';
import { allowSeconds, startSupervised } from '../game/under-supervision.js';
import type { Trial } from './trial.js';

const { code, venue, kept }: Trial = await startSupervised<Trial>((): string => code.gameMap);

allowSeconds(LONGEST_START_SECONDS);
const definition = await loadGame(code);
if (venue) {
  const game = new GameRuntime(definition, { ...venue, seed: 1 }, { kept });
  game.step();
  requireSendable(game);
}
process.send?.(declarationOf(definition));
