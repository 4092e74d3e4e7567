import { median } from '../../../shared/math/statistics.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS, type SensorKind } from '../../../simulator/optics/true-devices.js';
import { throwBalls } from '../../../tests/harness/ball-trials.js';
import { runCrowd } from '../../../tests/harness/crowd-trials.js';
import { gym } from '../../../tests/harness/gym.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { OfflinePlay } from '../../../tests/harness/offline-play.js';
import { type Gesture, runTrials } from '../../../tests/harness/player-trials.js';
import { stroll } from '../../../tests/harness/walking-trials.js';

/** The whole row takes over an hour, so each of these can narrow it. Lists have commas. */
const { ROOMLIGHT_TRIALS = 100, ROOMLIGHT_SENSORS, ROOMLIGHT_PARTS } = process.env;
const TRIALS = Number(ROOMLIGHT_TRIALS);
const WALKING = { seconds: 6 * TRIALS, fps: 15 };
const RUNNING = { seconds: 1.2 * TRIALS, players: 8 };
const BALL_WITHIN_M = 0.05;
const GESTURES: [Gesture, count: number][] = [
  ['touch', TRIALS],
  ['stomp', TRIALS],
  ['fist', TRIALS / 2],
  ['both', TRIALS / 2],
  ['hover', TRIALS / 2],
  ['shot', TRIALS / 2],
];

const PARTS: Record<string, (sensor: SensorKind) => Figure[] | Promise<Figure[]>> = { gestures, walking, crowd, balls };

/** Players in the simulated living room with three units, and in a gym with four. */
export async function run(): Promise<Figure[]> {
  const isAsked = (list: string | undefined, name: string): boolean => list?.split(',').includes(name) ?? true;
  const figures: Figure[] = [];
  for (const sensor of SENSOR_KINDS.filter((kind) => isAsked(ROOMLIGHT_SENSORS, kind))) {
    for (const [, part] of Object.entries(PARTS).filter(([name]) => isAsked(ROOMLIGHT_PARTS, name)))
      figures.push(...(await part(sensor)).map((figure) => ({ ...figure, name: `${sensor}: ${figure.name}` })));
  }
  return figures;
}

function gestures(sensor: SensorKind): Figure[] {
  const play = new OfflinePlay(install({ sensor }));
  return GESTURES.flatMap(([gesture, count]): Figure[] => {
    play.streams = gesture === 'shot' ? ['depth', 'infrared'] : ['depth'];
    const trials = runTrials(play, gesture, count);
    const seen = trials.filter(({ isSeen }) => isSeen);
    const found = seen.filter(({ errors }) => errors.length > 0);
    const doubled = found.filter(({ errors }) => errors.length > 1).length;
    const note = `${found.length} of ${seen.length} seen, ${doubled} twice; ${trials.length - seen.length} more hidden`;
    const share = { name: `${gesture} found`, value: (100 * found.length) / seen.length, unit: '%', note };
    if (gesture === 'hover') return [{ ...share, name: 'hover at 8 cm taken for a touch' }];
    if (gesture === 'both') return [{ ...share, name: 'two hands found' }];
    const error = 1000 * median(found.map(({ errors }) => errors[0]));
    return [share, { name: `${gesture} error`, value: error, unit: 'mm', note: 'median' }];
  });
}

function walking(sensor: SensorKind): Figure[] {
  const walked = stroll(new OfflinePlay(install({ sensor })), WALKING.seconds, WALKING.fps);
  return [
    {
      name: 'head error, walking',
      value: 1000 * median(walked.headErrors),
      unit: 'mm',
      note: `median; a player too many in ${walked.framesWithExtraPlayer} of ${walked.frames} frames`,
    },
    {
      name: `touches, two walking for ${WALKING.seconds} s`,
      value: walked.touches.length,
      note: `${walked.shots} shots and ${walked.balls} balls`,
    },
    { name: 'false stomps, two walking', value: walked.falseStomps, note: `of ${walked.stomps}` },
  ];
}

function crowd(sensor: SensorKind): Figure[] {
  const score = runCrowd(new OfflinePlay(gym(sensor)), RUNNING.players, RUNNING.seconds);
  return [
    {
      name: `changes of id, ${RUNNING.players} running for ${RUNNING.seconds} s`,
      value: score.idChanges,
      note: `in player-frames: ${score.missed} missed and ${score.extra} too many; ${score.balls} balls`,
    },
    {
      name: 'feet in view within 10 cm',
      value: (100 * score.feetFound) / score.feetInView,
      unit: '%',
      note: `at most ${score.mostFeetDown} a player`,
    },
    { name: 'stomps given to another player', value: score.stompsOfOthers, note: `of ${score.stomps}` },
  ];
}

function balls(sensor: SensorKind): Promise<Figure[]> {
  const rooms = Object.entries({ gym: gym(sensor), 'living room': install({ sensor }) }).map(
    async ([room, installation]) => {
      const throws = throwBalls(await new OfflinePlay(installation).scan(), TRIALS);
      const right = throws.filter(({ errors }) => errors.length === 1 && errors[0] < BALL_WITHIN_M);
      const error = (1000 * median(right.map(({ errors }) => errors[0]))).toFixed(0);
      const mistaken = throws.filter(({ touches, extraPlayers }) => touches + extraPlayers > 0).length;
      return {
        name: `balls reported once within 5 cm, ${room}`,
        value: (100 * right.length) / throws.length,
        unit: '%',
        note: `of ${throws.length}; median ${error} mm; a touch or a player too many in ${mistaken}`,
      };
    },
  );
  return Promise.all(rooms);
}
