import { pick, seededRandom } from '../../shared/math/random.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import { buildOf } from '../../simulator/people/crowd.js';
import { BALL_RADIUS, type Flight, fly } from '../../simulator/people/flight.js';
import { FloorPlan } from '../../simulator/people/floor-plan.js';
import { releasePoint, standing, throwBall, yawTowards } from '../../simulator/people/gestures.js';
import { gapToCapsule, poseBody } from '../../simulator/scene/body.js';
import { sensedPoints } from '../../simulator/truth.js';
import type { OfflinePlay } from './offline-play.js';

export interface Throw {
  flight: Flight;
  isOnFloor: boolean;
  /** From the true impact to each ball that was reported. */
  errors: number[];
  touches: number;
  isThrowerNamed: boolean;
  extraPlayers: number;
}

const SPEEDS = [5, 15];
const THROWN_M = [2, 5];
const RANGE_M = 4.5;
const FPS = 30;

/** One player throws at random places on the walls and floor that a sensor has in range, while another stands by. */
export function throwBalls(play: OfflinePlay, count: number, seed = 1): Throw[] {
  const { installation } = play.world;
  const random = seededRandom(seed);
  const { places } = new FloorPlan(installation.room);
  const sensed = installation.units
    .flatMap((_, unit) => sensedPoints(installation, unit, 9))
    .filter(({ reading }) => reading < RANGE_M);
  const targets = ['wall', 'floor'].map((role) => sensed.filter(({ solid }) => solid.role === role));
  const throws: Throw[] = [];
  play.streams = ['depth'];
  while (throws.length < count) {
    const isOnFloor = throws.length % 2 === 1;
    const [{ point }, place, aside] = [
      pick(random, targets[Number(isOnFloor)]),
      pick(random, places),
      pick(random, places),
    ];
    const stance = standing(place, yawTowards(place, point));
    const from = releasePoint(stance);
    if (distance(from, point) < THROWN_M[0] || distance(from, point) > THROWN_M[1] || distance(place, aside) < 1)
      continue;
    const flight = fly(installation.room.solids, from, point, SPEEDS[0] + random() * (SPEEDS[1] - SPEEDS[0]));
    const bystander = poseBody(standing(aside, 0), buildOf(throws.length));
    const meets = (centre: Vec3 | null): boolean =>
      bystander.capsules.some((part) => centre && gapToCapsule(part, centre) < BALL_RADIUS);
    const isSensed = (at: Vec3): boolean => targets[Number(isOnFloor)].some((each) => distance(each.point, at) < 0.07);
    if (!flight || distance(flight.impact.point, from) < THROWN_M[0] || !isSensed(flight.impact.point)) continue;
    if (Array.from({ length: 100 }, (_, k) => flight.at((k * flight.duration) / 100)).some(meets)) continue;

    const motion = throwBall(stance, flight);
    play.step(13);
    const result: Throw = { flight, isOnFloor, errors: [], touches: 0, isThrowerNamed: false, extraPlayers: 0 };
    for (let time = 0.2 + random() / FPS; time < motion.duration; time += 1 / FPS) {
      const body = poseBody(motion.at(time));
      const { balls, touches } = play.step(1 / FPS, () => [
        { body, spot: null, ball: motion.ballAt?.(time) },
        { body: bystander, spot: null },
      ]);
      const players = play.tracker.players.playersAt(play.time);
      const thrower = players.find(({ head }) => distance(head, body.head) < 0.3);
      result.errors.push(...balls.map(({ position }) => distance(position, flight.impact.point)));
      result.isThrowerNamed ||= balls.some(({ player }) => player === thrower?.id);
      const ball = motion.ballAt?.(time);
      const isTheBall = (position: Vec3): boolean => Boolean(ball && distance(position, ball) < 2 * BALL_RADIUS);
      const isAFoot = (position: Vec3): boolean => [place, aside].some((feet) => distance(feet, position) < 0.3);
      result.touches += touches.filter(
        ({ phase, position }) => phase === 'down' && isTheBall(position) && !isAFoot(position),
      ).length;
      result.extraPlayers = Math.max(result.extraPlayers, players.length - 2);
    }
    throws.push(result);
  }
  return throws;
}
