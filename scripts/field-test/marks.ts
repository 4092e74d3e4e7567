import { mask, WHITE } from '../../calibration/graycode/patterns.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { project } from '../../shared/geometry/lens.js';
import { gameRoom } from '../../shared/mapping/game-room.js';
import type { SpotQuery } from '../../shared/mapping/spot-query.js';
import { seededRandom } from '../../shared/math/random.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import type { Rig, RigProjector } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';

const CROSS_M = { arm: 0.1, halfThickness: 0.008 };
/** The hand that is leaving one mark must not count for the next. */
export const APART_M = 0.4;
/** Hands on walls first, then whatever can be reached, which may be the floor. */
const PLACES: SpotQuery[] = [{ orientation: 'vertical', height: [0.7, 1.7] }, { height: [0.3, 1.9] }, {}];

/** Places that a game would let players touch, each as far as can be from those before. It ends only if the room has none. */
export function* targetsIn(room: Room, rig: Rig): Generator<Vec3> {
  const spots = gameRoom({ room, rig }, { obstacles: () => [], players: () => [], random: seededRandom(1) });
  for (const earlier: Vec3[] = []; ; ) {
    const spot = spots.findSpot(
      ...PLACES.map(
        (place): SpotQuery => ({
          ...place,
          reachable: true,
          radius: CROSS_M.arm,
          awayFrom: earlier.slice(-1),
          minDistance: APART_M,
          score: ({ position }) => Math.min(APART_M, ...earlier.map((each) => distance(each, position))),
        }),
      ),
    );
    if (!spot) return;
    earlier.push(spot.position);
    yield spot.position;
  }
}

/** A cross whose middle lands on a point of the room. */
export function crossAt({ lens, worldFromProjector }: RigProjector, point: Vec3): Pattern {
  const seen = transform(invert(worldFromProjector), point);
  const [u, v] = (project(lens, seen) ?? [lens.cx, lens.cy]).map(Math.round);
  const [arm, half] = [CROSS_M.arm, CROSS_M.halfThickness].map((metres) => Math.ceil((lens.fx * metres) / seen[2]));
  const band = (size: number, middle: number, from: number, to: number): Uint8Array =>
    mask(size, (at) => Math.abs(at - middle) >= from && Math.abs(at - middle) <= to);
  return [
    { color: WHITE, columns: band(lens.width, u, 0, arm), rows: band(lens.height, v, 0, half) },
    { color: WHITE, columns: band(lens.width, u, 0, half), rows: band(lens.height, v, half + 1, arm) },
  ];
}
