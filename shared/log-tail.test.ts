import { pino } from 'pino';
import { expect, test } from 'vitest';
import { logTail } from './log-tail.js';

test('the tail keeps the newest thousand lines, and shortens long ones', () => {
  const log = pino({ name: 'master' }, logTail);
  for (let line = 0; line < 1500; line++) log.info(`Line ${line}`);
  log.warn('x'.repeat(100_000));
  const entries = logTail.entries();
  expect([entries.length, entries[0].msg]).toEqual([1000, 'Line 501']);
  expect(entries.at(-1)).toMatchObject({ level: 40, name: 'master', msg: `${'x'.repeat(2000)}…` });
});
