import { expect, it } from 'vitest';
import { LastFailure } from './last-failure.js';

const link = (name) => ({ name, connected: true, faults: [] });

it.each([
  ['drops out', { connected: false }],
  ['loses its sensor', { faults: [{ state: 'down' }] }],
])('is an error only until a unit that %s is back', (_, mishap) => {
  const links = { a: link('a'), b: link('b') };
  const failure = new LastFailure({ linkOf: (name) => links[name] });
  const note = failure.watch([links.a, links.b]);
  Object.assign(links.b, mishap);
  note('Unit b failed.');
  expect([failure.error, failure.recovery]).toEqual(['Unit b failed.', null]);
  links.b = link('b');
  expect([failure.error, failure.recovery]).toEqual([null, expect.stringContaining('b fell out')]);
  links.b.connected = false;
  expect([failure.error, failure.recovery]).toEqual(['Unit b failed.', null]);
});

it('keeps an error that no unit caused until the next job', () => {
  const failure = new LastFailure({ linkOf: link });
  failure.watch([link('a')])('The disk is full.');
  expect(failure.error).toBe('The disk is full.');
  failure.watch([]);
  expect(failure.error).toBeNull();
});
