import type { WebSocket } from 'ws';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { type DevStatus, devCommandSchema } from '../../shared/protocol/dev.js';
import { serveDownlink } from '../../shared/protocol/downlink.js';
import { decode, refuse } from '../../shared/protocol/wire.js';
import { staticFile } from '../web/http/static-files.js';
import { startWebServer } from '../web/http/web-server.js';
import { Studio, type StudioOptions } from './studio.js';

export interface ServedStudio {
  studio: Studio;
  url: URL;
  close(): Promise<void>;
}

/** Serves the dev page to this computer alone. Settles when the game runs, or has failed. */
export async function serveStudio({ port, ...options }: StudioOptions & { port: number }): Promise<ServedStudio> {
  const pages = new Set<WebSocket>();
  const onStatus = (status: DevStatus): void => {
    for (const page of pages) page.send(JSON.stringify(status));
    options.onStatus(status);
  };
  const studio = new Studio({ ...options, onStatus });
  const takeCommands = (page: WebSocket): void => {
    pages.add(page);
    page.on('close', () => pages.delete(page)).on('error', () => {});
    page.on('message', (data) => {
      try {
        studio.obey(decode(devCommandSchema, String(data)));
      } catch (error) {
        refuse(page, error);
      }
    });
    page.send(JSON.stringify(studio.status));
  };
  const server = await startWebServer({
    host: '127.0.0.1',
    port,
    respond: ({ path }) => staticFile(path === '/' ? '/app/dev.html' : path, studio.experience),
    sockets: {
      '/dev': takeCommands,
      '/ws': (wire) => serveDownlink(wire, { feed: studio.feed, clock, admit: () => studio.game.seat(wire) }),
    },
  }).catch(async (error: unknown) => {
    await studio.close();
    throw error;
  });
  await studio.rebuild();
  return {
    studio,
    url: server.url,
    close() {
      server.close();
      return studio.close();
    },
  };
}
