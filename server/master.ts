import { messageOf } from '../shared/errors.js';
import { Feed } from '../shared/protocol/feed.js';
import { devicesOf } from '../shared/rig/rig.js';
import { JobRunner } from './jobs/job-runner.js';
import { RoomJobs } from './jobs/room-jobs.js';
import { Upkeep } from './jobs/watch/upkeep.js';
import { LayoutEditor } from './show/layout/layout-editor.js';
import { Show } from './show/show.js';
import { lockSite } from './site/lock.js';
import { SetAside } from './site/set-aside.js';
import { SettingsStore } from './site/settings.js';
import { SiteModel } from './site/site-model.js';
import { Tracking } from './tracking/tracking.js';
import { Units } from './units/units.js';
import { Access, type AccessOptions } from './web/access/access.js';
import { addressesOf } from './web/access/addresses.js';
import { Desk } from './web/console/desk.js';
import { startWebServer, type WebServerOptions } from './web/http/web-server.js';
import { type Master, statusOf } from './web/master-parts.js';
import { Reception } from './web/reception.js';
import { accessRoutes } from './web/routes/access.js';
import { responder } from './web/routes/respond.js';

export interface ServeOptions
  extends AccessOptions,
    Pick<WebServerOptions, 'host' | 'port' | 'sockets' | 'publicUrls'> {
  /** Plays whenever there is a room. By default it is what was last chosen on this site. */
  experience?: string;
  seed: number;
  /** The built page to show at `/`. */
  homePage?: string;
}

export interface ServedMaster {
  master: Master;
  access: Access;
  url: URL;
  close(): Promise<void>;
}

const REVIEW_INTERVAL_MS = 250;

/** A master with its HTTP API and its WebSocket at `/ws`. It is the only one on its site. */
export async function serveMaster(options: ServeOptions): Promise<ServedMaster> {
  const { site, log, host, port, sockets, publicUrls = [], homePage = 'console.html' } = options;
  const lock = await lockSite(site.folder, {
    onUnwritable: (error) => log.warn(error.message),
    onLost() {
      log.fatal(`Another master has taken over ${site.folder}, so this one stops.`);
      process.exit(3);
    },
  });
  const closers: (() => unknown)[] = [lock.release];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    await site.tidy();
    const { master, reception } = wire(options, await SiteModel.open(site), closers);
    const access = await Access.open(options, master.setAside);
    const desk = new Desk(master, access, await SettingsStore.open(site, master.setAside));
    await master.show.open(options.experience);
    const server = await startWebServer({
      host,
      port,
      publicUrls,
      tls: access.certificate,
      identify: (request) => access.identify(request),
      respond: responder(desk, homePage, accessRoutes(access)),
      onSocket: (socket, peer) => access.watch(socket, peer),
      sockets: { ...sockets, '/ws': (socket, peer) => reception.accept(socket, peer) },
    });
    closers.push(server.close);
    access.addresses = addressesOf(host, server.url, Boolean(access.certificate), publicUrls);
    await access.keyring
      .noteAddresses(access.addresses, access.certificate?.fingerprint ?? null)
      .catch((error: unknown) => log.warn(messageOf(error)));
    return { master, access, url: server.url, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function wire(
  { site, seed, clock, log }: ServeOptions,
  model: SiteModel,
  closers: (() => unknown)[],
): { master: Master; reception: Reception } {
  const feed = new Feed();
  const setAside = new SetAside(log);
  const units = new Units(clock);
  const tracking = new Tracking(feed, clock);
  const show = new Show({ feed, model, tracking, setAside, seed, clock, log });
  const layouts = new LayoutEditor(model, show, setAside);
  const runner = new JobRunner({ model, units, show, clock, onChange: () => reception.publish() });
  const upkeep = new Upkeep(model, units, runner, clock, log, () => feed.players.map(({ head }) => head));
  const jobs = new RoomJobs(runner, model, units, upkeep);
  const master: Master = {
    ...{ site, model, setAside, feed, units, tracking, show, layouts, runner, jobs, upkeep, clock, log },
    get status() {
      return statusOf(master);
    },
  };
  const reception = new Reception(master);

  const expectUnits = (): void => units.expect(devicesOf(model.rig).map(({ unit }) => unit));
  model.subscribe(expectUnits);
  expectUnits();
  const timer = setInterval(() => {
    units.dropSilent();
    show.review();
    upkeep.review();
    reception.publish();
  }, REVIEW_INTERVAL_MS);
  closers.push(
    () => show.close(),
    () => layouts.close(),
    () => tracking.close(),
    () => clearInterval(timer),
  );
  return { master, reception };
}
