import { pick, seededRandom } from '../../shared/math/random.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import { buildOf } from '../../simulator/people/crowd.js';
import { Person } from '../../simulator/people/person.js';
import { gapToCapsule } from '../../simulator/scene/body.js';
import type { OfflinePlay } from './offline-play.js';

export interface Stroll {
  touches: Vec3[];
  shots: number;
  balls: number;
  stomps: number;
  /** Those with no shoe within 6 cm. */
  falseStomps: number;
  headErrors: number[];
  framesWithExtraPlayer: number;
  frames: number;
}

const PAUSE = { chance: 0.05, seconds: 10 };

/** A child with dark hair and an adult in a coat walk among the furniture, brush past it, and now and then stand still. */
export function stroll(play: OfflinePlay, seconds: number, fps: number, seed = 2): Stroll {
  const random = seededRandom(seed);
  const people = [-1, 1].map((side, i) => new Person(play.world.installation, [0.8 * side, 0, 0], buildOf(i + 1)));
  const frames = seconds * fps;
  const result: Stroll = {
    touches: [],
    shots: 0,
    balls: 0,
    stomps: 0,
    falseStomps: 0,
    headErrors: [],
    framesWithExtraPlayer: 0,
    frames,
  };
  for (let frame = 0; frame < frames; frame++) {
    for (const person of people)
      if (person.freeAt < play.time)
        person.act(
          { do: 'walk', point: pick(random, person.places) },
          play.time + (random() < PAUSE.chance ? PAUSE.seconds : 0),
        );
    const { touches, shots, balls } = play.step(1 / fps, (time) => people.map((person) => person.stateAt(time)));
    const bodies = people.map((person) => person.stateAt(play.time).body);
    const players = play.tracker.players.playersAt(play.time);
    result.headErrors.push(...players.map(({ head }) => Math.min(...bodies.map((body) => distance(body.head, head)))));
    if (players.length > people.length) result.framesWithExtraPlayer++;
    result.shots += shots.length;
    result.balls += balls.length;
    const shoes = bodies.flatMap(({ capsules }) => capsules).filter(({ part }) => part === 'shoe');
    for (const { by, position } of touches.filter(({ phase }) => phase === 'down')) {
      if (by === 'touch') result.touches.push(position);
      else result.stomps++;
      if (by === 'stomp' && shoes.every((shoe) => gapToCapsule(shoe, position) > 0.06)) result.falseStomps++;
    }
  }
  return result;
}
