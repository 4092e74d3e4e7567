import { gameRoom } from '../../../shared/mapping/game-room.js';
import type { SpotQuery } from '../../../shared/mapping/spot-query.js';
import { seededRandom } from '../../../shared/math/random.js';
import { maxBy, median } from '../../../shared/math/statistics.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { testRooms } from '../../../tests/harness/mapping-rooms.js';
import type { Figure } from '../../../tests/harness/measure.js';

const CALLS = 300;
const ENTITIES = 10;

/** The cost of `findSpot` among ten entities, with four virtual units where a room has no rig. A tenth of a tick is 1.67 ms. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for await (const { name, room, rig } of testRooms()) {
    const obstacles: { position: Vec3; radius: number }[] = [];
    const mapped = gameRoom(
      { room, rig: rig ?? virtualRig(room) },
      { obstacles: () => obstacles, players: () => [], random: seededRandom(1) },
    );
    const [x, y, z] = mapped.findSpot({ on: 'floor', reachable: true, lit: false })?.position ?? [0, 0, 0];
    const player = { head: [x, y + 1.7, z] as Vec3 };
    for (let i = 0; i < ENTITIES; i++) obstacles.push(...[mapped.findSpot() ?? []].flat());
    const queries: Record<string, SpotQuery> = {
      anywhere: {},
      touchable: { on: ['floor', 'wall'], radius: 0.2, reachable: true },
      'in view': { on: 'wall', inViewOf: player, awayFrom: player },
      'within reach': { withinReachOf: player },
      scored: { score: ({ position }) => position[1] },
      'no place': { on: ['floor', 'wall'], radius: 0.2, score: () => Number.NEGATIVE_INFINITY },
    };
    const costs = Object.entries(queries).map(([kind, query]) => {
      for (let call = 0; call < CALLS; call++) mapped.findSpot(query);
      const start = process.cpuUsage();
      for (let call = 0; call < CALLS; call++) mapped.findSpot(query);
      const { user, system } = process.cpuUsage(start);
      return { kind, ms: (user + system) / 1000 / CALLS };
    });
    const slowest = maxBy(costs, ({ ms }) => ms);
    figures.push({
      name,
      value: median(costs.map(({ ms }) => ms)),
      unit: 'ms CPU',
      note: `the slowest query, ${slowest?.kind}: ${slowest?.ms.toFixed(2)} ms`,
    });
  }
  return figures;
}
