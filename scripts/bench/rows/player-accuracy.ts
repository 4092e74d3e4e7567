import { pick, seededRandom } from '../../../shared/math/random.js';
import { median } from '../../../shared/math/statistics.js';
import { distance } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS, type SensorKind } from '../../../simulator/optics/true-devices.js';
import { Person } from '../../../simulator/people/person.js';
import { gapToCapsule } from '../../../simulator/scene/body.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { OfflinePlay } from '../../../tests/harness/offline-play.js';
import { runTrials } from '../../../tests/harness/player-trials.js';

const TRIALS = Number(process.env.ROOMLIGHT_TRIALS ?? 100);
const WALKING_FPS = 15;

/** Touches, stomps, shots and heads in the simulated living room with three units. */
export async function run(): Promise<Figure[]> {
  return SENSOR_KINDS.flatMap((sensor) => {
    const play = new OfflinePlay(install({ sensor }));
    return [...gestures(play, sensor), ...walking(play, sensor)];
  });
}

function gestures(play: OfflinePlay, sensor: SensorKind): Figure[] {
  return (['touch', 'stomp', 'hover', 'shot'] as const).flatMap((gesture): Figure[] => {
    play.streams = gesture === 'shot' ? ['depth', 'infrared'] : ['depth'];
    const trials = runTrials(play, gesture, gesture === 'touch' || gesture === 'stomp' ? TRIALS : TRIALS / 2);
    const seen = trials.filter(({ isSeen }) => isSeen);
    const found = seen.filter(({ errors }) => errors.length > 0);
    const doubled = found.filter(({ errors }) => errors.length > 1).length;
    const note = `${found.length} of ${seen.length} seen, ${doubled} twice; ${trials.length - seen.length} more hidden`;
    const share = { name: `${sensor}: ${gesture} found`, value: (100 * found.length) / seen.length, unit: '%', note };
    if (gesture === 'hover') return [{ ...share, name: `${sensor}: hover at 8 cm taken for a touch` }];
    const error = 1000 * median(found.map(({ errors }) => errors[0]));
    return [share, { name: `${sensor}: ${gesture} error`, value: error, unit: 'mm', note: 'median' }];
  });
}

/** Two people stroll. A touch is false when no part of a body is within 3 cm of it, and a stomp when no shoe is. */
function walking(play: OfflinePlay, sensor: SensorKind): Figure[] {
  const random = seededRandom(2);
  const people = [-1, 1].map((side) => new Person(play.world.installation, [0.8 * side, 0, 0]));
  const seconds = 0.4 * TRIALS;
  const headErrors: number[] = [];
  const counts = { touch: 0, stomp: 0, falseTouch: 0, falseStomp: 0, extra: 0 };
  play.streams = ['depth'];
  for (let frame = 0; frame < seconds * WALKING_FPS; frame++) {
    for (const person of people)
      if (person.freeAt < play.time) person.act({ do: 'walk', point: pick(random, person.places) }, play.time);
    const { touches } = play.step(1 / WALKING_FPS, (time) => people.map((person) => person.stateAt(time)));
    const bodies = people.map((person) => person.stateAt(play.time).body);
    const players = play.tracker.players.playersAt(play.time);
    headErrors.push(...players.map(({ head }) => Math.min(...bodies.map((body) => distance(body.head, head)))));
    if (players.length > people.length) counts.extra++;
    for (const { by, position } of touches.filter(({ phase }) => phase === 'down')) {
      const parts = bodies.flatMap(({ capsules }) => capsules).filter(({ part }) => by === 'touch' || part === 'shoe');
      counts[by]++;
      if (parts.every((part) => gapToCapsule(part, position) > (by === 'touch' ? 0.03 : 0.06)))
        counts[by === 'touch' ? 'falseTouch' : 'falseStomp']++;
    }
  }
  const perMinute = (count: number): number => (60 * count) / seconds;
  return [
    {
      name: `${sensor}: head error, walking`,
      value: 1000 * median(headErrors),
      unit: 'mm',
      note: `median; a player too many in ${counts.extra} of ${seconds * WALKING_FPS} frames`,
    },
    {
      name: `${sensor}: false touches, two walking`,
      value: perMinute(counts.falseTouch),
      unit: '/min',
      note: `besides ${perMinute(counts.touch - counts.falseTouch)} a minute from brushing the furniture`,
    },
    {
      name: `${sensor}: false stomps, two walking`,
      value: perMinute(counts.falseStomp),
      unit: '/min',
      note: `besides ${perMinute(counts.stomp - counts.falseStomp)} real footfalls a minute`,
    },
  ];
}
