import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { LOOP_GUARD } from '../../shared/protocol/dev.js';
import { guardLoops } from './guard-loops.js';

async function run(source) {
  const { code, map } = await transform(source, { sourcemap: true });
  let turns = 0;
  const guard = () => {
    if (++turns > 1000) throw new Error('endless');
    return true;
  };
  return new Function(LOOP_GUARD, `let result;${guardLoops(code, map)};return result`)(guard);
}

test.each([
  'for (;;);',
  'let i = 0; while (i < 1) { i--; }',
  'do {} while (true);',
  '(() => { for (let i = 0; i < 5; i--) {} })()',
])('%s is ended', (source) => expect(run(source)).rejects.toThrow('endless'));

test('loops that end do as they did, and a shader’s text is left alone', async () => {
  const shader = '\nfor (int i = 0; i < 3; i++) {\n  while (a) {}\n}';
  const source = `result = [\`${shader}\`]; for (const a of [1, 2]) result.push(a); for (let i = 0, n = 2; i < n; i++) result.push(i);`;
  expect(await run(source)).toEqual([shader, 1, 2, 0, 1]);
});
