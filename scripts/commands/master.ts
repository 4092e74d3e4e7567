import { serveMaster } from '../../server/serve-master.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { isLoopback } from '../../shared/protocol/origin.js';
import { closeOnExit, createLog } from '../service.js';

export async function master({
  site,
  ...options
}: {
  site: string;
  host: string;
  port: number;
  experience: string;
}): Promise<void> {
  const log = createLog('master');
  const served = await serveMaster({ ...options, site: new Site(site), seed: Date.now(), clock, log });
  closeOnExit(served.close);
  log.info(`The master is at ${served.url.origin}.`);
  if (!isLoopback(options.host))
    log.warn('Anyone who can reach this port can control the room. Use it on a network that you trust.');
}
