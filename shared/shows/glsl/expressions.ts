import { isName, isNumber, PRECEDENCE, type Token } from './tokens.js';
import {
  builtInCall,
  commonScalar,
  elementOf,
  isBuiltIn,
  isBuiltInType,
  promoted,
  scalarOf,
  vectorOf,
  widestOf,
} from './types.js';

export interface Value {
  type: string;
  isConstant: boolean;
}

/** An expression, with the places of its first and last tokens. */
interface Span extends Value {
  first: number;
  last: number;
}

/** The code is not GLSL from here on. The browser's compiler is left to say why. */
export class Unreadable extends Error {}

const ASSIGNING = /^([-+*/%&|^]|<<|>>)?=$/;
const GIVES_TRUTH = /^(\|\||\^\^|&&|[=!<>]=|<|>)$/;

/** Reads expressions, and writes out each conversion that desktop GLSL makes silently and WebGL does not. */
export class Expressions {
  protected at = 0;
  /** The innermost is the last. */
  protected readonly scopes = [new Map<string, Value>([['gl_FragCoord', { type: 'vec4', isConstant: false }]])];
  protected readonly structs = new Map<string, Map<string, string>>();
  /** The semicolon after each global struct that has no `isf_choose` yet. */
  protected readonly structEnds = new Map<string, Token>();
  protected readonly functions = new Map<string, { parameters: string[]; type: string }[]>();

  constructor(protected readonly tokens: Token[]) {}

  protected peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.text ?? '';
  }

  protected next(): Token {
    if (this.at >= this.tokens.length) throw new Unreadable();
    return this.tokens[this.at++];
  }

  protected take(text: string): boolean {
    return this.peek() === text && ++this.at > 0;
  }

  protected expect(text: string): void {
    if (!this.take(text)) throw new Unreadable();
  }

  protected isType(name: string): boolean {
    return isBuiltInType(name) || (this.structs.has(name) && !this.scopes.some((scope) => scope.has(name)));
  }

  /** '[]' after an array's brackets, and '' where there are none. */
  protected brackets(): string {
    if (!this.take('[')) return '';
    if (this.peek() !== ']') this.expression();
    this.expect(']');
    return '[]';
  }

  protected convert(span: Span, scalar: string): void {
    const type = promoted(span.type, scalar);
    if (type === span.type) return;
    this.tokens[span.first].text = `${type}(${this.tokens[span.first].text}`;
    this.tokens[span.last].text += ')';
    span.type = type;
  }

  protected expression(): Span {
    let span = this.assignment();
    while (this.take(',')) span = this.spanFrom(span.first, this.assignment().type, false);
    return span;
  }

  protected assignment(): Span {
    const left = this.binary(1);
    if (this.take('?')) {
      const chosen = this.expression();
      this.expect(':');
      const both = [chosen, this.assignment()];
      if (this.structs.has(chosen.type)) return this.choiceOfStructs(left, chosen);
      return this.spanFrom(left.first, this.unify(both), allConstant([left, ...both]));
    }
    if (!ASSIGNING.test(this.peek())) return left;
    this.next();
    this.convert(this.assignment(), scalarOf(left.type));
    return this.spanFrom(left.first, left.type, false);
  }

  /** WebGL has no `?:` for structs. A function chooses instead, so both sides are worked out. */
  private choiceOfStructs(condition: Span, { type, first, last }: Span): Span {
    const end = this.structEnds.get(type);
    if (end)
      end.text += ` ${type} isf_choose(bool isf_if, ${type} isf_a, ${type} isf_b) { if (isf_if) return isf_a; return isf_b; }`;
    this.structEnds.delete(type);
    this.tokens[condition.first].text = `isf_choose(${this.tokens[condition.first].text}`;
    for (const between of [first - 1, last + 1]) this.tokens[between].text = ',';
    this.tokens[this.at - 1].text += ')';
    return this.spanFrom(condition.first, type, false);
  }

  private spanFrom(first: number, type: string, isConstant: boolean): Span {
    return { type, isConstant, first, last: this.at - 1 };
  }

  private unify(spans: Span[]): string {
    const scalar = commonScalar(spans.map(({ type }) => type));
    for (const span of spans) this.convert(span, scalar);
    return widestOf(spans.map(({ type }) => type));
  }

  private binary(least: number): Span {
    let left = this.unary();
    for (let level = PRECEDENCE.get(this.peek()) ?? 0; level >= least; level = PRECEDENCE.get(this.peek()) ?? 0) {
      const { text } = this.next();
      const both = [left, this.binary(level + 1)];
      const type = text === '<<' || text === '>>' ? left.type : this.unify(both);
      left = this.spanFrom(left.first, GIVES_TRUTH.test(text) ? 'bool' : type, allConstant(both));
    }
    return left;
  }

  private unary(): Span {
    const first = this.at;
    if (['-', '+', '!', '~', '++', '--'].some((operator) => this.take(operator))) {
      const { type, isConstant } = this.unary();
      return this.spanFrom(first, type, isConstant);
    }
    let { type, isConstant } = this.primary();
    for (;;) {
      if (this.take('[')) {
        isConstant = this.expression().isConstant && isConstant;
        this.expect(']');
        type = elementOf(type);
      } else if (this.take('.')) {
        const { text } = this.next();
        if (this.peek() === '(') [type, isConstant] = ['int', this.givenArguments().length === 0];
        else type = this.structs.get(type)?.get(text) ?? vectorOf(scalarOf(type), text.length);
      } else if (!this.take('++') && !this.take('--')) return this.spanFrom(first, type, isConstant);
    }
  }

  private primary(): Value {
    const token = this.next();
    const { text } = token;
    if (text === '(') {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    if (text === 'true' || text === 'false') return { type: 'bool', isConstant: true };
    if (isNumber(text)) {
      if (/^\d+f$/i.test(text)) token.text = text.replace(/f/i, '.0');
      const isFloat = !/^0x/i.test(text) && /[.ef]/i.test(text);
      return { type: isFloat ? 'float' : /u$/i.test(text) ? 'uint' : 'int', isConstant: true };
    }
    if (!isName(text)) throw new Unreadable();
    if (this.isType(text)) return this.construction(text + this.brackets());
    if (this.peek() === '(') return this.call(token);
    return this.scopes.findLast((scope) => scope.has(text))?.get(text) ?? { type: '', isConstant: false };
  }

  private givenArguments(): Span[] {
    const given: Span[] = [];
    this.expect('(');
    if (this.peek() !== ')')
      do given.push(this.assignment());
      while (this.take(','));
    this.expect(')');
    return given;
  }

  private construction(type: string): Value {
    const given = this.givenArguments();
    const fields = [...(this.structs.get(type)?.values() ?? [])];
    for (const [i, span] of given.entries())
      this.convert(span, scalarOf(type.endsWith('[]') ? elementOf(type) : (fields[i] ?? '')));
    return { type, isConstant: allConstant(given) };
  }

  private call(name: Token): Value {
    const given = this.givenArguments();
    const types = given.map(({ type }) => type);
    const own = (this.functions.get(name.text) ?? []).filter(({ parameters }) => parameters.length === given.length);
    const fitting = (fits: (type: string, wanted: string) => boolean): (typeof own)[number] | undefined =>
      own.find(({ parameters }) => parameters.every((wanted, i) => !types[i] || fits(types[i], wanted)));
    const chosen =
      fitting((type, wanted) => type === wanted) ??
      fitting((type, wanted) => promoted(type, scalarOf(wanted)) === wanted);
    if (chosen) {
      for (const [i, span] of given.entries()) this.convert(span, scalarOf(chosen.parameters[i]));
      if (isBuiltIn(name.text)) name.text += '_own';
      return { type: chosen.type, isConstant: false };
    }
    const { scalar, type } = builtInCall(name.text, types);
    for (const span of given) this.convert(span, scalar);
    if (name.text === 'pow' && given[1]?.isConstant && !given[0].isConstant) name.text = 'isf_pow';
    return { type, isConstant: scalar !== '' && allConstant(given) };
  }
}

const allConstant = (values: Value[]): boolean => values.every(({ isConstant }) => isConstant);
