import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { killDuringWrites, lossIn, writeOnFullDisk } from '../../../tests/harness/storage-trials.js';

const KILLS = 200;
/** More than one generation has. */
const RENAMES = 20;

/** Half of the kills fall at random moments, and half just before each rename in turn. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const tries = await writeOnFullDisk(folder);
    const kills = Array.from({ length: KILLS }, (_, i) => (i % 2 ? null : 1 + ((i / 2) % RENAMES)));
    const losses = await killDuringWrites(folder, kills);
    return [
      { name: `losses in ${KILLS} kills during writes`, value: losses.length, note: losses[0] },
      {
        name: 'losses on a full disk',
        value: tries?.filter((each) => lossIn(each, 1)).length ?? 'not run',
        note: tries ? `in ${tries.length - 1} failed saves` : 'this needs Linux and unshare',
      },
    ];
  });
}
