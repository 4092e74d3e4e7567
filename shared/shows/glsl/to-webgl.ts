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
    // As the specification spells it in one place.
    IMG_NORM_THIS_PIXEL: 'IMG_THIS_NORM_PIXEL',
    texture2DProj: 'textureProj',
    texture2DLodEXT: 'textureLod',
    texture2DGradEXT: 'textureGrad',
    sampler2DRect: 'sampler2D',
    double: 'float',
    attribute: 'in',
  }),
);

/** three sets any uniform that has one of these names. */
const SET_BY_THREE = /^(cameraPosition|isOrthographic|(model|view|modelView|projection|normal)Matrix)$/;

/** Desktop compilers multiply out a constant whole power, so shaders count on it for negative numbers too. */
const POWERS = ['float', 'vec2', 'vec3', 'vec4'].map(
  (type) => `${type} isf_pow(${type} x, ${type} y) {
    ${type} isWhole = step(fract(y), ${type}(0.0)), isOdd = isWhole * mod(y, 2.0);
    return pow(max(x, x * (1.0 - 2.0 * isWhole)), y) * (1.0 + isOdd * (sign(x) - 1.0));
  }`,
);
const PRECISIONS = ['float', 'int', 'sampler2D'].map((type) => `precision highp ${type};`);

/** What a variable of this name is called in the translated shader. */
export function variableName(name: string): string {
  return RESERVED.has(name) || isBuiltIn(name) || SET_BY_THREE.test(name) ? `${name}_` : name.replace(/_(?=_)/g, '_u');
}

/**
 * Turns desktop GLSL 1.20 into the GLSL ES 3.00 of WebGL 2, on the same lines. `prelude` holds what the host declares,
 * and `before` is a statement that runs ahead of the shader's own `main`.
 */
export function toWebGl(source: string, stage: Stage, prelude: string, before = ''): string {
  const tokens = [...preprocess(prelude).map(({ text }) => ({ text, line: 0 })), ...withOneOutput(preprocess(source))];
  for (const [i, token] of tokens.entries()) token.text = wordFor(token, tokens[i + 1]?.text ?? '', stage);
  const statements = new Statements(tokens);
  statements.readAll();
  const calls = [...statements.initialisers, 'isf_main'].map((name) => `${name}();`).join(' ');
  // Line 0 keeps a complaint about the prelude from naming an innocent line of the file.
  return [...PRECISIONS, ...POWERS, '#line 0', sourceOf(tokens), `void main() { ${before} ${calls} }`].join('\n');
}

/** `gl_FragData[0]` is another name for `gl_FragColor`. */
function withOneOutput(tokens: Token[]): Token[] {
  const startsAt = (i: number): boolean =>
    ['gl_FragData', '[', '0', ']'].every((text, k) => tokens[i + k]?.text === text);
  return tokens
    .map((token, i) => (startsAt(i) ? { ...token, text: 'gl_FragColor' } : token))
    .filter((_, i) => ![1, 2, 3].some((back) => startsAt(i - back)));
}

function wordFor({ text }: Token, following: string, stage: Stage): string {
  if (text === 'varying') return stage === 'vertex' ? 'out' : 'in';
  const isQualifier = /^(flat|smooth)$/.test(text) && /^(in|out|varying)$/.test(following);
  if (isQualifier || (following === '(' && isBuiltIn(text))) return text;
  return RENAMED.get(text) ?? variableName(text);
}
