import { expect, test } from 'vitest';
import traps from '../experiences/traps/game.js';
import { buildRoom } from '../server/reconstruction/build-room.js';
import { GameRuntime } from '../shared/game/runtime.js';
import { install } from '../simulator/installation.js';
import { Person } from '../simulator/people/person.js';
import { trueRig } from './harness/against-truth.js';
import { scanAll } from './harness/true-surfaces.js';

test('the simulated player reaches what a game calls reachable in the demo’s room, and so fetches every gem', async () => {
  const installation = install({ units: 3 });
  const rig = trueRig(installation);
  const game = new GameRuntime(traps, { room: await buildRoom(rig, await scanAll(installation)), rig, seed: 1 });
  const person = new Person(installation, [0.3, 0, 0.3], undefined, { isNimble: true });
  /** Where the palm or the sole is when it lands, or null. */
  const reach = ({ position: point, normal }) => {
    const contactAt = person.act({ do: 'touch', point, normal }, Math.max(0, person.freeAt));
    return contactAt === null ? null : person.stateAt(contactAt).body;
  };

  const spots = Array.from({ length: 150 }, () => game.room.findSpot({ radius: 0.1, reachable: true }));
  expect(spots.filter((spot) => !reach(spot)).map(({ position }) => position)).toEqual([]);

  let fetched = 0;
  for (let gems = 0; gems < 18; gems++) {
    while (!(game.all('gem')[0]?.age > 1)) game.step();
    const [gem] = game.all('gem');
    const { head, capsules } = reach(game.room.nearest(gem));
    game.input({ type: 'players', players: [{ id: 1, head }] });
    game.input({
      type: 'particles',
      sensor: 'body',
      particles: Float32Array.from(capsules.flatMap(({ to }, id) => [id, ...to, 0, 0, 0])),
    });
    game.step();
    if (!game.get('gem', gem.id)) fetched++;
    game.input({ type: 'particles', sensor: 'body', particles: new Float32Array() });
  }
  expect(fetched).toBe(18);
});
