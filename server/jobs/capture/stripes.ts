import {
  BLACK_PATTERN,
  finestPairs,
  grayCodePattern,
  PROBE_PAIR,
  patternCount,
} from '../../../calibration/graycode/patterns.js';
import { photometricPatterns } from '../../../calibration/photometry/patterns.js';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Pattern } from '../../../shared/devices/projector.js';
import { type LiveProjector, show } from './live-devices.js';
import type { Witness } from './probe.js';
import { MARGIN_SECONDS, QuickSequence, type Step, showAndWait } from './sequence.js';

/** One projector's part in a round. */
export interface Turn {
  projector: LiveProjector;
  witnesses: Witness[];
  /** The witness that measures its response, if that is wanted. */
  closest?: Witness;
}

const MAX_REPEATS = 4;
/** In seconds. The first repeat then copes with a camera that has dropped to 15 frames a second in dim light. */
const SPARE_PER_REPEAT = 0.07;
const PAUSE_BEFORE_REPEAT = 0.4;
/** Nothing can check the ramps' frames afterwards, so they get longer to arrive. */
const RAMP_SPARE_SECONDS = 0.025;
/** Of a round. The rest is the ramps. */
const STRIPES_SHARE = 0.8;

/**
 * The projectors of a round show their Gray codes and then their ramps, while their witnesses keep a frame of each. Pairs
 * that a late frame or a passer-by spoilt are repeated more slowly. Returns the projectors that still have such pairs.
 */
export async function captureRound(
  round: Turn[],
  clock: Clock,
  onProgress: (share: number) => void,
): Promise<LiveProjector[]> {
  await fixExposures(round, clock);
  const quickly = new QuickSequence(clock);
  const everyPair = new Map(round.map((turn) => [turn, [...Array(patternCount(turn.projector) / 2).keys()]]));
  await quickly.run(stepsByPair(everyPair), 0, (share) => onProgress(STRIPES_SHARE * share));
  let spoilt = await spoiltPairs(round, true);
  let spare = 0;
  for (let repeat = 1; repeat <= MAX_REPEATS && spoilt.size > 0; repeat++) {
    await clock.sleep(repeat * PAUSE_BEFORE_REPEAT);
    spare = repeat * SPARE_PER_REPEAT;
    await quickly.run(stepsByPair(spoilt), spare, () => onProgress(STRIPES_SHARE));
    spoilt = await spoiltPairs([...spoilt.keys()], false);
  }
  const ramps = rampSteps(round).map((step) => [step]);
  await quickly.run(ramps, spare + RAMP_SPARE_SECONDS);
  return [...spoilt.keys()].map(({ projector }) => projector);
}

/** Has each camera compare the dark room with the round's stripes, and fix its exposure on those if it can. */
async function fixExposures(round: Turn[], clock: Clock): Promise<void> {
  const sensors = [...new Set(round.flatMap(({ witnesses }) => witnesses.map(({ sensor }) => sensor)))];
  const remember = (isLit: boolean): Promise<unknown> =>
    Promise.all(sensors.map(({ link, name }) => link.call('remember', { sensor: name, isLit })));
  await remember(false);
  await Promise.all(
    round.map(({ projector, witnesses }) =>
      showUntilSeen(projector, grayCodePattern(projector, 2 * PROBE_PAIR), witnesses, clock),
    ),
  );
  await remember(true);
}

/** Each pair that any projector wants, as its two steps. */
function stepsByPair(wanted: Map<Turn, number[]>): Step[][] {
  const pairs = [...new Set([...wanted.values()].flat())].sort((a, b) => a - b);
  return pairs.map((pair) =>
    [2 * pair, 2 * pair + 1].map((index) =>
      [...wanted]
        .filter(([, own]) => own.includes(pair))
        .map(([{ projector, witnesses }]) => ({
          projector,
          pattern: grayCodePattern(projector, index),
          index,
          witnesses,
        })),
    ),
  );
}

function rampSteps(round: Turn[]): Step[] {
  const shots = round.flatMap(({ projector, closest }) => {
    const first = patternCount(projector);
    return closest
      ? [
          photometricPatterns(projector).map((pattern, i) => ({
            projector,
            pattern,
            index: first + i,
            witnesses: [closest],
          })),
        ]
      : [];
  });
  return shots[0]?.map((_, i) => shots.map((own) => own[i])) ?? [];
}

/** The pairs to show again, for each turn that has any. A late frame would not show among the finest, so they go too. */
async function spoiltPairs(turns: Turn[], wasQuick: boolean): Promise<Map<Turn, number[]>> {
  const ofTurn = async (turn: Turn): Promise<[Turn, number[]][]> => {
    const { projector, witnesses } = turn;
    const asked = witnesses.map(({ sensor }) =>
      sensor.link.call('verify', { sensor: sensor.name, projector: projector.name, isStrict: wasQuick }),
    );
    const spoilt = (await Promise.all(asked)).flat().filter((pair) => 2 * pair < patternCount(projector));
    return spoilt.length > 0 ? [[turn, [...spoilt, ...finestPairs(projector)]]] : [];
  };
  return new Map((await Promise.all(turns.map(ofTurn))).flat());
}

export function showAndGrab(
  projector: LiveProjector,
  pattern: Pattern,
  index: number,
  witnesses: Witness[],
  patience: number,
): Promise<void> {
  return showAndWait([{ projector, pattern, index, witnesses }], patience);
}

async function showUntilSeen(
  projector: LiveProjector,
  pattern: Pattern,
  witnesses: Witness[],
  clock: Clock,
): Promise<void> {
  const shownAt = await show(projector, pattern);
  await clock.sleep(shownAt + 1.5 * Math.max(0, ...witnesses.map(({ delay }) => delay)) + MARGIN_SECONDS - clock.now());
}

/** Shows black, and waits until every witness sees it. */
export function darken(projector: LiveProjector, witnesses: Witness[], clock: Clock): Promise<void> {
  return showUntilSeen(projector, BLACK_PATTERN, witnesses, clock);
}
