import { expect, test } from 'vitest';
import { sampleRoom } from '../../shared/room/samples.js';
import { shareAWorld } from './carry-over.js';
import { relevel } from './corrections.js';

test.each([
  [{ up: [0.005, 1, 0] }, true],
  [{ up: [0.09, 1, 0] }, false],
  [{ up: [0, 1, 0.09] }, false],
  [{ floor: 'table-1' }, false],
])('a room that is levelled by %j shares the world of before: %s', async (request, isShared) => {
  const room = sampleRoom('tiny-bedroom');
  expect(shareAWorld(room, (await relevel(null, room, request)).room)).toBe(isShared);
});
