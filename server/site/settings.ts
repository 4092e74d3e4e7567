import { z } from 'zod';
import { FULL_OUTPUT, wholeOutputSchema } from '../../shared/protocol/messages.js';
import { JUDGED_STEPS, MAX_LABEL_LENGTH } from '../../shared/protocol/overview.js';
import { nameSchema } from '../../shared/validation.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { StoredValue } from './stored-value.js';
import type { StoredFormat } from './versioned-json.js';

export const labelSchema = z
  .string()
  .trim()
  .max(MAX_LABEL_LENGTH)
  .regex(/^\P{Cc}*$/u, 'it has a control character');

const settingsSchema = z.object({
  labels: z.array(z.object({ unit: nameSchema, label: labelSchema })).default([]),
  output: wholeOutputSchema.default(FULL_OUTPUT),
  stepsDone: z.array(z.enum(JUDGED_STEPS)).default([]),
});

export type Settings = z.infer<typeof settingsSchema>;

export type SettingsStore = StoredValue<Settings>;

const FORMAT: StoredFormat<Settings> = { name: 'roomlight-settings', version: 1, schema: settingsSchema };

/** What the installer has set, kept with the site. */
export function openSettings(site: Site, setAside?: SetAside): Promise<SettingsStore> {
  const loss = 'The units’ labels, the brightness and the volume are back at their defaults.';
  const empty = settingsSchema.parse({});
  return StoredValue.open({ path: site.path('settings.json'), format: FORMAT, empty, loss }, setAside);
}
