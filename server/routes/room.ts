import type { Routes } from '../http/routes.js';
import { jsonReply } from '../http/static-files.js';

export const ROOM_ROUTES: Routes = {
  async 'POST /api/scan'(master) {
    await master.scan();
    return jsonReply(master.status);
  },
};
