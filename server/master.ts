import { messageOf } from '../shared/errors.js';
import { Feed } from '../shared/protocol/feed.js';
import { devicesOf } from '../shared/rig/rig.js';
import { JobRunner } from './jobs/job-runner.js';
import { RoomJobs } from './jobs/room-jobs.js';
import { SelfCheck } from './jobs/self-check/self-check.js';
import { Upkeep } from './jobs/watch/upkeep.js';
import { type LinkOptions, Links } from './links/links.js';
import { ProjectorPower } from './links/projector-power.js';
import { Clips } from './show/clips/clips.js';
import { Controls } from './show/controls.js';
import { LayoutEditor } from './show/layout/layout-editor.js';
import { Library } from './show/library/library.js';
import { ShowEditor } from './show/library/show-editor.js';
import { Memories } from './show/memories.js';
import { Scheduler } from './show/schedule/scheduler.js';
import { Show } from './show/show.js';
import { lockSite } from './site/lock.js';
import { openProjectors, openSchedule } from './site/schedule-store.js';
import { SetAside } from './site/set-aside.js';
import { openSettings } from './site/settings.js';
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
    LinkOptions,
    Pick<WebServerOptions, 'host' | 'port' | 'sockets' | 'publicUrls'> {
  /** Plays whenever there is a room. By default it is what was last chosen on this site. */
  experience?: string;
  seed: number;
  /** The date and time that the schedule goes by, in milliseconds since 1970. */
  calendar?(): number;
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
    const { master, reception } = await wire(options, await SiteModel.open(site), closers);
    const access = await Access.open(options, master.setAside);
    const desk = new Desk(master, access, await openSettings(site, master.setAside));
    await master.scheduler.open(options.experience);
    const timer = setInterval(() => review(master, reception), REVIEW_INTERVAL_MS);
    closers.push(() => clearInterval(timer));
    await master.links.open(options, {
      ...{ show: master.show, library: master.library, controls: master.controls },
      setOutput: (change) => desk.setOutput(change),
      onActivity: () => master.scheduler.noteActivity(),
    });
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

async function wire(
  { site, seed, clock, log, calendar = Date.now }: ServeOptions,
  model: SiteModel,
  closers: (() => unknown)[],
): Promise<{ master: Master; reception: Reception }> {
  const feed = new Feed();
  const setAside = new SetAside(log);
  const library = await Library.open(site, setAside);
  const schedule = await openSchedule(site, setAside);
  const power = new ProjectorPower(await openProjectors(site, setAside), calendar, log);
  const memories = new Memories(site, setAside);
  const units = new Units(clock);
  const tracking = new Tracking(feed, clock);
  const show = new Show({ feed, model, tracking, library, memories, setAside, seed, clock, log });
  const controls = new Controls(show, memories, site);
  const shows = new ShowEditor(library, show, controls);
  const layouts = new LayoutEditor(model, show, setAside);
  const clips = await Clips.open(site.path('clips'), feed, clock);
  const runner = new JobRunner({ model, units, show, clock, onChange: () => reception.publish() });
  const upkeep = new Upkeep(model, units, runner, clock, log, () => feed.players.map(({ head }) => head));
  const jobs = new RoomJobs(runner, model, units, upkeep);
  const mayMend = (): boolean => schedule.now.mayMend;
  const selfCheck = new SelfCheck({ model, units, tracking, runner, jobs, upkeep, mayMend, clock, log });
  const scheduler = new Scheduler({
    store: schedule,
    show,
    library,
    power,
    selfCheck: () => selfCheck.run(),
    calendar,
    log,
  });
  const links = new Links(model, feed, tracking, clock, log);
  const master: Master = {
    ...{ library, memories, controls, shows, scheduler, selfCheck, power, links, clips },
    ...{ site, model, setAside, feed, units, tracking, show, layouts, runner, jobs, upkeep, clock, log },
    get status() {
      return statusOf(master);
    },
  };
  const reception = new Reception(master);

  const expectUnits = (): void => units.expect(devicesOf(model.rig).map(({ unit }) => unit));
  model.subscribe(expectUnits);
  expectUnits();
  closers.push(
    () => show.close(),
    () => layouts.close(),
    () => tracking.close(),
    () => scheduler.close(),
    () => links.close(),
    () => clips.close(),
  );
  return { master, reception };
}

function review({ units, show, scheduler, power, upkeep }: Master, reception: Reception): void {
  units.dropSilent();
  show.review();
  void scheduler.review();
  void power.review();
  upkeep.review();
  reception.publish();
}
