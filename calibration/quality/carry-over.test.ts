import { expect, test } from 'vitest';
import { withoutDevices } from './carry-over.js';
import { problem } from './problems.js';
import { unsolvedReport } from './summarise.js';

test('a removed unit takes its own figures and problems out of the report, and leaves the rest', () => {
  const problems = ['a', 'b'].map((name) => problem('stretched', 'warn', [name], name));
  const [overlaps, links] = [[{ projectors: ['a', 'b'] }], [{ sensors: ['a', 'b'] }]];
  const report = { verdict: 'warn', projectors: ['a', 'b'].map(unsolvedReport), overlaps, links, problems };
  expect(withoutDevices(report, ['b'])).toEqual({
    verdict: 'warn',
    projectors: [unsolvedReport('a')],
    overlaps: [],
    links: [],
    problems: [problems[0]],
  });
});
