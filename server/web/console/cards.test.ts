import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternSchema } from '../../../shared/protocol/calls.js';
import { focusCard, nameCard } from './cards.js';
import { canLetter } from './lettering.js';

const covers = (pattern, x, y) => pattern.filter(({ columns, rows }) => columns[x] && rows[y]);

test('a card is a valid pattern whose layers never overlap, whatever the name and the display', () => {
  const size = fc.record({ width: fc.integer({ min: 640, max: 4096 }), height: fc.integer({ min: 400, max: 2400 }) });
  fc.assert(
    fc.property(size, fc.string({ unit: 'grapheme', minLength: 1, maxLength: 40 }), (display, name) => {
      for (const pattern of [nameCard(display, name), focusCard(display)]) {
        patternSchema.parse(pattern);
        const share = (a, b) => a.some((isSet, i) => isSet && b[i]);
        const clashes = pattern.filter((a, i) =>
          pattern.slice(0, i).some((b) => share(a.rows, b.rows) && share(a.columns, b.columns)),
        );
        expect(clashes).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a name reads upright and from the left, without its accents', () => {
  const pattern = nameCard({ width: 30, height: 13 }, 'lé 7');
  const rows = Array.from({ length: 7 }, (_, y) =>
    Array.from({ length: 23 }, (_, x) => (covers(pattern, x + 3, y + 3).length > 0 ? '#' : '.')).join(''),
  );
  expect(rows).toEqual([
    '#.....#####.......#####',
    '#.....#...............#',
    '#.....#..............#.',
    '#.....####...........#.',
    '#.....#.............#..',
    '#.....#.............#..',
    '#####.#####.........#..',
  ]);
  expect([canLetter('Süd 2'), canLetter('北')]).toEqual([true, false]);
});
