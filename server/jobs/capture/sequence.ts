import type { Clock } from '../../../shared/devices/clock.js';
import type { Pattern } from '../../../shared/devices/projector.js';
import { groupBy } from '../../../shared/math/statistics.js';
import { type LiveProjector, show } from './live-devices.js';
import type { ChangeWindow, Witness } from './probe.js';

/** A pattern on one projector, which these witnesses keep as frame `index` of their sighting of it. */
export interface Shot {
  projector: LiveProjector;
  pattern: Pattern;
  index: number;
  witnesses: Witness[];
}

/** What the projectors of a round show at one time. */
export type Step = Shot[];

/** On top of the measured delay, for jitter and for a frame exposed across the change. */
export const MARGIN_SECONDS = 0.01;
/** Kept clear at each end of a pattern's time in the camera, for the jitter of time stamps. */
const GUARD_SECONDS = 0.005;
const USUAL_DELAY_SECONDS = 0.12;
const SLOWING_PER_MISS = 1.2;

/** Returns when the frame was taken. A unit of an earlier release does not say. */
function grab(
  { projector, index }: Shot,
  { sensor, region, without = [] }: Witness,
  notBefore: number,
): Promise<number | null> {
  return sensor.link.call('grab', {
    sensor: sensor.name,
    projector: projector.name,
    index,
    notBefore,
    region,
    without,
  });
}

/** Shows one step, and waits for all of its frames. `patience` multiplies the measured delays. */
export async function showAndWait(step: Step, patience: number): Promise<void> {
  const shownAt = Math.max(...(await Promise.all(step.map(({ projector, pattern }) => show(projector, pattern)))));
  await Promise.all(
    step.flatMap((shot) =>
      shot.witnesses.map((witness) => grab(shot, witness, shownAt + (witness.delay + MARGIN_SECONDS) * patience)),
    ),
  );
}

/** For each sensor, the window within which every projector of the step has changed. Null unless all were measured. */
function windowsOf(step: Step): Map<string, ChangeWindow> | null {
  const windows = new Map<string, ChangeWindow>();
  for (const [name, witnesses] of groupBy(
    step.flatMap((shot) => shot.witnesses),
    ({ sensor }) => sensor.name,
  )) {
    const own = witnesses.flatMap(({ window }) => window ?? []);
    if (own.length < witnesses.length) return null;
    windows.set(name, {
      earliest: Math.min(...own.map(({ earliest }) => earliest)),
      latest: Math.max(...own.map(({ latest }) => latest)),
      framePeriod: Math.max(...own.map(({ framePeriod }) => framePeriod)),
    });
  }
  return windows;
}

/**
 * Shows patterns at the cameras' own rate: the next is already on its way through the projector while the camera still sees
 * the last. Each stays just long enough for one whole frame. A frame that a stalled computer took too late is known by its
 * time, and slows the pace, down to waiting for every frame.
 */
export class QuickSequence {
  private slowing = 1;
  /** The least time that a picture has taken to leave a computer. */
  private showSeconds = Number.POSITIVE_INFINITY;

  constructor(private readonly clock: Clock) {}

  /**
   * The steps of a group are wanted close together, so all are shown again if one is missed. `spareSeconds` is kept clear
   * before and after each frame.
   */
  async run(groups: Step[][], spareSeconds = 0, onShown = (_share: number): void => {}): Promise<void> {
    for (let wanted = groups, onEach = onShown; wanted.length > 0; onEach = () => onShown(1)) {
      const missed = await this.showOnce(wanted.flat(), spareSeconds, onEach);
      wanted = wanted.filter((group) => group.some((step) => missed.has(step)));
    }
  }

  private async showOnce(steps: Step[], spareSeconds: number, onShown: (share: number) => void): Promise<Set<Step>> {
    const { clock } = this;
    const guard = GUARD_SECONDS + spareSeconds;
    const missed = new Set<Step>();
    const underWay: Promise<void>[] = [];
    /** The earliest time at which each step can have left the computers. */
    const leftAt: number[] = [];
    for (const [i, step] of steps.entries()) {
      onShown(i / steps.length);
      const windows = windowsOf(step);
      if (!windows) {
        await showAndWait(step, 1 + spareSeconds / USUAL_DELAY_SECONDS);
        continue;
      }
      const askedAt = clock.now();
      leftAt[i] = askedAt + (i > 0 ? this.showSeconds : 0);
      const times = await Promise.all(step.map(({ projector, pattern }) => show(projector, pattern)));
      const shownAt = Math.max(...times);
      this.showSeconds = Math.max(0, Math.min(this.showSeconds, Math.min(...times) - askedAt));

      const isLate = async (shot: Shot, witness: Witness): Promise<boolean> => {
        const { earliest, latest } = windows.get(witness.sensor.name) as ChangeWindow;
        const takenAt = await grab(shot, witness, shownAt + latest + guard);
        // A frame that came before the next step was asked for cannot show it.
        return i + 1 in leftAt && (takenAt ?? 0) > leftAt[i + 1] + earliest - guard;
      };
      const grabbed = Promise.all(step.flatMap((shot) => shot.witnesses.map((each) => isLate(shot, each)))).then(
        (late) => {
          if (!late.includes(true)) return;
          missed.add(step);
          this.slowing *= SLOWING_PER_MISS;
        },
      );
      grabbed.catch(() => {});
      underWay.push(grabbed);

      const all = [...windows.values()];
      const needed = Math.max(...all.map(({ earliest, latest, framePeriod }) => latest - earliest + framePeriod));
      const hold = this.slowing * (needed + 2 * guard);
      const longest = Math.max(...all.map(({ latest, framePeriod }) => latest + framePeriod)) + spareSeconds;
      await Promise.race([
        grabbed,
        clock.sleep(Math.min(longest + 1, shownAt + hold - this.showSeconds - clock.now())),
      ]);
      // Frames that are overdue mean a stall, during which further patterns would only be lost.
      await underWay.at(-1 - Math.floor(longest / hold + 0.5));
    }
    await Promise.all(underWay);
    onShown(1);
    return missed;
  }
}
