import { SourceMap, type SourceMapping } from 'node:module';
import { LOOP_GUARD } from '../../shared/protocol/dev.js';

/** Up to the condition, as esbuild prints it. */
const LOOP_HEAD = /^(\s*)(?:(?:\} )?while \(|for \((?![^;]* (?:of|in) )[^;"'`{]*; )/;

/** A page cannot be interrupted from outside, so each loop of a compiled view is made to ask whether it may go on. */
export function guardLoops(code: string, sourceMap: string): string {
  if (!sourceMap) return code;
  const map = new SourceMap(JSON.parse(sourceMap));
  const at = (line: number, column: number): Partial<SourceMapping> => map.findEntry(line, column);
  const guarded = code.split('\n').map((text, line) => {
    const [head, indent] = LOOP_HEAD.exec(text) ?? [];
    if (!head) return text;
    // A line inside a template, such as a shader's loop, has no place of its own in the map.
    const [own, before] = [at(line, indent?.length ?? 0), at(line - 1, Number.MAX_SAFE_INTEGER)];
    if (own.originalLine === before.originalLine && own.originalColumn === before.originalColumn) return text;
    const rest = text.slice(head.length);
    return `${head}${LOOP_GUARD}()${rest.startsWith(';') ? '' : ', '}${rest}`;
  });
  return guarded.join('\n');
}
