import type { Routes } from '../http/routes.js';
import { jsonReply } from '../http/static-files.js';

export const PLAYER_ROUTES: Routes = {
  'GET /api/players': async (master) =>
    jsonReply({
      players: master.feed.players.map(({ id, head, velocity }) => ({ id, head, velocity })),
      ...master.feed.sensing,
    }),
};
