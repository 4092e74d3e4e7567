import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { z } from 'zod';
import type { CapturedDevices } from '../../calibration/capture.js';
import { patternCount } from '../../calibration/graycode/patterns.js';
import { InputError } from '../../shared/errors.js';
import { viewSchema } from '../../shared/protocol/calls.js';
import type { View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';
import {
  imageSideSchema,
  MAX_DEVICES,
  problemSchema,
  reflectedSchema,
  regionSchema,
  responseSchema,
  sensorModelSchema,
} from '../../shared/rig/schema.js';
import { nameSchema, vec3Schema } from '../../shared/validation.js';
import type { Capture, StripeFiles } from '../formats/capture.js';
import { readFloats, readLimited } from '../formats/read-file.js';
import { cannotWrite, writeFilesAtomically } from './atomic.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

export const CAPTURE_MANIFEST = 'capture.json';

const manifestSchema = z.object({
  sensors: z
    .array(
      z.object({
        name: nameSchema,
        unit: nameSchema,
        model: sensorModelSchema,
        gravity: vec3Schema.nullable(),
        hasColor: z.boolean(),
      }),
    )
    .min(1)
    .max(MAX_DEVICES),
  projectors: z
    .array(
      z.object({
        name: nameSchema,
        unit: nameSchema,
        width: imageSideSchema,
        height: imageSideSchema,
        response: responseSchema.optional(),
        reflected: reflectedSchema.optional(),
      }),
    )
    .min(1)
    .max(MAX_DEVICES),
  problems: z.array(problemSchema),
  sightings: z.array(
    z.object({
      sensor: nameSchema,
      projector: nameSchema,
      region: regionSchema,
      mirrored: z.boolean(),
      extension: z.string().regex(/^\.\w{1,8}$/),
    }),
  ),
  /** Sightings whose photographs were not kept. */
  views: z.array(viewSchema).optional(),
});

const CAPTURE_FORMAT: StoredFormat<z.infer<typeof manifestSchema>> = {
  name: 'roomlight-capture',
  version: 1,
  schema: manifestSchema,
};

// Paths are made of indices, because names are the user's text.
const scanPath = (folder: string, sensor: number, file: string): string => join(folder, `sensor-${sensor}`, file);
const sightingFolder = (folder: string, sighting: number): string => join(folder, `sighting-${sighting}`);
const framePath = (folder: string, sighting: number, frame: number, extension: string): string =>
  join(sightingFolder(folder, sighting), `${String(frame).padStart(2, '0')}${extension}`);

export async function readCaptureFolder(folder: string): Promise<Capture> {
  const manifestPath = join(folder, CAPTURE_MANIFEST);
  const manifest = await readStored(manifestPath, CAPTURE_FORMAT);
  const sensors = await Promise.all(
    manifest.sensors.map(async ({ name, unit, model, gravity, hasColor }, i) => {
      const pixels = model.depthLens.width * model.depthLens.height;
      const color = hasColor ? await readLimited(scanPath(folder, i, 'color.rgb'), 3 * pixels) : null;
      if (color && color.length !== 3 * pixels) throw new InputError(`${scanPath(folder, i, 'color.rgb')} is cut off.`);
      const depth = await readFloats(scanPath(folder, i, 'depth.f32'), pixels);
      return {
        name,
        unit,
        model,
        scan: { depth, noise: await readFloats(scanPath(folder, i, 'noise.f32'), pixels), color, gravity },
      };
    }),
  );
  const sightings = manifest.sightings.map(({ extension, ...sighting }, i) => {
    const projector = manifest.projectors.find(({ name }) => name === sighting.projector);
    if (!projector || !sensors.some(({ name }) => name === sighting.sensor)) {
      throw new InputError(`${manifestPath} is damaged: sighting ${i} names a device that is not listed.`);
    }
    return {
      ...sighting,
      paths: Array.from({ length: patternCount(projector) }, (_, frame) => framePath(folder, i, frame, extension)),
    };
  });
  const { projectors, problems, views } = manifest;
  return { sensors, projectors, sightings, problems, ...(views && { decoded: { path: manifestPath, views } }) };
}

async function put(path: string, bytes: Uint8Array): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Fills a new folder with a capture. The manifest comes last, so an unfinished folder never passes for one. */
export class CaptureWriter {
  private readonly sightings: z.infer<typeof manifestSchema>['sightings'] = [];
  private views: View[] | undefined;

  constructor(readonly folder: string) {}

  addImages(sighting: Omit<StripeFiles, 'paths'>, extension: string, files: Uint8Array[]): Promise<void> {
    return this.add(sighting, extension, files, put);
  }

  addCopies({ paths, ...sighting }: StripeFiles): Promise<void> {
    // Not copyFile: it would carry over a read-only mode, and the site could then not replace its capture.
    return this.add(sighting, extname(paths[0]), paths, async (path, source) => put(path, await readFile(source)));
  }

  addDecoded(view: View): void {
    this.views = [...(this.views ?? []), view];
  }

  async finish({ sensors, projectors }: CapturedDevices, problems: Problem[]): Promise<void> {
    const bytesOf = (array: Float32Array): Uint8Array =>
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (const [i, { scan }] of sensors.entries()) {
      await put(scanPath(this.folder, i, 'depth.f32'), bytesOf(scan.depth));
      await put(scanPath(this.folder, i, 'noise.f32'), bytesOf(scan.noise));
      if (scan.color) await put(scanPath(this.folder, i, 'color.rgb'), scan.color);
    }
    const listed = sensors.map(({ name, unit, model, scan }) => ({
      name,
      unit,
      model,
      gravity: scan.gravity,
      hasColor: scan.color !== null,
    }));
    const { sightings, views } = this;
    const manifest = serialise(CAPTURE_FORMAT, { sensors: listed, projectors, problems, sightings, views });
    await writeFilesAtomically({ [join(this.folder, CAPTURE_MANIFEST)]: manifest });
  }

  private async add<T>(
    sighting: Omit<StripeFiles, 'paths'>,
    extension: string,
    frames: T[],
    write: (path: string, frame: T) => Promise<void>,
  ): Promise<void> {
    const index = this.sightings.push({ ...sighting, extension }) - 1;
    // In turn, so that none is still being written when a failure has the folder removed.
    for (const [i, frame] of frames.entries()) await write(framePath(this.folder, index, i, extension), frame);
  }
}
