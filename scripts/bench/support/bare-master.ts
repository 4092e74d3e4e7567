import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ServedMaster, serveMaster } from '../../../server/serve-master.js';
import { Site } from '../../../server/site/site.js';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import { sampleRoom } from '../../../shared/room/samples.js';
import { createLog } from '../../service.js';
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
    const served = await serveMaster({ site, experience, seed: 1, clock, log, host: '127.0.0.1', port: 0 });
    return work(served, experience).finally(() => served.close());
  });
}
