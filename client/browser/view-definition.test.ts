import { expect, test } from 'vitest';
import { defineView } from './view-definition.js';

test('a misspelt field of a view is named', () => {
  expect(() => defineView({ surface: { floor: 'teal' } })).toThrow(/no field "surface".*surfaces/);
});
