export interface Token {
  text: string;
  /** In its file, from 1. What the host declares is on line 0. */
  line: number;
  /** Whether it follows the token before it with no space, which tells `#define F(x)` from `#define F (x)`. */
  isJoined?: boolean;
}

/** A mistake in a shader's file. */
export class ShaderError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const GAP = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|\\[ \t]*\n|[^\S\n]+|\0/;
const NUMBER = /0[xX][\da-fA-F]+[uU]?|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[fFuU]?/;
const OPERATOR = /<<=|>>=|\+\+|--|&&|\|\||\^\^|<<|>>|##|[-+*/%<>=!&|^]=/;
const TOKEN = new RegExp(`(${GAP.source})|${NUMBER.source}|[A-Za-z_$]\\w*|${OPERATOR.source}|[\\s\\S]`, 'g');

export const isName = (text: string): boolean => /^[A-Za-z_$]/.test(text);
export const isNumber = (text: string): boolean => /^\.?\d/.test(text);

/** The tokens of each line that has any, without comments. A line that ends in a backslash goes on. */
export function tokenLines(source: string): Token[][] {
  const lines: Token[][] = [[]];
  let line = 1;
  let isJoined = false;
  for (const [text, gap] of source.replace(/\r\n?/g, '\n').matchAll(TOKEN)) {
    if (text === '\n') lines.push([]);
    else if (gap === undefined) lines[lines.length - 1].push({ text, line, isJoined });
    isJoined = gap === undefined;
    line += text.split('\n').length - 1;
  }
  return lines.filter(({ length }) => length > 0);
}

/** Puts each token on the line that it came from, so that the compiler's complaints name the file's own lines. */
export function sourceOf(tokens: Token[]): string {
  let line = 0;
  const pieces = tokens.map((token) => {
    const start = line === 0 && token.line > 0 ? '\n#line 1\n' : '';
    const breaks = Math.max(0, token.line - Math.max(1, line));
    line = Math.max(line, token.line);
    return `${start}${'\n'.repeat(breaks)}${token.text} `;
  });
  return pieces.join('');
}

/** How tightly each operator between two operands binds. */
export const PRECEDENCE = new Map(
  ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((operators, level) =>
    operators.split(' ').map((operator) => [operator, level + 1] as const),
  ),
);
