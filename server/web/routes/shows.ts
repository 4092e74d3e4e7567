import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { showSchema } from '../../../shared/shows/show-file.js';
import type { Upload } from '../http/bodies.js';
import { assetIn, jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const named = z.object({ name: z.string().normalize() });
const aFile = named.extend({ file: z.string().min(1).max(255) });
const saving = named.extend({ show: showSchema, scene: z.int().min(0).optional() });

export const SHOW_ROUTES: Routes = {
  'GET /api/shows': async ({ shows }) => jsonReply({ shows: shows.names }),
  'GET /api/show': async ({ shows }, _body, { query }) =>
    jsonReply(await shows.read(parseBody(named, Object.fromEntries(query)).name)),
  async 'POST /api/show/new'({ shows, library }, body) {
    return jsonReply(await shows.read(await library.addEmptyShow(parseBody(named, body).name)));
  },
  async 'POST /api/show/save'({ shows, runner, scheduler }, body) {
    const { name, show, scene } = parseBody(saving, body);
    if (scene !== undefined) {
      runner.requireProjectors();
      scheduler.noteActivity();
    }
    await shows.save(name, show, scene);
    return jsonReply(await shows.read(name));
  },
  async 'GET /api/show/file'({ shows }, _body, { query }) {
    const { name, file } = parseBody(aFile, Object.fromEntries(query));
    const reply = await assetIn(shows.folderOf(name), encodeURIComponent(file));
    return reply ?? jsonReply({ error: `${name} has no file "${file}".` }, 404);
  },
  async 'POST /api/show/file'({ shows }, body, { query }) {
    const { name, file } = parseBody(aFile, Object.fromEntries(query));
    const { size, chunks } = body as Upload;
    if (size === 0) throw new InputError(`${file} is empty.`);
    return jsonReply({ file: await shows.addFile(name, file, size ?? 0, chunks) });
  },
  async 'POST /api/show/remove-file'({ shows }, body) {
    const { name, file } = parseBody(aFile, body);
    await shows.removeFile(name, file);
    return jsonReply(await shows.read(name));
  },
};
