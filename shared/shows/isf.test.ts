import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate } from './glsl/arithmetic.js';
import { toWebGl } from './glsl/to-webgl.js';
import { ShaderError } from './glsl/tokens.js';
import { readIsfHeader } from './isf-header.js';
import { isfProgram } from './isf-program.js';
import { cannotPlay } from './media.js';

const linesOf = (source) => toWebGl(source, 'fragment', '').split('#line 1\n')[1].split('\n');
const translated = (source) => linesOf(source).slice(0, -1).join('').replaceAll(' ', '');

test.each([
  ['void f(float x) { x = x * 2 + 1 / 2; }', 'x=x*float(2)+float(1/2);'],
  ['float f(int i) { return i > 0 ? 1 : pow(i, 2); }', 'i>0?float(1):isf_pow(float(i),float(2))'],
  ['vec2 f(ivec2 a) { return a.yx; }', 'returnvec2(a.yx);'],
  ['void f(int i) { i = max(i, 1) % 2; }', 'i=max(i,1)%2;'],
  ['struct S { float a; int b; }; void f() { S s = S(1, 2); s.a += s.b; }', 'S(float(1),2);s.a+=float(s.b);'],
  [
    '#define HALF(x) x / 2\n#ifdef GL_ES\nwrong\n#elif __VERSION__ <= 120\nfloat a = HALF(1.0);\n#endif',
    'floata=1.0/float(2);',
  ],
  [
    'float round(float x) { return x; } void f() { round(1); round(vec2(1.0)); }',
    'round_own(float(1));round(vec2(1.0));',
  ],
  ['void f(float sample, float length) { const float a = length; }', '(floatsample_,floatlength_){{floata=length_;}}'],
  ['uniform float t; float a = t, b = 1.0;', 'floata;voidisf_initialise0(){a=t;}floatisf_initialise0End,b=1.0;'],
  ['const float a = pow(2.0, 3.0); float f(float x) { return pow(x, 3.0) + pow(a, x); }', 'isf_pow(x,3.0)+pow(a,x)'],
  ['const float a = pow(2.0, 3.0);', 'constfloata=pow(2.0,3.0);'],
  ['float f(float x) { float x; }', '(floatx){{floatx;}returnfloat(0);}'],
  ['void f() { for (int i; ; ) { float i; } }', '(inti;;){{floati;}}'],
  ['struct S { int d; }; S f(S a, S b) { return a.d < b.d ? a : b; }', 'returnisf_choose(a.d<b.d,a,b);'],
  ['struct ray { float a; }; void f(ray ray) { ray.a = 1; }', 'ray.a=float(1);'],
  [
    'void f(sampler2D s) { gl_FragData[0] = texture2DLodEXT(s, vec2(0), 1); }',
    'isf_FragColor=textureLod(s,vec2(0),float(1));',
  ],
])('desktop GLSL becomes what WebGL takes: %s', (source, expected) => {
  expect(translated(source)).toContain(expected);
});

test('code stays on its line, past comments, macros and Windows line ends', () => {
  const source = '/* a\r\nb */\r\n#define TWO \\\r\n  2.0\r\n// c\r\nfloat marked = TWO;\r\n';
  expect(linesOf(source).findIndex((line) => line.includes('marked'))).toBe(5);
});

test('any jumble of GLSL is translated or refused with a line, and a macro cannot grow without end', () => {
  const words = '\n #define #if #else #endif A B A( ( ) { } [ ] , ; = + ? : . 1 2.0 float struct for const ## /*'.split(
    ' ',
  );
  const jumble = fc.array(fc.constantFrom(...words), { maxLength: 40, size: 'max' }).map((parts) => parts.join(' '));
  const property = fc.property(jumble, (source) => {
    try {
      expect(toWebGl(source, 'fragment', '')).toContain('void main()');
    } catch (error) {
      expect(error).toBeInstanceOf(ShaderError);
    }
  });
  fc.assert(property, { seed: 17, numRuns: 1000 });
  const doubling = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`).join('');
  expect(() => toWebGl(`${doubling}M40`, 'fragment', '')).toThrow('its macros make over');
});

test('a header is read as its hosts read it, in either version', () => {
  const header = readIsfHeader(`// By someone\n/*\n{ "DESCRIPTION": "two\nlines, http://a",
    "INPUTS": [{ "NAME": "on", "TYPE": "bool", "DEFAULT": "YES" }, { "NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0, 0] },
      { "NAME": "at", "TYPE": "point2d", "MIN": [0, 0], "MAX": [2, 4] },], // a note
    "PERSISTENT_BUFFERS": { "last": { "WIDTH": "floor($WIDTH/2)" } }, "PASSES": [{ "TARGET": "last" }, {}] }*/`);
  expect(header.inputs.map((input) => input.default)).toEqual([[1], [1, 0, 0, 1], [1, 2]]);
  expect(header).toMatchObject({ isPersistent: true, passes: [{ width: 'floor($WIDTH/2)' }, { target: null }] });
  expect(evaluate('max ( floor ( $WIDTH / 2 ) - 1 - 1 , 1.0 )'.split(' '), () => 11)).toBe(3);
  expect(() => readIsfHeader('/*{\n"A": 1\n"B": 2 }*/')).toThrow(expect.objectContaining({ line: 3 }));
  expect(() => readIsfHeader('void main() {}')).toThrow('starts with a comment of JSON');
});

test('a picture is read without mipmaps where the shader chooses the place', () => {
  const program = isfProgram('', 'fragment', readIsfHeader('/*{}*/')).replaceAll(' ', '');
  expect(program).toContain('returntextureLod(image,at,0.0);');
  expect(program).not.toContain('texture(image,at');
});

test('the command that converts a video keeps its name as text', () => {
  expect(cannotPlay('a/my film.mov', 'why')).toMatch(/-i "my film.mov" .* "my film-h264.mp4"$/);
  expect(cannotPlay("-$(it's).mov", 'why')).toContain("-i './-$(it'\\''s).mov' ");
});
