import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import * as three from 'three';
import { InputError } from '../../shared/errors.js';
import type { GameDefinition } from '../../shared/game/definition.js';
import { preparePhysics } from '../../shared/game/physics.js';
import { builtPath } from '../package-paths.js';
import type { Experience } from './experience.js';
import { GAME_SCRIPT } from './source-places.js';

/** All that a thread needs to run an experience's logic. */
export type GameCode = Pick<Experience, 'name' | 'gameCode' | 'gameMap'>;

export const gameCodeOf = ({ name, gameCode, gameMap }: GameCode): GameCode => ({ name, gameCode, gameMap });

/** Runs an experience's compiled logic in this thread. It is a function and not a module, because a module is never freed. */
export async function loadGame({ name, gameCode }: GameCode): Promise<GameDefinition> {
  const provided = new Map([
    ['three', three],
    ['roomlight/game', await import(pathToFileURL(builtPath('api/game.js')).href)],
  ]);
  const module = { exports: {} as { default?: GameDefinition } };
  const require = (id: string): unknown => provided.get(id) ?? createRequire(import.meta.url)(id);
  compileFunction(gameCode, ['module', 'exports', 'require'], { filename: GAME_SCRIPT })(
    module,
    module.exports,
    require,
  );
  const definition = module.exports.default;
  if (!definition?.state || !definition.kinds)
    throw new InputError(`The game.ts of ${name} must have "export default defineGame({ state, kinds, … })".`);
  await preparePhysics(definition);
  return definition;
}
