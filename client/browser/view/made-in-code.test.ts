import { Box3 } from 'three';
import { expect, test } from 'vitest';
import { sculpt } from './sculpt.js';
import { tune } from './tune.js';

test('a sculpture has its pieces where they were put, and twins across X = 0', () => {
  const mesh = sculpt([
    { shape: 'box', color: 'red', size: [2, 1, 4], at: [3, 1, 0], turn: [0, Math.PI / 2, 0], pair: true },
  ]);
  const { min, max } = new Box3().setFromObject(mesh);
  expect([...min, ...max].map((value) => Math.round(10 * value) / 10)).toEqual([-5, 0.5, -1, 5, 1.5, 1]);
  expect(() => sculpt([{ shape: 'blob', color: 'red', size: 1 }])).toThrow(/"blob" is not a shape/);
});

test.each([
  ['A4', 440],
  ['C#5', 554],
  ['Bb2', 117],
])('%s sounds at %i Hz', (note, hertz) => {
  const second = tune(`${note} -`, { step: 0.5, voice: 'chip' }).subarray(0, 48_000);
  expect(Math.abs(second.filter((value, i) => value > 0 && second[i - 1] <= 0).length - hertz)).toBeLessThanOrEqual(1);
});

test('a loop is as long as its steps, and a wrong note is named', () => {
  expect(tune('C4+E4 . G4 -', { step: 0.25, loop: true }).length).toBe(48_000);
  expect(() => tune('C4 H2')).toThrow(/"H2" is not a note/);
});
