import { SourceMap } from 'node:module';

/** A line of an experience's own source. */
export interface SourcePlace {
  file: string;
  line: number;
}

/** Why a game stopped. */
export interface Fault extends Partial<SourcePlace> {
  code: 'build' | 'exception' | 'endless-loop';
  message: string;
}

/** The name that compiled logic has in stack traces. */
export const GAME_SCRIPT = 'roomlight-game.js';

export function describeGameFault({ file, line, message }: Pick<Fault, 'file' | 'line' | 'message'>): string {
  return file ? `${file}:${line}: ${message}` : message;
}

/** The first of some places in compiled code, counted from 0, that the designer wrote. */
export function firstOwnPlace(sourceMap: string, places: [line: number, column: number][]): SourcePlace | undefined {
  if (!sourceMap) return undefined;
  const map = new SourceMap(JSON.parse(sourceMap));
  for (const [line, column] of places) {
    const entry = map.findEntry(line, column);
    if ('originalSource' in entry && !/(^|[\\/])node_modules[\\/]/.test(entry.originalSource))
      return { file: entry.originalSource, line: entry.originalLine + 1 };
  }
  return undefined;
}

/** Where a stack trace last passed through the designer's own part of a script. */
export function placeInStack(stack: string, script: string, sourceMap: string): SourcePlace | undefined {
  const places = stack
    .split(`${script}:`)
    .slice(1)
    .map((rest) => /^(\d+):(\d+)/.exec(rest));
  return firstOwnPlace(
    sourceMap,
    places.flatMap((match) => (match ? [[Number(match[1]) - 1, Number(match[2]) - 1] as [number, number]] : [])),
  );
}

export function faultOf(error: unknown, gameMap: string): Fault {
  if (!(error instanceof Error)) return { code: 'exception', message: String(error) };
  const message = ['Error', 'InputError'].includes(error.name) ? error.message : `${error.name}: ${error.message}`;
  return { code: 'exception', message, ...placeInStack(error.stack ?? '', GAME_SCRIPT, gameMap) };
}
