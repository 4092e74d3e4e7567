import { builtInExperiences } from '../game/experience.js';
import type { Routes } from '../http/routes.js';
import { jsonReply } from '../http/static-files.js';

export const CONTENT_ROUTES: Routes = {
  'GET /api/experiences': async () => jsonReply({ experiences: builtInExperiences() }),
};
