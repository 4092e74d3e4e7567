import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchHeadless } from '../../../client/node/pages/chromium.js';
import { Site } from '../../../server/site/site.js';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import { pick, seededRandom } from '../../../shared/math/random.js';
import { median, quantile, sum } from '../../../shared/math/statistics.js';
import { sampleRoom } from '../../../shared/room/samples.js';
import { install } from '../../../simulator/installation.js';
import { sensedPoints } from '../../../simulator/truth.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import { LatencyProbe, STAGES } from '../../../tests/harness/latency-probe.js';
import { startMaster, startUnits } from '../../../tests/harness/live-room.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

const SHOTS = 100;
/** It changes for shots alone. Asking for bodies makes the unit compute flow too, which is the slowest case. */
const GAME = `export default {
  state: { shots: 0 }, kinds: { dart: {} }, onBody: { dart() {} }, onShot(game) { game.state.shots++; },
};`;

async function measure(folder: string): Promise<number[][]> {
  const [experience, site] = [join(folder, 'game'), new Site(join(folder, 'site'))];
  await mkdir(experience);
  await writeFile(join(experience, 'game.ts'), GAME);
  const installation = install({ units: 1 });
  await site.save({ rig: trueRig(installation), room: sampleRoom('living-room') });
  const probe = new LatencyProbe();
  const served = await startMaster(site.folder, { experience });
  const room = await startUnits(installation, served, (sensor) => probe.watchSensor(sensor));
  const [{ simulation }, [unit], { name }] = [room, room.units, installation.units[0]];
  const browser = await launchHeadless();
  const stopWatching = probe.watchUplinks();
  try {
    probe.watchFeeds(served.master.feed, unit.feed);
    const page = await browser.newPage();
    await probe.watchPage(page);
    // Drawing in software would take both cores. A projector's frame has its own row.
    await page.addInitScript(() => {
      window.requestAnimationFrame = () => 0;
    });
    await page.goto(unit.pageUrl(name));
    while (!served.master.status.units[0]?.tracking) await clock.sleep(0.1);
    simulation.enter({ strolls: false });
    await clock.sleep((simulation.act({ do: 'walk', point: [-0.4, 0, -0.6] }) ?? 0) - clock.now() + 2);
    const targets = sensedPoints(installation, 0, 8).filter(({ solid }) => solid.role === 'wall');
    const random = seededRandom(1);
    for (let shot = 0; shot < SHOTS; shot++) {
      const firesAt = simulation.act({ do: 'shoot', point: pick(random, targets).point }) ?? clock.now();
      await clock.sleep(firesAt - clock.now() + 0.4);
    }
    return await probe.results(page);
  } finally {
    stopWatching();
    await Promise.all([browser, room, served].map((part) => part.close()));
  }
}

/** From a depth frame reaching the unit to the changed state in a projector's page, over real sockets. */
export async function run(): Promise<Figure[]> {
  const shots = await inScratchFolder(measure);
  const totals = shots.map(sum);
  const describe = (name: string, times: number[], note: string): Figure => ({
    name,
    value: quantile(times, 0.95),
    unit: 'ms',
    note: `95th percentile; median ${median(times).toFixed(1)} ms; ${note}`,
  });
  return [
    describe('frame to page', totals, `${shots.length} shots; goal 33 ms`),
    ...STAGES.map((stage, i) => {
      const times = shots.map((each) => each[i]);
      return describe(stage, times, `${((100 * sum(times)) / sum(totals)).toFixed(0)}% of the time`);
    }),
  ];
}
