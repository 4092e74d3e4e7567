import { startWebServer, type WebServerOptions } from './http/web-server.js';
import { Master, type MasterOptions } from './master.js';
import { respond } from './routes/respond.js';

export interface ServeOptions extends MasterOptions, Omit<WebServerOptions, 'respond'> {
  /** The built page to show at `/`. */
  homePage?: string;
}

export interface ServedMaster {
  master: Master;
  url: URL;
  close(): Promise<void>;
}

/** A master with its HTTP API and its WebSocket at `/ws`. */
export async function serveMaster({
  host,
  port,
  sockets,
  homePage = 'home.html',
  ...options
}: ServeOptions): Promise<ServedMaster> {
  const master = await Master.start(options);
  try {
    const server = await startWebServer({
      host,
      port,
      respond: (request) => respond(master, homePage, request),
      sockets: { ...sockets, '/ws': (socket) => master.accept(socket) },
    });
    return {
      master,
      url: server.url,
      async close() {
        server.close();
        await master.close();
      },
    };
  } catch (error) {
    await master.close();
    throw error;
  }
}
