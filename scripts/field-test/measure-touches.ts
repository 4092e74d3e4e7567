import { BLACK_PATTERN } from '../../calibration/graycode/patterns.js';
import { projectorsOf, show } from '../../server/jobs/capture/live-devices.js';
import type { Master } from '../../server/web/master-parts.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import type { Rig } from '../../shared/rig/rig.js';
import { say } from '../terminal.js';
import type { TouchFigures, TouchTrial } from './figures.js';
import { APART_M, crossAt, targetsIn } from './marks.js';
import type { Setup } from './setup.js';
import type { Tape } from './tape.js';

const SECONDS = { toLearnRoom: 30, empty: 3, perTouch: 15, afterTouch: 0.3, poll: 0.02 };
/** So many marks may be turned down for each that is wanted. */
const OFFERS_PER_TOUCH = 4;

async function waitFor(isDone: () => boolean, seconds: number): Promise<void> {
  for (const end = clock.now() + seconds; !isDone() && clock.now() < end; ) await clock.sleep(SECONDS.poll);
}

/** Watches the empty room, and then shows one cross after another for someone to press. The room must be calibrated. */
export async function measureTouches(master: Master, setup: Setup, tape: Tape, count: number): Promise<TouchFigures> {
  const [rig, room] = [master.model.rig as Rig, master.model.requireRoom()];
  await master.show.stop();
  const [projector] = await projectorsOf(master.units.connected);
  await show(projector, BLACK_PATTERN);
  const touched: Vec3[] = [];
  master.tracking.subscribe((input) => {
    if (input.type === 'touch' && input.touch.phase === 'down') touched.push(input.touch.position);
  });
  await waitFor(() => master.status.units[0].tracking, SECONDS.toLearnRoom);
  await waitFor(() => touched.length > 0, SECONDS.empty);
  await clock.sleep(SECONDS.afterTouch);
  tape.keepRecent();
  const phantoms = touched.length;

  say('Come back in, and press the cross.');
  const trials: TouchTrial[] = [];
  let offers = 0;
  for (const target of targetsIn(room, rig)) {
    if (trials.length === count || offers++ === OFFERS_PER_TOUCH * count) break;
    const mark = crossAt(rig.projectors[0], target);
    await show(projector, mark);
    touched.length = 0;
    const miss = (): number => Math.min(...touched.map((position) => distance(position, target)));
    const offer = new AbortController();
    let isTurnedDown = false;
    setup.offerMark(mark, offer.signal).then(
      () => (isTurnedDown = !offer.signal.aborted),
      () => {},
    );
    await waitFor(() => isTurnedDown || miss() < APART_M / 2, SECONDS.perTouch);
    const trial = { target, missMm: miss() < APART_M / 2 ? 1000 * miss() : null, time: clock.now() };
    const isSkipped = isTurnedDown;
    offer.abort();
    if (isSkipped) continue;
    trials.push(trial);
    say(
      `Touch ${trials.length} of ${count}: ${trial.missMm === null ? 'not sensed' : `${Math.round(trial.missMm)} mm from the middle`}`,
    );
    await clock.sleep(SECONDS.afterTouch);
    tape.keepRecent();
  }
  const [{ frameRate, delayMs }] = master.status.units;
  return { trials, phantoms, framesPerSecond: frameRate, trackingDelayMs: delayMs };
}
