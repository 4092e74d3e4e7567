import { Expressions, Unreadable } from './expressions.js';
import { isName, type Token } from './tokens.js';
import { isBuiltIn, scalarOf } from './types.js';

const QUALIFIER = /^(const|uniform|in|out|inout|centroid|invariant|flat|smooth|lowp|mediump|highp)$/;

/** Reads a whole shader, and rewrites in place the declarations that only desktop GLSL takes. */
export class Statements extends Expressions {
  /** The functions that give global variables their values, which WebGL allows only for constants. */
  readonly initialisers: string[] = [];
  private returned = '';

  /** It stops where the code is not GLSL. */
  readAll(): void {
    try {
      while (this.at < this.tokens.length) this.statement();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  }

  private statement(): void {
    if (this.take(';')) {
      if (this.scopes.length === 1) this.tokens[this.at - 1].text = '';
    } else if (this.take('{')) {
      this.inScope(() => {
        while (!this.take('}')) this.statement();
      });
    } else if (this.take('for')) this.inScope(() => this.loop());
    else if (this.take('if') || this.take('while') || this.take('switch')) {
      this.expect('(');
      this.expression();
      this.expect(')');
      this.statement();
    } else if (this.take('else') || this.take('do')) this.statement();
    else if (this.take('case') || this.take('default')) while (this.next().text !== ':');
    else if (this.peek() === 'precision') for (const token of this.upTo(';')) token.text = '';
    else if (this.startsDeclaration()) this.declaration();
    else {
      const isReturn = this.take('return');
      const value = this.peek() === ';' ? null : this.expression();
      if (value && isReturn) this.convert(value, scalarOf(this.returned));
      this.expect(';');
    }
  }

  private upTo(text: string): Token[] {
    const first = this.at;
    while (this.next().text !== text);
    return this.tokens.slice(first, this.at);
  }

  private inScope(read: () => void): void {
    this.scopes.push(new Map());
    read();
    this.scopes.pop();
  }

  private loop(): void {
    this.expect('(');
    this.statement();
    for (const end of [';', ')']) {
      if (this.peek() !== end) this.expression();
      this.expect(end);
    }
    this.body();
  }

  /** In a block of its own, since desktop compilers let it declare a parameter's or a counter's name again. */
  private body(ending = ''): void {
    const first = this.at;
    const isBlock = this.peek() === '{';
    this.statement();
    if (!isBlock) return;
    this.tokens[first].text += '{';
    this.tokens[this.at - 1].text += `${ending}}`;
  }

  private startsDeclaration(): boolean {
    const word = this.peek();
    return QUALIFIER.test(word) || word === 'struct' || (this.isType(word) && this.peek(1) !== '(');
  }

  private qualifiers(): Token[] {
    const found: Token[] = [];
    while (QUALIFIER.test(this.peek())) found.push(this.next());
    return found;
  }

  private type(): string {
    if (!this.take('struct')) return this.next().text + this.brackets();
    const name = this.peek() === '{' ? `struct ${this.at}` : this.next().text;
    const fields = new Map<string, string>();
    this.structs.set(name, fields);
    this.expect('{');
    while (!this.take('}')) {
      this.qualifiers();
      const type = this.type();
      do fields.set(this.next().text, type + this.brackets());
      while (this.take(','));
      this.expect(';');
    }
    return name;
  }

  private declaration(): void {
    const qualifiers = this.qualifiers();
    const isGlobalStruct = this.peek() === 'struct' && this.scopes.length === 1;
    const type = this.type();
    if (this.peek(1) === '(') this.routine(type);
    else {
      if (this.peek() !== ';')
        do this.variable(type, qualifiers);
        while (this.take(','));
      this.expect(';');
      if (isGlobalStruct) this.structEnds.set(type, this.tokens[this.at - 1]);
    }
  }

  private variable(baseType: string, qualifiers: Token[]): void {
    const { text: name } = this.next();
    if (!isName(name)) throw new Unreadable();
    const type = baseType + this.brackets();
    const isGlobal = this.scopes.length === 1;
    if (this.peek() === '=') {
      const equals = this.next();
      const value = this.assignment();
      this.convert(value, scalarOf(type));
      for (const each of qualifiers)
        if (each.text === 'uniform' || (each.text === 'const' && !value.isConstant)) each.text = '';
      if (isGlobal && !value.isConstant) {
        // The function stands where the value did, so that no line moves.
        const initialiser = `isf_initialise${this.initialisers.length}`;
        this.initialisers.push(initialiser);
        equals.text = `; void ${initialiser}() { ${name} =`;
        // A spare variable takes up the comma or the semicolon that follows.
        this.tokens[this.at - 1].text += `; } ${baseType} ${initialiser}End`;
      }
    }
    this.scopes.at(-1)?.set(name, { type, isConstant: qualifiers.some(({ text }) => text === 'const') });
  }

  private routine(type: string): void {
    const name = this.next();
    const parameters: string[] = [];
    this.functions.set(name.text, [...(this.functions.get(name.text) ?? []), { parameters, type }]);
    if (isBuiltIn(name.text)) name.text += '_own';
    this.expect('(');
    this.inScope(() => {
      this.take('void');
      while (!this.take(')')) {
        this.qualifiers();
        const baseType = this.type();
        const parameter = isName(this.peek()) ? this.next().text : '';
        parameters.push(baseType + this.brackets());
        this.scopes.at(-1)?.set(parameter, { type: parameters[parameters.length - 1], isConstant: false });
        this.take(',');
      }
      this.returned = type;
      // Desktop compilers only warn of a function that returns nothing.
      this.body(scalarOf(type) ? `return ${type}(0);` : '');
    });
  }
}
