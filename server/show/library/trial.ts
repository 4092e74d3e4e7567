import { InputError } from '../../../shared/errors.js';
import type { Declaration, Kept } from '../../../shared/game/controls.js';
import type { Venue } from '../../../shared/mapping/game-room.js';
import { type GameCode, gameCodeOf } from '../game/load-game.js';
import { describeGameFault } from '../game/source-places.js';
import { SupervisedProcess } from '../game/supervised-process.js';

export interface Trial {
  code: GameCode;
  /** Without one, the game is only loaded. */
  venue: Venue | null;
  /** An update must be able to start from what the version before it saved. */
  kept?: Kept;
}

/** Runs a game's first tick, and returns what it declares. */
export function tryOut({ code, ...trial }: Trial): Promise<Declaration> {
  return new Promise((resolve, reject) => {
    const child: SupervisedProcess<Trial, Declaration> = new SupervisedProcess(
      'server/show/library/trial-process.js',
      { ...trial, code: gameCodeOf(code) },
      {
        gameMap: () => code.gameMap,
        onMessage: (declaration) => void child.stop().then(() => resolve(declaration)),
        onFault: (fault) => reject(new InputError(`${code.name} does not start: ${describeGameFault(fault)}`)),
      },
    );
  });
}
