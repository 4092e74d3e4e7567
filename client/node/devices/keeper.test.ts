import { expect, test } from 'vitest';
import { ManualClock } from '../../../tests/support/manual-clock.js';
import { Keeper } from './keeper.js';

test('a missing device is tried ever more slowly, is back within 5 s, and after a steady run within a quarter', async () => {
  const clock = new ManualClock();
  const tries = [];
  let isPlugged = false;
  const keeper = new Keeper(async () => {
    tries.push(clock.now());
    if (!isPlugged) throw new Error('Unplugged.');
    return { close: async () => {} };
  }, clock);
  await clock.advance(18);
  expect(tries).toEqual([0, 0.25, 0.75, 1.75, 3.75, 7.75, 12.75, 17.75]);
  isPlugged = true;
  await clock.advance(5);
  expect(keeper.fault).toEqual({ message: 'Unplugged.', endedAt: 22.75 });
  await clock.advance(60);
  keeper.fail(keeper.require(), new Error('Lost.'));
  await clock.advance(0.25);
  expect([tries.at(-1), keeper.device !== null]).toEqual([83.25, true]);
  await keeper.close();
});
