import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, build } from 'esbuild';
import { InputError, messageOf } from '../../shared/errors.js';
import type { GameDefinition } from '../../shared/game/definition.js';
import { builtPath, PACKAGE_ROOT } from '../package-paths.js';

/** An experience, compiled and ready to run. */
export interface Experience {
  name: string;
  folder: string;
  /** The URL folder under which pages find its view.js and its assets. */
  path: string;
  gameCode: string;
  viewCode: string;
}

const BUILT_IN = join(PACKAGE_ROOT, 'experiences');
const EMPTY_VIEW = 'export default {};';

export function builtInExperiences(): string[] {
  return readdirSync(BUILT_IN).filter((name) => sourceIn(join(BUILT_IN, name), 'game'));
}

function sourceIn(folder: string, name: string): string | undefined {
  return ['ts', 'js'].map((extension) => join(folder, `${name}.${extension}`)).find((path) => existsSync(path));
}

function folderOf(nameOrPath: string): string {
  if (builtInExperiences().includes(nameOrPath)) return join(BUILT_IN, nameOrPath);
  const path = resolve(nameOrPath);
  if (!existsSync(path))
    throw new InputError(
      `There is no experience "${nameOrPath}". Give a folder with a game.ts, or one of: ${builtInExperiences().join(', ')}.`,
    );
  return statSync(path).isDirectory() ? path : dirname(path);
}

/** Compiles a built-in experience, or a folder with a game.ts. It needs no node_modules of its own. */
export async function buildExperience(nameOrPath: string): Promise<Experience> {
  const folder = folderOf(nameOrPath);
  const [game, view] = [sourceIn(folder, 'game'), sourceIn(folder, 'view')];
  if (!game) throw new InputError(`${folder} is not an experience: it has no game.ts.`);
  const [gameCode, viewCode] = await Promise.all([
    bundle(game, { platform: 'node' }),
    // The page provides these two through its import map.
    view
      ? bundle(view, {
          plugins: [
            {
              name: 'page',
              setup: (esbuild) =>
                esbuild.onResolve({ filter: /^(three|roomlight\/view)$/ }, ({ path }) => ({ path, external: true })),
            },
          ],
        })
      : EMPTY_VIEW,
  ]);
  return { name: basename(folder), folder, path: `/experience/${randomUUID()}/`, gameCode, viewCode };
}

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  try {
    const { outputFiles } = await build({
      entryPoints: [entry],
      bundle: true,
      format: 'esm',
      write: false,
      logLevel: 'silent',
      tsconfigRaw: {},
      alias: { 'roomlight/game': builtPath('api/game.js') },
      nodePaths: createRequire(import.meta.url).resolve.paths('three') ?? [],
      ...options,
    });
    return outputFiles?.[0].text ?? '';
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    throw new InputError(
      first?.location ? `${first.location.file}:${first.location.line}: ${first.text}` : messageOf(error),
    );
  }
}

/** Runs an experience's compiled logic in this thread. */
export async function loadGame({ name, gameCode }: Pick<Experience, 'name' | 'gameCode'>): Promise<GameDefinition> {
  const { default: definition } = await import(
    `data:text/javascript;base64,${Buffer.from(gameCode).toString('base64')}`
  );
  if (!definition?.state || !definition.kinds)
    throw new InputError(`The game.ts of ${name} must have "export default defineGame({ state, kinds, … })".`);
  return definition;
}
