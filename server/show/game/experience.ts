import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, build } from 'esbuild';
import { InputError, messageOf } from '../../../shared/errors.js';
import { builtPath, PACKAGE_ROOT } from '../../package-paths.js';
import { hasBundle, readBundle } from './bundle-file.js';
import { hasShow, mediaOf, readShow, SHOW_PLAYER, shaderInputsOf } from './show-folder.js';
import { describeGameFault, type Fault } from './source-places.js';
import { missingImportIn } from './view-imports.js';

/** An experience, compiled and ready to run. */
export interface Experience {
  name: string;
  folder: string;
  /** The URL folder under which pages find its view.js and its assets. */
  path: string;
  gameCode: string;
  viewCode: string;
  /** Source maps. That of a missing view is empty. */
  gameMap: string;
  viewMap: string;
}

export class BuildError extends InputError {
  constructor(readonly fault: Fault) {
    super(describeGameFault(fault));
  }
}

const BUILT_IN = join(PACKAGE_ROOT, 'experiences');
const EMPTY_VIEW = 'export default {};';

export function builtInExperiences(): string[] {
  return readdirSync(BUILT_IN).filter((name) => sourceIn(join(BUILT_IN, name), 'game'));
}

function sourceIn(folder: string, name: string): string | undefined {
  return ['ts', 'js'].map((extension) => join(folder, `${name}.${extension}`)).find((path) => existsSync(path));
}

export function folderOf(nameOrPath: string): string {
  if (builtInExperiences().includes(nameOrPath)) return join(BUILT_IN, nameOrPath);
  const path = resolve(nameOrPath);
  if (!existsSync(path))
    throw new InputError(
      `There is no experience "${nameOrPath}". Give a folder with a game.ts or a show.json, or one of: ${builtInExperiences().join(', ')}.`,
    );
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !/^((game|view)\.[jt]s|show\.json)$/.test(basename(path)))
    throw new InputError(`${path} is not an experience. Give a folder, in which the logic must be named game.ts.`);
  const folder = isFolder ? path : dirname(path);
  if (!sourceIn(folder, 'game') && !hasBundle(folder) && !hasShow(folder))
    throw new InputError(`${folder} is not an experience: it has no game.ts and no show.json.`);
  return folder;
}

/** A show.json beside a game.ts is only that game's data. */
export const isShow = (folder: string): boolean => hasShow(folder) && !sourceIn(folder, 'game') && !hasBundle(folder);

/** Compiles a built-in experience, a folder with a game.ts, or a show. It needs no node_modules of its own. An installed game is only read. */
export async function buildExperience(nameOrPath: string): Promise<Experience> {
  const folder = folderOf(nameOrPath);
  if (hasBundle(folder)) return { ...(await readBundle(folder)), folder, path: newPath() };
  if (isShow(folder)) return buildShow(folder);
  return compile(folder, { entryPoints: [sourceIn(folder, 'game') as string] }, sourceIn(folder, 'view'));
}

/** The built-in player, with a folder's show.json in it. `cue` asks it for a scene. */
export async function buildShow(folder: string, cue?: { id: string; scene: number }): Promise<Experience> {
  const show = await readShow(folder);
  const programme = JSON.stringify({ show, cue, shaders: await shaderInputsOf(folder, mediaOf(show)) });
  const contents = `import { showGame } from './logic.ts'; export default showGame(JSON.parse(${JSON.stringify(programme)}));`;
  return compile(folder, { stdin: { contents, resolveDir: SHOW_PLAYER } }, join(SHOW_PLAYER, 'look.ts'));
}

const newPath = (): string => `/experience/${randomUUID()}/`;

async function compile(folder: string, logic: BuildOptions, viewFile?: string): Promise<Experience> {
  const [game, view] = await Promise.all([
    bundle(/^(three|roomlight\/game)$/, { ...logic, platform: 'node', format: 'cjs', banner: { js: "'use strict';" } }),
    // The page provides its two through an import map.
    viewFile
      ? bundle(/^(three|roomlight\/view)$/, { entryPoints: [viewFile], format: 'esm' })
      : { code: EMPTY_VIEW, map: '' },
  ]);
  const missing = missingImportIn(view.code, view.map);
  if (missing) throw new BuildError(missing);
  return {
    name: basename(folder),
    folder,
    path: newPath(),
    gameCode: game.code,
    gameMap: game.map,
    viewCode: view.code,
    viewMap: view.map,
  };
}

/** `provided` matches the imports that whoever runs the code supplies. */
async function bundle(provided: RegExp, options: BuildOptions): Promise<{ code: string; map: string }> {
  try {
    const { outputFiles = [] } = await build({
      bundle: true,
      write: false,
      // Nothing is written. This makes the map's paths relative to the working folder, as those of errors are.
      outfile: resolve('bundle.js'),
      sourcemap: 'external',
      sourcesContent: false,
      logLevel: 'silent',
      tsconfigRaw: {},
      nodePaths: createRequire(import.meta.url).resolve.paths('three') ?? [],
      plugins: [
        {
          name: 'provided',
          setup(esbuild) {
            esbuild.onResolve({ filter: provided }, ({ path }) => ({ path, external: true }));
            esbuild.onResolve({ filter: /^roomlight\/game$/ }, () => ({ path: builtPath('api/game.js') }));
          },
        },
      ],
      ...options,
    });
    const textOf = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? '';
    return { code: textOf('.js'), map: textOf('.js.map') };
  } catch (error) {
    throw buildErrorOf(error);
  }
}

export function buildErrorOf(failure: unknown): BuildError {
  const [first] = (failure as Partial<BuildFailure>).errors ?? [];
  const { file, line } = first?.location ?? {};
  return new BuildError({ code: 'build', message: first?.text ?? messageOf(failure), file, line });
}
