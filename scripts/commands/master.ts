import type { LinkOptions } from '../../server/links/links.js';
import { serveMaster } from '../../server/master.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { InputError } from '../../shared/errors.js';
import { isLoopback } from '../../shared/protocol/origin.js';
import { install } from '../../simulator/installation.js';
import { closedOnExit, createLog } from '../service.js';
import { SimulatedRoom } from '../simulated-room.js';

export interface MasterCommandOptions extends LinkOptions {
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
  rehearse?: boolean;
}

export async function master({ tlsCert, tlsKey, publicUrl, ...options }: MasterCommandOptions): Promise<void> {
  if (Boolean(tlsCert) !== Boolean(tlsKey)) throw new InputError('Give --tls-cert and --tls-key together.');
  if (options.rehearse && !options.simulate)
    throw new InputError('--rehearse needs --simulate with a number of units.');
  const tls = tlsCert && tlsKey ? { cert: tlsCert, key: tlsKey } : options.tls;
  const site = new Site(options.site);
  const log = createLog('master');
  const room = options.simulate ? new SimulatedRoom(install({ units: options.simulate })) : null;
  const starting = serveMaster({
    ...options,
    ...room?.serveOptions,
    site,
    tls,
    publicUrls: publicUrl,
    seed: Date.now(),
    clock,
    log,
  });
  const served = await closedOnExit(starting);
  room?.attach(served.master);
  if (!options.rehearse) void room?.install(served.master, log);
  log.info(`The master is at ${served.url.origin}.`);
  const isOpen = [options.osc, ...(options.tuioIn ?? [])].some((link) => link && !isLoopback(link.host));
  if (isOpen && !options.linksFrom)
    log.warn('OSC and TUIO have no tokens, so anyone on the network can send them. --links-from limits that.');
  if (isLoopback(options.host)) return;
  log.info(
    `Other computers reach it at ${served.access.addresses.join(' or ')}. ` +
      '"roomlight pair" lets a unit in, and "roomlight link" a browser.',
  );
  if (!tls) log.warn('Without --tls, tokens and camera images cross the network unencrypted.');
}
