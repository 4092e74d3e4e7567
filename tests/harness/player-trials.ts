import { pick, seededRandom } from '../../shared/math/random.js';
import { addScaled, distance, dot, type Vec3 } from '../../shared/math/vec3.js';
import { Figures } from '../../simulator/optics/figures.js';
import { Person } from '../../simulator/people/person.js';
import { type Body, FIST_RADIUS, gapToCapsule } from '../../simulator/scene/body.js';
import { type SensedPoint, sensedPoints } from '../../simulator/truth.js';
import type { OfflinePlay } from './offline-play.js';

export type Gesture = 'touch' | 'fist' | 'both' | 'stomp' | 'hover' | 'shot';

export interface Trial {
  point: Vec3;
  /** Whether some sensor in range saw at least half of the hand or foot, or the spot. */
  isSeen: boolean;
  /** From the target to each event that began near it. */
  errors: number[];
  /** When the gesture made contact. */
  time: number;
}

const RANGE_M = { 'kinect-v2': 4, 'kinect-v1': 2.5, femto: 4, realsense: 2.5 };
const HOVER_GAP_M = 0.08;
const SPOT_PROBE_M = 0.012;
const NEAR_TARGET_M = 0.15;
/** A palm needs a flat patch of about this radius. */
const PATCH_RADIUS_M = 0.09;
/** Seconds from the contact at which frames are taken. */
const FRAME_TIMES = [-0.2, -0.1, -0.033, 0.033, 0.1, 0.2];

/** Has a simulated person perform gestures at random places that the sensors have in range. */
export function runTrials(
  play: OfflinePlay,
  gesture: Gesture,
  count: number,
  seed = 1,
  between?: [nearest: number, furthest: number],
): Trial[] {
  const { installation } = play.world;
  const [nearest, range] = between ?? [0, RANGE_M[installation.units[0].sensor.kind]];
  const random = seededRandom(seed);
  const sensed = installation.units.flatMap((_, unit) => sensedPoints(installation, unit, 5));
  const targets = sensed.filter(({ point, reading }) => {
    const isFloor = point[1] < 0.02;
    return (
      reading > nearest &&
      reading < range &&
      (gesture === 'shot' || (gesture === 'stomp' ? isFloor : point[1] > 0.3 && point[1] < 1.9))
    );
  });
  const person = new Person(installation, [0.3, 0, 0.3]);
  const trials: Trial[] = [];
  for (let attempt = 0; trials.length < count && attempt < 200 * count && targets.length > 0; attempt++) {
    const target = pick(random, targets);
    const { point, normal } = target;
    if (!isOnFlatPatch(target, sensed, gesture === 'both' ? 1.6 * PATCH_RADIUS_M : PATCH_RADIUS_M)) continue;
    const gap = gesture === 'hover' ? HOVER_GAP_M : 0;
    const hands = gesture === 'fist' || gesture === 'both' ? gesture : 'palm';
    const contactAt = person.act(
      gesture === 'shot' ? { do: 'shoot', point } : { do: 'touch', point, normal, gap, hands },
      play.time + 3,
    );
    if (contactAt === null) continue;
    // The walk there is skipped: two empty frames end what was down before.
    for (let frame = 0; frame < 2; frame++) play.step(1.3);
    const trial: Trial = { point, isSeen: false, errors: [], time: contactAt };
    for (const offset of FRAME_TIMES) {
      const { touches, shots } = play.step(contactAt + offset - play.time, (time) => [person.stateAt(time)]);
      const events = gesture === 'shot' ? shots : touches.filter(({ phase }) => phase === 'down');
      trial.errors.push(
        ...events.map(({ position }) => distance(position, point)).filter((error) => error < NEAR_TARGET_M),
      );
    }
    const { body } = person.stateAt(play.time);
    // A spot is probed with a small ball that rests on it.
    const probe = gesture === 'shot' ? addScaled(point, normal, SPOT_PROBE_M) : point;
    trial.isSeen = play.heads.some((_, unit) => isVisible(play, unit, body, probe, gesture === 'shot', range));
    trials.push(trial);
  }
  return trials;
}

function isOnFlatPatch({ point, normal, solid }: SensedPoint, sensed: SensedPoint[], radius: number): boolean {
  const reach = 1.5 * radius;
  const around = sensed.filter(
    (other) => Math.abs(other.point[0] - point[0]) < reach && distance(other.point, point) < reach,
  );
  const isLevel = around.every((other) => Math.abs(dot(other.point, normal) - dot(point, normal)) < 0.01);
  return isLevel && solid.size.toSorted((a, b) => a - b)[1] > 2 * radius;
}

const figuresByHead = new WeakMap<object, Figures>();

function isVisible(play: OfflinePlay, unit: number, body: Body, point: Vec3, isSpot: boolean, range: number): boolean {
  const head = play.heads[unit];
  const { sight } = head.depth;
  const figures = figuresByHead.get(head) ?? new Figures(sight.optics);
  figuresByHead.set(head, figures);
  const limb = isSpot
    ? [{ from: point, to: [point[0] + 1e-3, point[1], point[2]] as Vec3, radius: SPOT_PROBE_M, part: 'skin' as const }]
    : body.capsules.filter(
        (capsule) =>
          (capsule.part === 'shoe' || capsule.radius < 0.02 || capsule.radius === FIST_RADIUS) &&
          gapToCapsule(capsule, point) < 0.11,
      );
  figures.draw([{ ...body, capsules: limb }]);
  const alone = figures.pixels.map((pixel) => ({ pixel, depth: figures.depths[pixel] }));
  figures.draw([{ ...body, capsules: [...body.capsules, ...limb] }], sight.depths);
  const shown = alone.filter(({ pixel, depth }) => figures.depths[pixel] === depth && depth < range);
  const { width, height } = sight.optics;
  const isCut = alone.some(({ pixel }) => (pixel + 1) % width < 2 || pixel < width || pixel >= width * (height - 1));
  return !isCut && shown.length > 0 && shown.length >= (isSpot ? 0.9 : 0.5) * alone.length;
}
