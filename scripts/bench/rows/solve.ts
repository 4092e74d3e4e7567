import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openCapture } from '../../../server/jobs/solve/saved-capture.js';
import { builtPath } from '../../../server/package-paths.js';
import { median } from '../../../shared/math/statistics.js';
import { install } from '../../../simulator/installation.js';
import { programsToCompare } from '../../../tests/harness/baseline.js';
import { type Figure, runPeer, time, timingOf } from '../../../tests/harness/measure.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { saveCapture } from '../../../tests/harness/simulated-capture.js';

const REPEATS = 3;
const REPORT_USAGE = pathToFileURL(builtPath('tests/harness/report-usage.js')).href;

async function measure(
  name: string,
  capture: string,
  site: string,
  flags: string[] = [],
  program = builtPath('scripts/roomlight.js'),
): Promise<Figure[]> {
  const usages: (NodeJS.ResourceUsage & { peakMegabytes: number })[] = [];
  const { medianMs, spreadMs } = await time(() => {
    rmSync(site, { recursive: true, force: true });
    const command = ['--import', REPORT_USAGE, program, 'solve', capture, '--site', site, ...flags];
    const lines = execFileSync(process.execPath, command, { stdio: 'pipe', encoding: 'utf8' }).trim().split('\n');
    usages.push(JSON.parse(lines[lines.length - 1]));
  }, REPEATS);
  const paths = (await openCapture(capture)).sightings.flatMap((sighting) => sighting.paths);
  const peer = runPeer<number[]>('read_images.py', { paths, repeats: REPEATS });
  const reading = peer && timingOf(peer);
  const against = reading
    ? `OpenCV reads the ${paths.length} images in ${reading.medianMs.toFixed(0)} ±${reading.spreadMs.toFixed(0)} ms; ${(medianMs / reading.medianMs).toFixed(1)}x that; goal 3x`
    : 'python3-opencv is missing';
  const cpuMs = median(usages.map(({ userCPUTime, systemCPUTime }) => (userCPUTime + systemCPUTime) / 1000));
  return [
    { name, value: medianMs, unit: 'ms', note: `±${spreadMs.toFixed(0)}; ${against}` },
    { name: `${name}: processor time`, value: cpuMs, unit: 'ms', note: 'all threads' },
    { name: `${name}: peak memory`, value: Math.max(...usages.map(({ peakMegabytes }) => peakMegabytes)), unit: 'MB' },
  ];
}

/** The whole `solve` process, from start to a saved site, against OpenCV only reading the same images. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const [six, site] = [join(folder, 'six'), join(folder, 'site')];
    await saveCapture(install({ units: 6 }), six);
    const figures: Figure[] = [];
    const captures = new Map([['six simulated units', six]]);
    if (hasRecordedData) captures.set('one recorded unit', recorded('toolkit-captures/office'));
    for (const [name, capture] of captures)
      for (const { label, program } of programsToCompare())
        figures.push(...(await measure(name + label, capture, site, [], program)));
    return [...figures, ...(await measure('six simulated units, on four more threads', six, site, ['--threads', '4']))];
  });
}
