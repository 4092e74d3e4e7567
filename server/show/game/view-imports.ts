import { readFileSync } from 'node:fs';
import { builtPath } from '../../package-paths.js';
import { type Fault, firstOwnPlace } from './source-places.js';

/** What a page's import map gives a view. */
const PROVIDED: Record<string, string> = { three: 'app/three.js', 'roomlight/view': 'app/view.js' };
/** As esbuild prints one. */
const IMPORT = /^import (?:([\w$]+),? )?(?:\{([^}]*)\} )?from "(three|roomlight\/view)";$/gm;

const wordsOf = (list: string): string[][] =>
  list.split(',').flatMap((entry) => (entry.trim() ? [entry.trim().split(' as ')] : []));

function exportsOf(module: string): string[] {
  const list = readFileSync(builtPath(PROVIDED[module]), 'utf8').match(/\bexport\{([^}]*)\}/)?.[1] ?? '';
  return wordsOf(list).map(([own, exported = own]) => exported);
}

/** A name that a compiled view imports and a page does not have, for which the page would refuse the whole view. */
export function missingImportIn(code: string, sourceMap: string): Fault | null {
  for (const { 1: asDefault, 2: list = '', 3: module, index } of code.matchAll(IMPORT)) {
    const known = exportsOf(module);
    const wanted = [...(asDefault ? ['default'] : []), ...wordsOf(list).map(([name]) => name)];
    const missing = wanted.find((name) => !known.includes(name));
    if (!missing) continue;
    const line = code.slice(0, index).split('\n').length - 1;
    return {
      code: 'build',
      message: `"${module}" has no export "${missing}".`,
      ...firstOwnPlace(sourceMap, [[line, 0]]),
    };
  }
  return null;
}
