import { existsSync } from 'node:fs';
import { z } from 'zod';
import { FULL_OUTPUT, outputSchema } from '../../shared/protocol/messages.js';
import { JUDGED_STEPS, MAX_LABEL_LENGTH } from '../../shared/protocol/overview.js';
import { nameSchema } from '../../shared/validation.js';
import { Turns } from '../turns.js';
import { writeFilesAtomically } from './atomic.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

export const labelSchema = z
  .string()
  .trim()
  .max(MAX_LABEL_LENGTH)
  .regex(/^\P{Cc}*$/u, 'it has a control character');

const settingsSchema = z.object({
  labels: z.array(z.object({ unit: nameSchema, label: labelSchema })).default([]),
  output: outputSchema.default(FULL_OUTPUT),
  stepsDone: z.array(z.enum(JUDGED_STEPS)).default([]),
});

export type Settings = z.infer<typeof settingsSchema>;

const FILE = 'settings.json';
const FORMAT: StoredFormat<Settings> = { name: 'roomlight-settings', version: 1, schema: settingsSchema };

/** What the installer has set, kept with the site. */
export class SettingsStore {
  private readonly turns = new Turns();

  private constructor(
    private readonly path: string,
    public now: Settings,
  ) {}

  /** Without `setAside`, a damaged file is an error. */
  static async open(site: Site, setAside?: SetAside): Promise<SettingsStore> {
    const path = site.path(FILE);
    const read = async (): Promise<Settings | null> => (existsSync(path) ? readStored(path, FORMAT) : null);
    const loss = 'The units’ labels, the brightness and the volume are back at their defaults.';
    const stored = await (setAside?.unlessDamaged(path, loss, read) ?? read());
    return new SettingsStore(path, stored ?? settingsSchema.parse({}));
  }

  /** One change at a time, each on top of the last, and in force only once it is saved. */
  change(edit: (now: Settings) => Partial<Settings>): Promise<void> {
    return this.turns.take(async () => {
      const next = { ...this.now, ...edit(this.now) };
      await writeFilesAtomically({ [this.path]: serialise(FORMAT, next) });
      this.now = next;
    });
  }
}
