import { readFile } from 'node:fs/promises';
import { escapeHtml } from '../../../shared/html.js';
import { builtPath } from '../../package-paths.js';
import { STAFF_FILES } from '../../show/controls.js';
import type { Desk } from '../console/desk.js';
import { fileIn, htmlReply, staticFile } from '../http/static-files.js';
import type { WebServerOptions } from '../http/web-server.js';
import { calibrationRoutes } from './calibration.js';
import { consoleRoutes } from './console.js';
import { CONTENT_ROUTES } from './content.js';
import { CONTROL_ROUTES } from './controls.js';
import { LIBRARY_ROUTES } from './library.js';
import { planRoutes } from './plan.js';
import { playerRoutes } from './players.js';
import { roomRoutes } from './room.js';
import type { Routes } from './routes.js';
import { RUNNING_ROUTES } from './running.js';
import { SCHEDULE_ROUTES } from './schedule.js';
import { SHOW_ROUTES } from './shows.js';
import { unitRoutes } from './units.js';

export const ROUTES: Routes = {
  ...RUNNING_ROUTES,
  ...CONTENT_ROUTES,
  ...LIBRARY_ROUTES,
  ...SHOW_ROUTES,
  ...CONTROL_ROUTES,
  ...SCHEDULE_ROUTES,
};

/** The master's HTTP API and pages. `homePage` is the built page at `/`. */
export function responder(desk: Desk, homePage: string, moreRoutes: Routes): WebServerOptions['respond'] {
  const { master } = desk;
  const forDesk = {
    ...consoleRoutes(desk),
    ...unitRoutes(desk),
    ...calibrationRoutes(desk),
    ...roomRoutes(desk),
    ...planRoutes(desk),
  };
  const routes = new Map(Object.entries({ ...ROUTES, ...playerRoutes(master), ...forDesk, ...moreRoutes }));
  return async (request) => {
    const { method, path, body } = request;
    const route = routes.get(`${method} ${path}`);
    if (route) return route(master, body, request).finally(() => method === 'POST' && desk.noteChange());
    if (method !== 'GET') return null;
    const fromStaff = `${master.show.experience?.path}assets/${STAFF_FILES}/`;
    if (path.startsWith(fromStaff)) return fileIn(master.controls.staffFolder, path.slice(fromStaff.length));
    if (path !== '/' && path !== '/console') return staticFile(path, master.show.experience);
    const units = master.status.units.map(({ name }) => `<li>${escapeHtml(name)}</li>`).join('');
    const page = path === '/' ? homePage : 'console.html';
    return htmlReply((await readFile(builtPath(`app/${page}`), 'utf8')).replace('<!-- units -->', () => units));
  };
}
