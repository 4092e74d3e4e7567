import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import * as three from 'three';
import { InputError } from '../../../shared/errors.js';
import type { GameDefinition } from '../../../shared/game/definition.js';
import { preparePhysics } from '../../../shared/game/physics.js';
import { builtPath } from '../../package-paths.js';
import type { Experience } from './experience.js';
import { GAME_SCRIPT } from './source-places.js';

/** All that a process needs to run an experience's logic. */
export type GameCode = Pick<Experience, 'name' | 'gameCode' | 'gameMap'>;

export const gameCodeOf = ({ name, gameCode, gameMap }: GameCode): GameCode => ({ name, gameCode, gameMap });

function refuseTimer(): never {
  throw new Error('A timer would not pause, reload or replay with the game. Use game.every, age or lifetime.');
}

/** What a game prints is a log, and must not mix with a command's result. */
const REPLACED_GLOBALS = { console: new Console(process.stderr), setTimeout: refuseTimer, setInterval: refuseTimer };

/** Runs an experience's compiled logic in this thread. It is a function and not a module, because a module is never freed. */
export async function loadGame({ name, gameCode }: GameCode): Promise<GameDefinition> {
  const provided = new Map([
    ['three', three],
    ['roomlight/game', await import(pathToFileURL(builtPath('api/game.js')).href)],
  ]);
  const module = { exports: {} as { default?: GameDefinition } };
  const require = (id: string): unknown => provided.get(id) ?? createRequire(import.meta.url)(id);
  const scope = { module, exports: module.exports, require, ...REPLACED_GLOBALS };
  compileFunction(gameCode, Object.keys(scope), { filename: GAME_SCRIPT })(...Object.values(scope));
  const definition = module.exports.default;
  if (!definition?.state || !definition.kinds)
    throw new InputError(`The game.ts of ${name} must have "export default defineGame({ state, kinds, … })".`);
  await preparePhysics(definition);
  return definition;
}
