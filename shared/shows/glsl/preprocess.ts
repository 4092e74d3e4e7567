import { evaluate } from './arithmetic.js';
import { ShaderError, type Token, tokenLines } from './tokens.js';

const MOST_TOKENS = 200_000;

interface Macro {
  parameters: string[] | null;
  body: Token[];
}

/** A token, with the macros that made it and so may not be expanded in it again. */
type Expanded = Token & { from?: string[] };

/**
 * Carries out a shader's directives as desktop GLSL 1.20 would. The browser could do so too, but the types of
 * expressions are known only once their macros are expanded.
 */
export function preprocess(source: string): Token[] {
  const macros = new Macros();
  const conditions: { isOn: boolean; wasOn: boolean }[] = [];
  const done: Token[][] = [];
  let pending: Token[] = [];
  for (const tokens of tokenLines(source)) {
    const isOn = conditions.every((each) => each.isOn);
    if (tokens[0].text !== '#') {
      if (isOn) for (const token of tokens) pending.push(token);
      continue;
    }
    done.push(macros.expand(pending));
    pending = [];
    const [{ line }, directive, ...rest] = tokens;
    const word = directive?.text ?? '';
    if (word === 'if' || word === 'ifdef' || word === 'ifndef') {
      const holds = isOn && (word === 'if' ? macros.holds(rest, line) : macros.has(rest[0]) === (word === 'ifdef'));
      conditions.push({ isOn: holds, wasOn: holds || !isOn });
    } else if (word === 'elif' || word === 'else' || word === 'endif') {
      const open = conditions.pop();
      if (!open) throw new ShaderError(`#${word} has no #if`, line);
      const holds = word !== 'endif' && !open.wasOn && (word === 'else' || macros.holds(rest, line));
      if (word !== 'endif') conditions.push({ isOn: holds, wasOn: holds || open.wasOn });
    } else if (isOn && rest.length > 0) {
      if (word === 'define') macros.define(rest);
      if (word === 'undef') macros.forget(rest[0]);
      if (word === 'include') throw new ShaderError('#include is no part of ISF', line);
      if (word === 'error') throw new ShaderError(rest.map(({ text }) => text).join(' '), line);
    }
  }
  return [...done, macros.expand(pending)].flat().map(({ text, line }) => ({ text, line }));
}

class Macros {
  private readonly known = new Map<string, Macro>([
    ['__VERSION__', { parameters: null, body: [{ text: '120', line: 0 }] }],
  ]);
  private made = 0;

  has(name?: Token): boolean {
    return this.known.has(name?.text ?? '');
  }

  forget({ text }: Token): void {
    this.known.delete(text);
  }

  define([name, ...rest]: Token[]): void {
    const end = rest[0]?.text === '(' && rest[0].isJoined ? rest.findIndex(({ text }) => text === ')') : -1;
    const parameters = end < 0 ? null : rest.slice(1, end).flatMap(({ text }) => (text === ',' ? [] : text));
    this.known.set(name.text, { parameters, body: rest.slice(end + 1) });
  }

  holds(condition: Token[], line: number): boolean {
    const text = condition.map((token) => token.text).join(' ');
    const decided = text.replace(/\bdefined (?:\( (\w+) \)|(\w+))/g, (_, a, b) => `${Number(this.known.has(a ?? b))}`);
    const words = this.expand(tokenLines(decided).flat()).map((token) => token.text);
    const value = evaluate(words, () => 0);
    if (Number.isNaN(value)) throw new ShaderError('the condition cannot be read', line);
    return value !== 0;
  }

  expand(tokens: Expanded[]): Expanded[] {
    const waiting = tokens.toReversed();
    const result: Expanded[] = [];
    for (let token = waiting.pop(); token; token = waiting.pop()) {
      const { text, line, from = [] } = token;
      const macro = from.includes(text) ? undefined : this.known.get(text);
      if (!macro || (macro.parameters && waiting.at(-1)?.text !== '(')) {
        result.push(token);
        continue;
      }
      const given = macro.parameters ? takeArguments(waiting, line) : [];
      const within = [...from, text];
      const replaced = macro.body.flatMap((part, i): Expanded[] => {
        const argument = given[macro.parameters?.indexOf(part.text) ?? -1];
        if (!argument) return [{ text: part.text, line }];
        const isPasted = macro.body[i - 1]?.text === '##' || macro.body[i + 1]?.text === '##';
        return isPasted ? argument : this.expand(argument);
      });
      this.made += replaced.length + 1;
      if (this.made > MOST_TOKENS) throw new ShaderError(`its macros make over ${MOST_TOKENS} words`, line);
      for (const part of pasted(replaced).reverse())
        waiting.push({
          text: part.text,
          line: part.line,
          from: part.from ? [...new Set([...part.from, ...within])] : within,
        });
    }
    return result;
  }
}

/** From a stack whose top is the opening bracket. */
function takeArguments(waiting: Expanded[], line: number): Expanded[][] {
  const given: Expanded[][] = [[]];
  waiting.pop();
  for (let depth = 0, token = waiting.pop(); token; token = waiting.pop()) {
    if (depth === 0 && token.text === ')') return given;
    depth += Number(token.text === '(') - Number(token.text === ')');
    if (depth === 0 && token.text === ',') given.push([]);
    else given[given.length - 1].push(token);
  }
  throw new ShaderError('a macro’s bracket is never closed', line);
}

function pasted(tokens: Expanded[]): Expanded[] {
  const result: Expanded[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const before = tokens[i].text === '##' && result.pop();
    result.push(before ? { ...before, text: before.text + (tokens[++i]?.text ?? '') } : tokens[i]);
  }
  return result;
}
