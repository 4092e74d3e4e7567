import { messageOf } from '../shared/errors.js';
import { Master, type MasterOptions } from './master.js';
import { lockSite } from './site/lock.js';
import { SettingsStore } from './site/settings.js';
import { Access, type AccessOptions } from './web/access/access.js';
import { addressesOf } from './web/access/addresses.js';
import { Desk } from './web/console/desk.js';
import { startWebServer, type WebServerOptions } from './web/http/web-server.js';
import { accessRoutes } from './web/routes/access.js';
import { responder } from './web/routes/respond.js';

export interface ServeOptions
  extends MasterOptions,
    AccessOptions,
    Pick<WebServerOptions, 'host' | 'port' | 'sockets' | 'publicUrls'> {
  /** The built page to show at `/`. */
  homePage?: string;
}

export interface ServedMaster {
  master: Master;
  access: Access;
  url: URL;
  close(): Promise<void>;
}

/** A master with its HTTP API and its WebSocket at `/ws`. It is the only one on its site. */
export async function serveMaster(options: ServeOptions): Promise<ServedMaster> {
  const { site, log } = options;
  const lock = await lockSite(site.folder, {
    onUnwritable: (error) => log.warn(error.message),
    onLost() {
      log.fatal(`Another master has taken over ${site.folder}, so this one stops.`);
      process.exit(3);
    },
  });
  try {
    await site.tidy();
    const served = await serve(options);
    return { ...served, close: () => served.close().finally(lock.release) };
  } catch (error) {
    lock.release();
    throw error;
  }
}

async function serve(options: ServeOptions): Promise<ServedMaster> {
  const { host, port, sockets, publicUrls = [], homePage = 'console.html', log } = options;
  const access = await Access.open(options);
  const settings = await SettingsStore.open(options.site);
  const master = await Master.start(options);
  try {
    const server = await startWebServer({
      host,
      port,
      publicUrls,
      tls: access.certificate,
      identify: (request) => access.identify(request),
      respond: responder(new Desk(master, access, settings), homePage, accessRoutes(access)),
      onSocket: (socket, peer) => access.watch(socket, peer),
      sockets: { ...sockets, '/ws': (socket, peer) => master.accept(socket, peer) },
    });
    access.addresses = addressesOf(host, server.url, Boolean(access.certificate), publicUrls);
    await access.keyring
      .noteAddresses(access.addresses, access.certificate?.fingerprint ?? null)
      .catch((error: unknown) => log.warn(messageOf(error)));
    return {
      master,
      access,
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
