import type { Logger } from 'pino';
import { serveMaster } from '../../server/serve-master.js';
import { DEFAULT_EXPERIENCE } from '../../server/show/game/catalogue.js';
import { buildExperience } from '../../server/show/game/experience.js';
import { readChosenExperience } from '../../server/site/chosen-experience.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { isLoopback } from '../../shared/protocol/origin.js';
import { install } from '../../simulator/installation.js';
import { closedOnExit, createLog } from '../service.js';
import { SimulatedRoom } from '../simulated-room.js';

export interface MasterCommandOptions {
  site: string;
  host: string;
  port: number;
  experience?: string;
  tls?: true;
  tlsCert?: string;
  tlsKey?: string;
  publicUrl: URL[];
  pairingFile?: string;
  requireToken?: boolean;
  simulate?: number;
}

export async function master({ tlsCert, tlsKey, publicUrl, ...options }: MasterCommandOptions): Promise<void> {
  if (Boolean(tlsCert) !== Boolean(tlsKey)) throw new InputError('Give --tls-cert and --tls-key together.');
  const tls = tlsCert && tlsKey ? { cert: tlsCert, key: tlsKey } : options.tls;
  const site = new Site(options.site);
  const log = createLog('master');
  const room = options.simulate ? new SimulatedRoom(install({ units: options.simulate })) : null;
  const starting = serveMaster({
    ...options,
    ...room?.serveOptions,
    site,
    experience: options.experience ?? (await experienceToResume(site, log)),
    tls,
    publicUrls: publicUrl,
    seed: Date.now(),
    clock,
    log,
  });
  const served = await closedOnExit(starting);
  room?.attach(served.master);
  void room?.install(served.master, log);
  log.info(`The master is at ${served.url.origin}.`);
  if (isLoopback(options.host)) return;
  log.info(
    `Other computers reach it at ${served.access.addresses.join(' or ')}. ` +
      '"roomlight pair" lets a unit in, and "roomlight link" a browser.',
  );
  if (!tls) log.warn('Without --tls, tokens and camera images cross the network unencrypted.');
}

/** With nobody there, some game is better than none, so one that has gone or no longer builds is passed over. */
async function experienceToResume(site: Site, log: Logger): Promise<string> {
  try {
    const chosen = await readChosenExperience(site);
    if (chosen) await buildExperience(chosen);
    return chosen ?? DEFAULT_EXPERIENCE;
  } catch (error) {
    log.error(`Playing ${DEFAULT_EXPERIENCE}, because the last experience cannot be resumed: ${messageOf(error)}`);
    return DEFAULT_EXPERIENCE;
  }
}
