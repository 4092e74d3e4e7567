import { readFile } from 'node:fs/promises';
import { escapeHtml } from '../../shared/html.js';
import type { Routes } from '../http/routes.js';
import { htmlReply, staticFile } from '../http/static-files.js';
import type { WebServerOptions } from '../http/web-server.js';
import type { Master } from '../master.js';
import { builtPath } from '../package-paths.js';
import { CONTENT_ROUTES } from './content.js';
import { PLAYER_ROUTES } from './players.js';
import { ROOM_ROUTES } from './room.js';
import { RUNNING_ROUTES } from './running.js';

export const ROUTES: Routes = { ...RUNNING_ROUTES, ...ROOM_ROUTES, ...CONTENT_ROUTES, ...PLAYER_ROUTES };

/** The master's HTTP API and pages. `homePage` is the built page at `/`. */
export function responder(master: Master, homePage: string, moreRoutes: Routes): WebServerOptions['respond'] {
  const routes = new Map(Object.entries({ ...ROUTES, ...moreRoutes }));
  return async (request) => {
    const { method, path, body } = request;
    const route = routes.get(`${method} ${path}`);
    if (route) return route(master, body, request);
    if (method !== 'GET') return null;
    if (path !== '/') return staticFile(path, master.experience);
    const units = master.status.units.map(({ name }) => `<li>${escapeHtml(name)}</li>`).join('');
    return htmlReply((await readFile(builtPath(`app/${homePage}`), 'utf8')).replace('<!-- units -->', () => units));
  };
}
