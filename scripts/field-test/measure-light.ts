import { correctionBetween } from '../../calibration/color/correction.js';
import { grayCodePattern, PROBE_PAIR } from '../../calibration/graycode/patterns.js';
import { scanWithAll, show } from '../../server/jobs/capture/live-devices.js';
import { probe } from '../../server/jobs/capture/probe.js';
import { DISPLAY_DELAY_SECONDS } from '../../server/tracking/delays.js';
import type { Master } from '../../server/web/master-parts.js';
import { median } from '../../shared/math/statistics.js';
import { withProgress } from '../terminal.js';
import type { CalibrationFigures, DelayFigures } from './figures.js';

const FLASHES = 10;
const SPARE_SECONDS = 0.5;

/** Swaps stripes several times, and times how soon the colour camera shows it. Null if it never does. */
export function measureDelay({ runner, units }: Master): Promise<DelayFigures | null> {
  const [{ info }] = units.connected[0].hello.sensors;
  return runner.run('identify', async ({ units, clock }) => {
    const { sensors, projectors } = await scanWithAll(units);
    const [witness] = await probe(projectors[0], sensors, clock);
    if (!witness) return null;
    const { link, name: sensor } = witness.sensor;
    const delays: number[] = [];
    // The first may repeat the probe's last picture, and is then not seen.
    for (let flash = 0; flash <= FLASHES; flash++) {
      await link.call('remember', { sensor, isLit: true });
      const shownAt = await show(projectors[0], grayCodePattern(projectors[0], 2 * PROBE_PAIR + (flash % 2)));
      const change = await link.call('watch', { sensor, until: shownAt + witness.delay + SPARE_SECONDS });
      if (change) delays.push(1000 * (change.time - shownAt));
    }
    if (delays.length === 0) return null;
    const assumedMs = 1000 * (DISPLAY_DELAY_SECONDS + info.latency);
    return { medianMs: median(delays), leastMs: Math.min(...delays), mostMs: Math.max(...delays), assumedMs };
  });
}

export async function measureCalibration(master: Master): Promise<CalibrationFigures> {
  const [{ info }] = master.units.connected[0].hello.sensors;
  const report = await withProgress(master.jobs.calibrate(), async () => master.status.progress);
  const { rig } = master.model;
  if (!rig) return { report, throwRatio: null, colorCorrectionPx: null };
  const [[{ lens }], [{ model }]] = [rig.projectors, rig.sensors];
  const [pitch, yaw, , , across, down] = correctionBetween(info.model, model);
  const colorCorrectionPx = (model.color?.lens.fx ?? 0) * Math.hypot(yaw + across, down - pitch);
  return { report, throwRatio: lens.fx / lens.width, colorCorrectionPx };
}
