import type { Browser, Page } from 'playwright-core';
import sharp from 'sharp';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import type { Experience } from '../../server/show/game/experience.js';
import { staticFile } from '../../server/web/http/static-files.js';
import { startWebServer, type WebServer } from '../../server/web/http/web-server.js';
import type { Image } from '../../shared/devices/image.js';
import type { EntityState } from '../../shared/game/entity-state.js';
import type { NumberedEvent } from '../../shared/game/events.js';
import { sum } from '../../shared/math/statistics.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { serveDownlink } from '../../shared/protocol/downlink.js';
import { Feed } from '../../shared/protocol/feed.js';
import { FULL_OUTPUT, type Output } from '../../shared/protocol/messages.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';

declare global {
  interface Window {
    /** Draws one frame. */
    step(): void;
    /** How long the page is told that a frame has taken. */
    frameMs: number;
    /** How many of each kind of WebGL object are alive, and how many draw calls there have been. */
    gpu: Record<string, number>;
    loadedView?: string;
  }
}

export interface Moment {
  time?: number;
  state?: object;
  entities?: (Partial<EntityState> & Pick<EntityState, 'kind' | 'position'>)[];
  events?: Omit<NumberedEvent, 'number'>[];
  heads?: Vec3[];
}

/** Runs in the page before its own code: frames come on demand, and WebGL is counted. */
function instrument(): void {
  let waiting: FrameRequestCallback[] = [];
  let now = 0;
  window.frameMs = 1000 / 60;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.step = () => {
    const due = waiting;
    waiting = [];
    now += window.frameMs;
    for (const callback of due) callback(now);
  };
  window.gpu = {};
  const prototype = WebGL2RenderingContext.prototype as unknown as Record<string, () => unknown>;
  const count = (method: string, name: string, change: number): void => {
    const original = prototype[method];
    window.gpu[name] = 0;
    prototype[method] = function (this: unknown, ...given: unknown[]) {
      if (given[0] !== undefined || change > 0) window.gpu[name] += change;
      return Reflect.apply(original, this, given);
    };
  };
  for (const kind of ['Buffer', 'Texture', 'Program', 'Framebuffer', 'Renderbuffer', 'VertexArray']) {
    count(`create${kind}`, kind, 1);
    count(`delete${kind}`, kind, -1);
  }
  for (const method of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'])
    count(method, 'draws', 1);
}

/** The real projector pages in Chromium, fed by hand in place of a master, and drawn one frame at a time. */
export class Studio {
  readonly feed = new Feed();
  /** What the pages have logged as errors. */
  readonly errors: string[] = [];
  private readonly pages = new Map<string, Page>();
  private experience: Experience | null = null;
  private server!: WebServer;
  private serial = 0;

  private constructor(private readonly browser: Browser) {}

  static async open(browser?: Browser): Promise<Studio> {
    const studio = new Studio(browser ?? (await launchHeadless()));
    const downlink = { feed: studio.feed, clock: { now: () => 0 }, admit: () => () => {} };
    studio.server = await startWebServer({
      host: '127.0.0.1',
      port: 0,
      respond: ({ path }) => staticFile(path, studio.experience),
      sockets: { '/ws': (wire) => serveDownlink(wire, downlink) },
    });
    return studio;
  }

  /** `view` is the JavaScript of a view, and `folder` holds its assets folder. */
  stage(rig: Rig, room: Room, view: string, folder = ''): void {
    const path = `/experience/view-${++this.serial}/`;
    const viewCode = `window.loadedView = '${path}';\n${view}`;
    this.experience = { name: 'studio', folder, path, viewCode, gameCode: '', gameMap: '', viewMap: '' };
    this.feed.apply({ type: 'stage', stage: { rig, room, experience: { name: 'studio', path } } });
    this.show({});
  }

  setOutput(change: Partial<Output>): void {
    this.feed.apply({ type: 'output', output: { ...FULL_OUTPUT, ...change } });
  }

  /** Holds the game still at a moment. */
  show({ time = 0, state = {}, entities = [], events = [], heads = [] }: Moment): void {
    const plain = { velocity: [0, 0, 0] as Vec3, radius: 0.1, data: {}, bornAt: 0, lifetime: null, hittable: false };
    this.feed.apply({ type: 'players', players: heads.map((head, id) => ({ id, head })) });
    this.feed.apply({
      type: 'snapshot',
      revision: ++this.serial,
      epoch: 0,
      pausedAt: time,
      state,
      entities: entities.map((entity, id) => ({ id, quaternion: [0, 0, 0, 1], ...plain, ...entity })),
      events: events.map((event) => ({ ...event, number: ++this.serial })),
    });
  }

  async pageOf(projector: string): Promise<Page> {
    const open = this.pages.get(projector);
    if (open) return open;
    const page = await this.browser.newPage({ viewport: { width: 320, height: 180 } });
    this.pages.set(projector, page);
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    page.on('pageerror', (error) => this.errors.push(String(error.stack)));
    await page.addInitScript(instrument);
    const answer = await page.goto(
      new URL(`/app/projector.html?${new URLSearchParams({ projector })}`, this.server.url).href,
    );
    if (!answer?.ok()) throw new Error('The projector’s page is missing. Run "npm run build".');
    return page;
  }

  /** Draws frames until a projector has caught up with the stage and the moment. Gives the last as a PNG, if that is asked for. */
  async catchUp(projector: string, wantsPicture = false): Promise<string> {
    const page = await this.pageOf(projector);
    const wanted = { path: this.experience?.path, revision: String(this.feed.game.revision), wantsPicture };
    return page.evaluate(async ({ path, revision, wantsPicture: wants }) => {
      do {
        await new Promise((resolve) => setTimeout(resolve, 5));
        if (window.loadedView === path) window.step();
      } while (window.loadedView !== path || document.body.dataset.revision !== revision);
      return wants ? (document.getElementById('game') as HTMLCanvasElement).toDataURL() : '';
    }, wanted);
  }

  /** What a projector then sends: RGB bytes. */
  async frame(projector: string): Promise<Image> {
    const dataUrl = await this.catchUp(projector, true);
    const png = Buffer.from(dataUrl.split(',')[1], 'base64');
    const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, channels: 3, data };
  }

  /** Of every projector of the rig, in its order. */
  async frames(): Promise<Image[]> {
    const images: Image[] = [];
    for (const { name } of this.feed.stage?.rig?.projectors ?? []) images.push(await this.frame(name));
    return images;
  }

  /** The processor time that the whole browser spends on some work, in ms. Without a GPU that includes all drawing. */
  async cpuMs(work: () => Promise<unknown>): Promise<number> {
    const session = await this.browser.newBrowserCDPSession();
    const used = async (): Promise<number> =>
      sum((await session.send('SystemInfo.getProcessInfo')).processInfo.map(({ cpuTime }) => 1000 * cpuTime));
    const before = await used();
    await work();
    return (await used()) - before;
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.server.close();
  }
}
