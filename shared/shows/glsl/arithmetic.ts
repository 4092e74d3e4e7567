import { isNumber, PRECEDENCE } from './tokens.js';

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  '||': (a, b) => a !== 0 || b !== 0,
  '&&': (a, b) => a !== 0 && b !== 0,
  '|': (a, b) => a | b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};
const { floor, ceil, round, min, max, abs, sqrt, pow, log2 } = Math;
const FUNCTIONS = new Map(Object.entries({ floor, ceil, round, min, max, abs, sqrt, pow, log2 }));

/** The value of an `#if`'s condition or of a pass's size. NaN if it cannot be read. */
export function evaluate(words: string[], valueFor: (name: string) => number): number {
  let at = 0;
  const take = (word: string): boolean => words[at] === word && ++at > 0;
  const closed = (value: number): number => (take(')') ? value : Number.NaN);

  function operand(): number {
    if (take('-')) return -operand();
    if (take('+')) return operand();
    if (take('!')) return Number(operand() === 0);
    if (take('(')) return closed(chain(1));
    const word = words[at++];
    if (word === undefined) return Number.NaN;
    if (isNumber(word)) return Number(word.replace(/^([\d.]+)[fu]$/i, '$1'));
    if (!take('(')) return valueFor(word);
    const given = [chain(1)];
    while (take(',')) given.push(chain(1));
    return closed(FUNCTIONS.get(word)?.(...(given as [number, number])) ?? Number.NaN);
  }

  function chain(least: number): number {
    let value = operand();
    for (let level = PRECEDENCE.get(words[at]) ?? 0; level >= least; level = PRECEDENCE.get(words[at]) ?? 0) {
      const operate = OPERATORS[words[at++]];
      value = Number(operate?.(value, chain(level + 1)));
    }
    return value;
  }

  const value = chain(1);
  return at === words.length ? value : Number.NaN;
}
