import { z } from 'zod';
import { RefusedError } from '../../../shared/errors.js';
import type { Upload } from '../http/bodies.js';
import { fileReply, jsonReply, type Reply } from '../http/static-files.js';
import type { Master } from '../master-parts.js';
import { parseBody, type Routes } from './routes.js';

const named = z.object({ name: z.string().normalize() });

const listing = ({ library }: Master, name?: string): Reply => jsonReply({ name, installed: library.installed });

export const LIBRARY_ROUTES: Routes = {
  async 'GET /api/experiences'({ library: { offers } }) {
    const summaries = Object.fromEntries(offers.map(({ name, summary = '' }) => [name, summary]));
    return jsonReply({ experiences: offers.map(({ name }) => name), summaries, offers });
  },
  async 'GET /api/experiences/picture'({ library }, _body, { query }) {
    const path = library.pictureOf(query.get('name') ?? '');
    return (path && (await fileReply(path))) || jsonReply({ error: 'It has no picture.' }, 404);
  },
  'GET /api/library': async (master) => listing(master),
  async 'POST /api/library/install'(master, body, { query }) {
    const { library, show, memories, log } = master;
    const name = await library.install((body as Upload).chunks, {
      name: query.get('name') ?? undefined,
      trialOf: async (each) => ({ venue: await show.venue(), kept: (await memories.of(each)).kept }),
    });
    log.info(`Version ${library.current(name)?.number} of ${name} was installed.`);
    await show.renew(name);
    return listing(master, name);
  },
  async 'POST /api/library/revert'(master, body) {
    const { name } = parseBody(named, body);
    await master.library.revert(name);
    master.log.info(`${name} was put back to version ${master.library.current(name)?.number}.`);
    await master.show.renew(name);
    return listing(master, name);
  },
  async 'POST /api/library/remove'(master, body) {
    const { name } = parseBody(named, body);
    master.library.requireInstalled(name);
    if (master.scheduler.schedule.entries.some(({ play }) => play.includes(name)))
      throw new RefusedError(`${name} is in the schedule. Take it out there first.`);
    await master.show.unchoose(name);
    await master.library.remove(name);
    master.log.info(`${name} was removed.`);
    return listing(master, name);
  },
  async 'POST /api/library/forget'(master, body) {
    const { name } = parseBody(named, body);
    if (name !== master.show.chosenName) master.library.requireOffered(name);
    await master.controls.forget(name);
    return listing(master, name);
  },
};
