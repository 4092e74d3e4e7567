import { z } from 'zod';
import { nameSchema } from '../validation.js';
import { assetPathOf, MEDIA_ENDINGS, mediaKindOf } from './media.js';
import { FITS, MOST_MASK_CORNERS } from './placement.js';

export const SHOW_FILE = 'show.json';
export const SHOW_LIMITS = { scenes: 50, layers: 16, bytes: 2 ** 20 };

const metres = z.number().min(-1000).max(1000);
const ENDINGS = Object.values(MEDIA_ENDINGS).flat().join(', ');

const layerSchema = z.strictObject({
  name: nameSchema.optional(),
  on: z.preprocess((on) => (typeof on === 'string' ? [on] : on), z.array(nameSchema).min(1).max(200)),
  media: z
    .string()
    .max(255)
    .transform(assetPathOf)
    .refine((file) => !/(^|\/)\.\.\/|^\/|^\w:/.test(file), 'it must be a file inside the assets folder')
    .refine((file) => mediaKindOf(file) !== null, `it must end in one of ${ENDINGS}`),
  fit: z.enum(FITS).optional(),
  x: metres.optional(),
  y: metres.optional(),
  scale: z.number().min(0.001).max(1000).optional(),
  degrees: z.number().min(-360).max(360).optional(),
  opacity: z.number().min(0).max(1).optional(),
  blend: z.enum(['over', 'add']).optional(),
  mask: z
    .array(z.tuple([metres, metres]))
    .min(3)
    .max(MOST_MASK_CORNERS)
    .optional(),
  hidesInside: z.boolean().optional(),
  feather: z.number().min(0).max(10).optional(),
  volume: z.number().min(0).max(4).optional(),
  loop: z.boolean().optional(),
  inputs: z.record(nameSchema, z.union([z.number(), z.boolean(), z.string(), z.array(z.number()).max(4)])).optional(),
  controls: z.boolean().optional(),
});

const sceneSchema = z.strictObject({
  name: nameSchema,
  layers: z.array(layerSchema).max(SHOW_LIMITS.layers),
  seconds: z.number().min(0.1).max(1e6).optional(),
  next: nameSchema.optional(),
  fade: z.number().min(0).max(600).optional(),
  touch: z.record(nameSchema, nameSchema).optional(),
});

export const showSchema = z
  .object({
    title: nameSchema.optional(),
    summary: z.string().max(300).optional(),
    scenes: z.array(sceneSchema).min(1).max(SHOW_LIMITS.scenes),
  })
  .superRefine(({ scenes }, context) => {
    const names = scenes.map(({ name }) => name);
    for (const [i, { name, next, touch = {} }] of scenes.entries()) {
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['scenes', i], message });
      if (names.indexOf(name) < i) refuse(`two scenes are called "${name}"`);
      const unknown = [next ?? name, ...Object.values(touch)].find((each) => !names.includes(each));
      if (unknown) refuse(`there is no scene "${unknown}" to go to. The scenes are ${names.join(', ')}`);
    }
  });

/** What a show.json holds. */
export type ShowFile = z.infer<typeof showSchema>;
export type ShowScene = ShowFile['scenes'][number];
export type ShowLayer = ShowScene['layers'][number];
