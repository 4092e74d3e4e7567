import { z } from 'zod';
import { PREVIEW_STREAMS } from '../../../shared/protocol/calls.js';
import { CARDS } from '../../../shared/protocol/overview.js';
import { nameSchema } from '../../../shared/validation.js';
import { labelSchema } from '../../site/settings.js';
import type { Desk } from '../console/desk.js';
import { cameraReply, jsonReply, type Reply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const unit = z.object({ unit: nameSchema });
const preview = z.object({ sensor: nameSchema, stream: z.enum(PREVIEW_STREAMS).default('depth') });
const shown = z.object({ card: z.enum(CARDS).nullable(), projector: nameSchema.optional() });

export function unitRoutes(desk: Desk): Routes {
  const { units } = desk;
  const listing = (): Reply => jsonReply({ units: units.overview });
  return {
    'GET /api/units': async () => listing(),
    async 'GET /api/units/preview'(_master, _body, { query }) {
      const { sensor, stream } = parseBody(preview, Object.fromEntries(query));
      return cameraReply(await units.preview(sensor, stream));
    },
    async 'POST /api/units/show'(_master, body) {
      const { card, projector } = parseBody(shown, body);
      await units.showCard(card, projector);
      return listing();
    },
    async 'POST /api/units/rename'(_master, body) {
      const request = parseBody(unit.extend({ label: labelSchema }), body);
      await units.rename(request.unit, request.label);
      return listing();
    },
    async 'POST /api/units/remove'(_master, body) {
      await units.remove(parseBody(unit, body).unit);
      // What the aim check found was found with that unit.
      desk.aim = null;
      return listing();
    },
  };
}
