// The simulator's cameras take an instant. These expose for a while and read out row by row, as real ones do.
import { expect, test } from 'vitest';
import { grayCodePattern, patternCount } from '../calibration/graycode/patterns.js';
import { callHandlers } from '../client/node/call-handlers.js';
import { StripeCamera } from '../client/node/capture/stripe-camera.js';
import { probe } from '../server/jobs/capture/probe.js';
import { captureRound, darken } from '../server/jobs/capture/stripes.js';
import { seededRandom } from '../shared/math/random.js';
import { ManualClock } from './support/manual-clock.js';

const SIZE = { width: 128, height: 64 };
const [FRAME, REFRESH, EXPOSURE, READOUT] = [1 / 29.97, 1 / 60, 1 / 60, 0.025];
const [DARK, BRIGHT, BLENDS] = [0.02, 0.6, 4];
const NOISE_LEVELS = 2;
const levelOf = (share) => Math.round(255 * (DARK + (BRIGHT - DARK) * share) ** (1 / 2.2));
const isLit = (pattern, x, y) => pattern.some(({ columns, rows }) => columns[x] && rows[y]);

/** One projector, and a camera whose pixels are the projector's. Returns the wrong frames, and the seconds for each pattern. */
async function capture(seed, { delay = 0.1, repeats = 1, stallChance = 0, isCovered = () => false, isOld = false }) {
  const [clock, random] = [new ManualClock(), seededRandom(seed)];
  const phase = random();
  const shown = [{ time: -9, pattern: [] }];
  const stall = () => clock.sleep(random() < stallChance ? 0.2 * random() : 0.001);
  let [lastFrame, startedAt] = [-1, Number.POSITIVE_INFINITY];
  const imageAt = (time) => {
    const data = new Uint8Array(SIZE.width * SIZE.height);
    const noise = seededRandom(Math.round(1000 * time));
    for (let y = 0; y < SIZE.height; y++) {
      const end = time - delay - READOUT * (1 - y / SIZE.height);
      const seen = Array.from({ length: BLENDS }, (_, k) =>
        shown.findLast((each) => each.time <= end - (EXPOSURE * (k + 0.5)) / BLENDS),
      );
      for (let x = 0; x < SIZE.width; x++) {
        const share = seen.reduce((total, { pattern }) => total + isLit(pattern, x, y) / BLENDS, 0);
        data[y * SIZE.width + x] = levelOf(isCovered(time - startedAt, x) ? 0 : share) + NOISE_LEVELS * noise();
      }
    }
    return { ...SIZE, channels: 1, data };
  };
  const stripes = new StripeCamera({
    info: {},
    async read() {
      await stall();
      const index = Math.max(lastFrame + 1, Math.floor(clock.now() / FRAME - phase));
      lastFrame = index;
      await clock.sleep(Math.max(0, (index + phase) * FRAME - clock.now()));
      return {
        time: (index + phase) * FRAME,
        get luma() {
          return imageAt((index - (index % repeats) + phase) * FRAME);
        },
      };
    },
  });
  const display = {
    async show(pattern) {
      await stall();
      await clock.sleep(REFRESH - (clock.now() % REFRESH));
      shown.push({ time: clock.now(), pattern });
    },
  };
  const handlers = callHandlers({
    sensors: new Map([['a', { stripes }]]),
    devices: { projectors: new Map([['a', display]]) },
    masterNow: clock.now,
    clockOffset: () => 0,
  });
  const link = {
    async call(name, input) {
      const output = await handlers[name](input);
      if (!isOld || !output) return output;
      return name === 'grab' ? null : name === 'watch' ? { ...output, framePeriod: undefined } : output;
    },
  };
  const projector = { name: 'a', ...SIZE, link };
  let result = null;
  const running = (async () => {
    const witnesses = await probe(projector, [{ name: 'a', link }], clock);
    await darken(projector, witnesses, clock);
    startedAt = clock.now();
    const disturbed = await captureRound([{ projector, witnesses }], clock, () => {});
    const wrong = stripes.sightingOf('a').frames.flatMap(({ data }, index) => {
      const pattern = grayCodePattern(SIZE, index);
      const isRight = (level, i) =>
        Math.abs(level - levelOf(+isLit(pattern, i % SIZE.width, Math.floor(i / SIZE.width)))) < NOISE_LEVELS;
      return data.filter(isRight).length > 0.98 * data.length ? [] : index;
    });
    return { wrong, disturbed: disturbed.length, pace: (clock.now() - startedAt) / patternCount(SIZE) };
  })().finally(() => (result = true));
  while (!result) await clock.advance(1);
  return running;
}

const SEEDS = [0, 1, 2];

test.each([
  ['a usual delay', {}, 0.16],
  ['half a second of delay', { delay: 0.5 }, 0.22],
  ['a camera that gives each frame twice', { repeats: 2 }, 0.3],
  ['a camera that gives each frame three times', { repeats: 3 }, 0.4],
  ['computers that stall', { stallChance: 0.05 }, 0.45],
  ['a passer-by', { isCovered: (time, x) => time > 1 && time < 1.6 && Math.abs(x - 200 * (time - 1)) < 20 }, 0.35],
  ['a unit of an earlier release', { isOld: true }, 0.25],
])('with %s, every frame that is kept shows its own pattern', async (_, conditions, slowestPace) => {
  for (const seed of SEEDS) {
    const { wrong, disturbed, pace } = await capture(seed, conditions);
    expect({ seed, wrong, disturbed }).toEqual({ seed, wrong: [], disturbed: 0 });
    expect(pace).toBeLessThan(slowestPace);
  }
});

test('someone who keeps moving in the light is reported', async () => {
  const { disturbed } = await capture(1, {
    isCovered: (time, x) => time > 1.5 && Math.abs(x - ((300 * time) % 128)) < 20,
  });
  expect(disturbed).toBe(1);
});
