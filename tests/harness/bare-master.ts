import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createLog } from '../../scripts/service.js';
import type { ServedMaster } from '../../server/master.js';
import { Site } from '../../server/site/site.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { startMaster } from './live-room.js';
import { inScratchFolder } from './scratch.js';

/** Runs a master in this process, in the sample living room with no rig, playing a game from its source. */
export function withBareMaster<T>(
  gameSource: string,
  work: (served: ServedMaster, game: string) => Promise<T>,
): Promise<T> {
  return inScratchFolder(async (folder) => {
    const [site, experience] = [new Site(join(folder, 'site')), join(folder, 'game')];
    await site.save({ room: sampleRoom('living-room') });
    await mkdir(experience);
    await writeFile(join(experience, 'game.ts'), gameSource);
    const log = createLog('master', 'error');
    const served = await startMaster(site.folder, { experience, log });
    return work(served, experience).finally(() => served.close());
  });
}
