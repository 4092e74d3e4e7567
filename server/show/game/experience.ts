import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, build } from 'esbuild';
import { InputError, messageOf } from '../../../shared/errors.js';
import { builtPath, PACKAGE_ROOT } from '../../package-paths.js';
import { hasBundle, readBundle } from './bundle-file.js';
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
      `There is no experience "${nameOrPath}". Give a folder with a game.ts, or one of: ${builtInExperiences().join(', ')}.`,
    );
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !/^(game|view)\.[jt]s$/.test(basename(path)))
    throw new InputError(`${path} is not an experience. Give a folder, in which the logic must be named game.ts.`);
  const folder = isFolder ? path : dirname(path);
  if (!sourceIn(folder, 'game') && !hasBundle(folder))
    throw new InputError(`${folder} is not an experience: it has no game.ts.`);
  return folder;
}

/** Compiles a built-in experience, or a folder with a game.ts. It needs no node_modules of its own. An installed one is only read. */
export async function buildExperience(nameOrPath: string): Promise<Experience> {
  const folder = folderOf(nameOrPath);
  const path = `/experience/${randomUUID()}/`;
  if (hasBundle(folder)) return { ...(await readBundle(folder)), folder, path };
  const [gameFile, viewFile] = [sourceIn(folder, 'game') as string, sourceIn(folder, 'view')];
  const [game, view] = await Promise.all([
    bundle(gameFile, /^(three|roomlight\/game)$/, { platform: 'node', format: 'cjs', banner: { js: "'use strict';" } }),
    // The page provides its two through an import map.
    viewFile ? bundle(viewFile, /^(three|roomlight\/view)$/, { format: 'esm' }) : { code: EMPTY_VIEW, map: '' },
  ]);
  const missing = missingImportIn(view.code, view.map);
  if (missing) throw new BuildError(missing);
  return {
    name: basename(folder),
    folder,
    path,
    gameCode: game.code,
    gameMap: game.map,
    viewCode: view.code,
    viewMap: view.map,
  };
}

/** `provided` matches the imports that whoever runs the code supplies. */
async function bundle(entry: string, provided: RegExp, options: BuildOptions): Promise<{ code: string; map: string }> {
  try {
    const { outputFiles = [] } = await build({
      entryPoints: [entry],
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
