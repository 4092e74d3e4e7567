import type { Projector } from '../../../shared/devices/projector.js';
import type { PageServer } from '../pages/page-server.js';

/** Opens a projector. One that is a kiosk browser shows the page that `pages` serves under its name. */
export type ProjectorOpener = (name: string, pages: PageServer, onLost: (error: unknown) => void) => Promise<Projector>;
