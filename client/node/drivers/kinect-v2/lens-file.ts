import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { SensorModel } from '../../../../shared/devices/sensor.js';
import { onceUnlocked } from '../../../../shared/locked-files.js';
import { sensorModelSchema } from '../../../../shared/rig/schema.js';

const HEADER = { format: 'roomlight-sensor-lenses', version: 1 } as const;
const fileSchema = z.object({
  format: z.literal(HEADER.format),
  version: z.literal(HEADER.version),
  model: sensorModelSchema.nullable(),
});

/** Null when the file is missing or unreadable, since the lenses can be measured again. */
export async function readLenses(path: string): Promise<SensorModel | null> {
  try {
    return fileSchema.parse(JSON.parse(await readFile(path, 'utf8'))).model;
  } catch {
    return null;
  }
}

export async function writeLenses(path: string, model: SensorModel | null): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.new`, JSON.stringify({ ...HEADER, model }, null, 2), { flush: true });
  await onceUnlocked(() => rename(`${path}.new`, path));
}
