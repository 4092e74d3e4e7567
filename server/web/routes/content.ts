import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import type { LayoutItem } from '../../../shared/mapping/layout/items.js';
import { PACKAGE_ROOT } from '../../package-paths.js';
import { parseLayoutText, readLayoutFile } from '../../show/layout/layout-file.js';
import { jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const EXAMPLES = join(PACKAGE_ROOT, 'docs/layouts');
const coordinate = z.number().min(-1e7).max(1e7);

const proposal = z.object({
  file: z.object({ name: z.string().max(255), text: z.string() }).optional(),
  example: z.string().optional(),
  props: z.boolean().optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(1),
});
const move = z.object({
  index: z.int().min(0),
  point: z.tuple([coordinate, coordinate, coordinate]),
  yaw: coordinate.optional(),
  isDragging: z.boolean().default(false),
});

const exampleNames = (): string[] => readdirSync(EXAMPLES).flatMap((file) => file.match(/^(.+)\.json$/)?.[1] ?? []);

async function itemsOf({ file, example }: z.infer<typeof proposal>): Promise<LayoutItem[] | undefined> {
  if (file) return parseLayoutText(file.text, file.name);
  if (example === undefined) return undefined;
  if (!exampleNames().includes(example))
    throw new InputError(`There is no example "${example}". Choose from: ${exampleNames().join(', ')}.`);
  return readLayoutFile(join(EXAMPLES, `${example}.json`));
}

export const CONTENT_ROUTES: Routes = {
  'GET /api/layout': async (master) => jsonReply(await master.layouts.edit()),
  'GET /api/layout/examples': async () => jsonReply({ examples: exampleNames() }),
  async 'POST /api/layout/propose'(master, body) {
    const request = parseBody(proposal, body);
    const items = request.props ? 'props' : await itemsOf(request);
    return jsonReply(await master.layouts.edit((editor) => editor.propose(items, request.seed)));
  },
  async 'POST /api/layout/move'(master, body) {
    const { index, point, yaw, isDragging } = parseBody(move, body);
    return jsonReply(await master.layouts.edit((editor) => editor.move(index, point, yaw, isDragging)));
  },
  'POST /api/layout/revert': async (master) => jsonReply(await master.layouts.edit((editor) => editor.revert())),
  'POST /api/layout/release': async (master) => jsonReply(await master.layouts.edit((editor) => editor.release())),
  async 'POST /api/layout/project'(master, body) {
    const { on } = parseBody(z.object({ on: z.boolean() }), body);
    return jsonReply(await master.layouts.edit((editor) => editor.project(on)));
  },
  async 'POST /api/layout/confirm'(master, body) {
    const { despiteRed } = parseBody(z.object({ despiteRed: z.boolean().default(false) }), body);
    return jsonReply(await master.layouts.edit((editor) => editor.confirm(despiteRed)));
  },
};
