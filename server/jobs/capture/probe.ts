import type { Footprint } from '../../../calibration/graycode/footprint.js';
import { grayCodePattern, PROBE_PAIR } from '../../../calibration/graycode/patterns.js';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Region } from '../../../shared/devices/image.js';
import type { Pattern } from '../../../shared/devices/projector.js';
import { type LiveProjector, type LiveSensor, show } from './live-devices.js';

/** In seconds from a picture's leaving the computer: frames up to `earliest` show none of it, and those from `latest` on all. */
export interface ChangeWindow {
  earliest: number;
  latest: number;
  framePeriod: number;
}

/** A sensor that sees a projector: where in its image, and how long after a picture leaves the computer. */
export interface Witness {
  sensor: LiveSensor;
  region: Region;
  /** Of the sensor's image. */
  share: number;
  delay: number;
  /** By how much `delay` may be too long, because a computer stalled. */
  doubt: number;
  /** Both are null if its unit does not measure them. */
  window: ChangeWindow | null;
  footprint: Footprint | null;
  /** Parts of the image that other projectors light at the same time. */
  without?: Region[];
}

const LONGEST_DELAY = 2;
/** Room for sensors that are slower than the first to answer. */
const SLOWER_SENSOR_SECONDS = 0.2;

/** More is a stall, which every pattern would then wait for again. */
const USUAL_DOUBT_SECONDS = 0.12;
const MOST_FLASHES = 4;

/** Finds which sensors see a projector, and measures its delay to each. All projectors must be showing black. */
export async function probe(projector: LiveProjector, sensors: LiveSensor[], clock: Clock): Promise<Witness[]> {
  let showSeconds = Number.POSITIVE_INFINITY;
  let flashedAt = 0;
  const flash = async (pattern: Pattern, longest: number, isLit: boolean): Promise<Promise<Witness | null>[]> => {
    await Promise.all(sensors.map(({ link, name }) => link.call('remember', { sensor: name, isLit })));
    // Measured from before the request, so that a slow answer cannot make the delay look short.
    const askedAt = clock.now();
    const shownAt = await show(projector, pattern);
    flashedAt = shownAt;
    showSeconds = Math.max(0, Math.min(showSeconds, shownAt - askedAt));
    return sensors.map(async (sensor) => {
      const change = await sensor.link.call('watch', { sensor: sensor.name, until: shownAt + longest });
      if (!change) return null;
      const delay = Math.max(0, change.time - askedAt);
      const { unchangedAt, framePeriod } = change;
      return {
        window:
          unchangedAt !== undefined && framePeriod
            ? { earliest: unchangedAt - shownAt, latest: delay - showSeconds, framePeriod }
            : null,
        sensor,
        region: change.region,
        footprint: change.footprint ?? null,
        share: change.share,
        delay,
        doubt: Math.min(delay, Math.max(change.sinceLastFrame, shownAt - askedAt)),
      };
    });
  };

  // The first flash only tells how long to wait: any light, even bounced, counts.
  const sightings = await flash(grayCodePattern(projector, 2 * PROBE_PAIR), LONGEST_DELAY, false);
  const first = await Promise.any(sightings.map(async (sighting) => (await sighting) ?? Promise.reject())).catch(
    () => null,
  );
  if (!first) {
    await Promise.all(sightings);
    return [];
  }
  const patience = 1.5 * first.delay + SLOWER_SENSOR_SECONDS;
  const best = new Map<LiveSensor, Witness>();
  const isInDoubt = (): boolean => [...best.values()].some(({ doubt }) => doubt > USUAL_DOUBT_SECONDS);
  for (let count = 1; count === 1 || (count <= MOST_FLASHES && isInDoubt()); count++) {
    await clock.sleep(flashedAt + patience - clock.now());
    const inverted = grayCodePattern(projector, 2 * PROBE_PAIR + (count % 2));
    for (const seen of await Promise.all(await flash(inverted, patience, true))) {
      const known = seen && best.get(seen.sensor);
      if (seen && (!known || (known.doubt > USUAL_DOUBT_SECONDS && seen.doubt < known.doubt)))
        best.set(seen.sensor, seen);
    }
  }
  // A camera that repeats frames answers sooner at some moments than at others, and patterns must wait for the worst.
  const timed = best.get(first.sensor);
  if (timed && first.doubt <= USUAL_DOUBT_SECONDS) {
    timed.delay = Math.max(timed.delay, first.delay);
    if (timed.window && first.window) timed.window = allowingFor(timed.window, first.window);
  }
  const witnesses = sensors.flatMap((sensor) => best.get(sensor) ?? []);
  // Light without stripes is a blown-out picture. Capturing it lets the report say so.
  return witnesses.length > 0 ? witnesses : [first];
}

/** Two windows that do not meet show that the delay varies, and the result then spans both. */
function allowingFor(window: ChangeWindow, other: ChangeWindow): ChangeWindow {
  if (other.earliest < window.latest && window.earliest < other.latest) return window;
  const [earliest, latest] = [Math.min(window.earliest, other.earliest), Math.max(window.latest, other.latest)];
  return { ...window, earliest, latest };
}
