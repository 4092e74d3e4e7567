import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { builtPath } from '../../../server/package-paths.js';
import { sampleRoom } from '../../../shared/room/samples.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { cloudOn, plyOfCloud } from '../../../tests/harness/room-clouds.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

const POINTS = [100_000, 1_000_000, 10_000_000];
const NOISE_M = 0.005;

/** The cost of importing a cloud with ten times the points. Each size runs in a process of its own, for its peak memory. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const file = join(folder, 'cloud.ply');
    const figures: Figure[] = [];
    for (const points of POINTS) {
      await writeFile(file, plyOfCloud(cloudOn(sampleRoom('living-room').mesh, points, NOISE_M)));
      const { seconds, megabytes, labels } = JSON.parse(
        execFileSync(process.execPath, [builtPath('tests/harness/import-job.js'), file]).toString(),
      );
      figures.push({ name: `${points} points`, value: seconds, unit: 's', note: `${megabytes} MB; ${labels}` });
    }
    return figures;
  });
}
