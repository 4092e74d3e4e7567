import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { WebSocketServer } from 'ws';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Pattern, ProjectorInfo } from '../../../shared/devices/projector.js';
import { serveDownlink } from '../../../shared/protocol/downlink.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Drawing, SelfReport } from '../../../shared/protocol/health.js';
import { originRefusal } from '../../../shared/protocol/origin.js';
import { send, type Wire } from '../../../shared/protocol/wire.js';
import type { MasterClient } from '../master/master-client.js';
import { AssetCache } from './asset-cache.js';
import { PageLife } from './page-life.js';

const HOST = '127.0.0.1';
const PAGE_TIMEOUT_MS = 20_000;
/** A master that has lost its power refuses nothing, and would keep a page waiting for minutes. */
const PAGE_FILE_TIMEOUT_MS = 10_000;
/** Black, because it is on the wall, and it keeps asking until the master is back. */
const WAITING_PAGE = '<!doctype html><meta http-equiv="refresh" content="2"><body style="background:#000;cursor:none">';

const PASSED_ON = {
  asked: ['range', 'sec-fetch-dest'],
  answered: ['content-type', 'content-length', 'content-range', 'accept-ranges', 'cache-control'],
  statuses: [200, 206, 404, 416],
};

const only = (headers: IncomingHttpHeaders, names: string[]): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)));

export interface PageSource {
  /** Where the master's assets are kept. Without it, each is fetched whenever a page asks. */
  cacheFolder?: string;
  master: MasterClient;
  feed: Feed;
  clock: Pick<Clock, 'now'>;
}

interface Page extends ProjectorInfo {
  wire: Wire;
  drawing?: Drawing;
}

/** The only peer of a unit's projector pages. It fetches their files from the master, and passes on its feed. */
export class PageServer {
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: 64 * 1024 });
  private readonly pages = new Map<string, Page>();
  private readonly lives = new Map<string, PageLife>();
  private readonly events = new EventTarget();
  private readonly assets: AssetCache | null;
  private nextPatternId = 0;

  private constructor(
    private readonly server: Server,
    private readonly source: PageSource,
  ) {
    this.assets = source.cacheFolder ? new AssetCache(source.cacheFolder, source.master) : null;
    server.on('request', (request, response) => void this.relay(request, response));
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      if (originRefusal(request.headers, HOST)) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      else this.sockets.handleUpgrade(request, socket, head, (wire) => this.accept(wire));
    });
  }

  static async start(source: PageSource): Promise<PageServer> {
    const server = createServer().listen(0, HOST);
    await once(server, 'listening');
    return new PageServer(server, source);
  }

  get drawings(): SelfReport['pages'] {
    return [...this.pages].flatMap(([projector, { drawing }]) => (drawing ? { ...drawing, projector } : []));
  }

  urlOf(projector: string): string {
    return `http://${HOST}:${(this.server.address() as AddressInfo).port}/app/projector.html?${new URLSearchParams({ projector })}`;
  }

  /** Follows the page that a browser is about to open. */
  expect(projector: string): PageLife {
    const life = new PageLife();
    this.lives.set(projector, life);
    return life;
  }

  /** The size of a projector's page in physical pixels, once it is open. That takes as long as the master is away. */
  async sizeOf(projector: string): Promise<ProjectorInfo> {
    if (!this.pages.has(projector)) await once(this.events, `opened ${projector}`);
    const { width, height } = await this.pageOf(projector);
    return { width, height };
  }

  /** The size that a projector's page has now, if it is open. */
  currentSize(projector: string): ProjectorInfo | undefined {
    const page = this.pages.get(projector);
    return page && { width: page.width, height: page.height };
  }

  /** Resolves once the page has put the pattern on its screen. */
  async show(projector: string, pattern: Pattern | null): Promise<void> {
    const id = this.nextPatternId++;
    send((await this.pageOf(projector)).wire, { type: 'pattern', id, pattern });
    await this.awaitEvent(`shown ${id}`, `The page of projector ${projector} did not draw a pattern.`);
  }

  close(): void {
    this.assets?.close();
    for (const wire of this.sockets.clients) wire.terminate();
    this.server.close();
    this.server.closeAllConnections();
  }

  private async pageOf(projector: string): Promise<Page> {
    if (!this.pages.has(projector))
      await this.awaitEvent(
        `opened ${projector}`,
        `The page of projector ${projector} is not open. Is the master running?`,
      );
    return this.pages.get(projector) as Page;
  }

  private async awaitEvent(name: string, complaint: string): Promise<void> {
    await once(this.events, name, { signal: AbortSignal.timeout(PAGE_TIMEOUT_MS) }).catch(() => {
      throw new Error(complaint);
    });
  }

  private accept(wire: Wire): void {
    serveDownlink(wire, {
      ...this.source,
      admit: (hello) => {
        if (hello.role !== 'page') throw new Error('Only projector pages connect to a unit.');
        const { projector, width, height } = hello;
        const page: Page = { wire, width, height };
        this.pages.set(projector, page);
        const life = this.lives.get(projector);
        life?.note('open');
        wire.addEventListener('close', () => {
          if (this.pages.get(projector)?.wire !== wire) return;
          this.pages.delete(projector);
          life?.noteClosed();
        });
        this.events.dispatchEvent(new Event(`opened ${projector}`));
        return (message) => {
          life?.note();
          if (message.type === 'drawing') page.drawing = message;
          if (message.type === 'shown') this.events.dispatchEvent(new Event(`shown ${message.id}`));
        };
      },
    });
  }

  private async relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = originRefusal(request.headers, HOST);
    const { master } = this.source;
    const url = URL.canParse(request.url ?? '', master.url.href) ? new URL(request.url ?? '', master.url) : null;
    const path = url?.pathname ?? '';
    if (refusal || request.method !== 'GET' || !/^\/(app|experience)\//.test(path)) {
      response.writeHead(refusal ? 403 : 404).end(refusal ?? 'Not found.');
      return;
    }
    const life = this.lives.get(url?.searchParams.get('projector') ?? '');
    life?.note('loading');
    const signal = life && AbortSignal.timeout(PAGE_FILE_TIMEOUT_MS);
    if (/^\/experience\/[^/]+\/assets\//.test(path) && (await this.assets?.serve(path, request, response))) return;
    const answer = await master.file(path, only(request.headers, PASSED_ON.asked), signal).catch(() => null);
    if (answer && PASSED_ON.statuses.includes(answer.statusCode ?? 0)) {
      response.writeHead(answer.statusCode ?? 0, only(answer.headers, PASSED_ON.answered));
      await pipeline(answer, response).catch(() => {});
    } else {
      answer?.destroy();
      response.writeHead(502, { 'content-type': 'text/html' }).end(WAITING_PAGE);
    }
  }
}
