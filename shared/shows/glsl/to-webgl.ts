import { preprocess } from './preprocess.js';
import { Statements } from './statements.js';
import { sourceOf, type Token } from './tokens.js';
import { isBuiltIn, RESERVED } from './types.js';

export type Stage = 'vertex' | 'fragment';

const RENAMED = new Map(
  Object.entries({
    main: 'isf_main',
    gl_FragColor: 'isf_FragColor',
    vv_FragNormCoord: 'isf_FragNormCoord',
    vv_vertShaderInit: 'isf_vertShaderInit',
    sampler2DRect: 'sampler2D',
    double: 'float',
    attribute: 'in',
  }),
);

/** three sets any uniform that has one of these names. */
const SET_BY_THREE = /^(cameraPosition|isOrthographic|(model|view|modelView|projection|normal)Matrix)$/;

/** What a variable of this name is called in the translated shader. */
export function variableName(name: string): string {
  return RESERVED.has(name) || isBuiltIn(name) || SET_BY_THREE.test(name) ? `${name}_` : name.replace(/_(?=_)/g, '_u');
}

/**
 * Turns desktop GLSL 1.20 into the GLSL ES 3.00 of WebGL 2, on the same lines. `prelude` holds what the host declares,
 * and `before` is a statement that runs ahead of the shader's own `main`.
 */
export function toWebGl(source: string, stage: Stage, prelude: string, before = ''): string {
  const tokens = [...preprocess(prelude).map(({ text }) => ({ text, line: 0 })), ...preprocess(source)];
  for (const [i, token] of tokens.entries()) token.text = wordFor(token, tokens[i + 1]?.text ?? '', stage);
  const statements = new Statements(tokens);
  statements.readAll();
  const calls = [...statements.initialisers, 'isf_main'].map((name) => `${name}();`).join(' ');
  return `precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n${sourceOf(tokens)}\nvoid main() { ${before} ${calls} }`;
}

function wordFor({ text }: Token, following: string, stage: Stage): string {
  if (text === 'varying') return stage === 'vertex' ? 'out' : 'in';
  const isQualifier = /^(flat|smooth)$/.test(text) && /^(in|out|varying)$/.test(following);
  if (isQualifier || (following === '(' && isBuiltIn(text))) return text;
  return RENAMED.get(text) ?? variableName(text);
}
