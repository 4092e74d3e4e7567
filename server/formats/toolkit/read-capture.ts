import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CapturedSensor } from '../../../calibration/capture.js';
import { patternCount } from '../../../calibration/graycode/patterns.js';
import { colorOnDepthGrid } from '../../../shared/devices/color-mapping.js';
import { type Image, mirrorRows } from '../../../shared/devices/image.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import type { Capture, StripeFiles } from '../capture.js';
import { readImage } from '../images.js';
import { readFloats } from '../read-file.js';
import { COLOR_SIZE, DEPTH_SIZE } from './conventions.js';
import { Ensemble } from './read-ensemble.js';

const MAX_DEPTH_MM = 20_000;

/** The Toolkit runs on Windows, where the case of a file's name does not matter. */
function entry(folder: string, name: string): string {
  if (basename(name) !== name)
    throw new InputError(`"${name}" cannot be a folder of ${folder}: a device's name must not contain a slash.`);
  const exact = join(folder, name);
  if (existsSync(exact) || !existsSync(folder)) return exact;
  return join(folder, readdirSync(folder).find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
}

/** The calibration file of a Toolkit folder: the only one that is complete and names devices which the folder holds. */
export async function findEnsembleFile(folder: string): Promise<string> {
  const paths = readdirSync(folder)
    .filter((name) => /^[^.].*\.xml$/i.test(name))
    .sort()
    .map((name) => join(folder, name));
  if (paths.length === 0)
    throw new InputError(`${folder} is not a capture: it has neither a capture.json nor a RoomAlive Toolkit XML file.`);
  if (paths.length === 1) return paths[0];
  const results = await Promise.allSettled(paths.map((path) => Ensemble.read(path)));
  const fitting = results.flatMap((result, i) => {
    if (result.status === 'rejected') return [];
    const { cameras, projectors } = result.value;
    const folders = [
      ...cameras.map(({ name }) => `camera${name}`),
      ...projectors.map(({ name }) => `projector${name}`),
    ];
    const devices = JSON.stringify([
      cameras.map(({ model }) => model),
      projectors.map(({ width, height }) => [width, height]),
      folders,
    ]);
    return folders.every((name) => existsSync(entry(folder, name))) ? [{ path: paths[i], devices }] : [];
  });
  if (fitting.length > 0 && fitting.every(({ devices }) => devices === fitting[0].devices)) return fitting[0].path;
  const reasons = results.flatMap((result) =>
    fitting.length === 0 && result.status === 'rejected' ? [` ${messageOf(result.reason)}`] : [],
  );
  throw new InputError(
    `${folder} has several XML files (${paths.map((path) => basename(path)).join(', ')}). Name the one that belongs to its images.${reasons.join('')}`,
  );
}

/** The raw evidence in a Toolkit acquisition folder. Its decoded maps and its stored solution are not read. */
export async function readToolkitCapture(xmlPath: string): Promise<Capture> {
  const folder = dirname(xmlPath);
  const ensemble = await Ensemble.read(xmlPath);
  const projectors = ensemble.projectors.map(({ name, unit, width, height }) => ({ name, unit, width, height }));
  const withLeftovers = new Set<string>();
  const sightings = projectors.flatMap((projector) =>
    ensemble.cameras.flatMap(({ name }): StripeFiles[] => {
      const pairFolder = entry(entry(folder, `projector${projector.name}`), `camera${name}`);
      // People delete the folders of pairs that see nothing, to save space.
      if (!existsSync(pairFolder) && existsSync(dirname(pairFolder)) && ensemble.cameras.length > 1) return [];
      const count = patternCount(projector);
      if (existsSync(entry(pairFolder, `grayCode${count}.tiff`))) withLeftovers.add(projector.name);
      const paths = Array.from({ length: count }, (_, i) => entry(pairFolder, `grayCode${i}.tiff`));
      return [
        { sensor: name, projector: projector.name, region: { x: 0, y: 0, ...COLOR_SIZE }, mirrored: true, paths },
      ];
    }),
  );
  const sensors = await Promise.all(
    ensemble.cameras.map((camera) => readSensor(entry(folder, `camera${camera.name}`), camera)),
  );
  return { sensors, projectors, sightings, problems: [], withLeftovers: [...withLeftovers] };
}

async function readSensor(
  folder: string,
  { name, unit, model }: Omit<CapturedSensor, 'scan'>,
): Promise<CapturedSensor> {
  const read = async (file: string): Promise<Float32Array> =>
    mirrorRows(await readFloats(entry(folder, file), DEPTH_SIZE.width * DEPTH_SIZE.height), DEPTH_SIZE.width);
  const [depth, noise] = [await read('mean.bin'), await read('variance.bin')];
  for (let i = 0; i < depth.length; i++) {
    depth[i] = depth[i] > 0 && depth[i] < MAX_DEPTH_MM ? depth[i] / 1000 : 0;
    // Rounding leaves some variances negative.
    noise[i] = noise[i] > 0 ? Math.sqrt(noise[i]) / 1000 : 0;
  }
  const photo = await readPhoto(folder);
  return {
    name,
    unit,
    model,
    scan: { depth, noise, color: photo && colorOnDepthGrid(model, depth, photo), gravity: null },
  };
}

/** It only colours the mesh, so a capture with no readable one still solves. */
async function readPhoto(folder: string): Promise<Image | null> {
  for (const file of ['colorDark.jpg', 'color.jpg', 'color.tiff']) {
    const photo = await readImage(entry(folder, file), { ...COLOR_SIZE, channels: 3 }, true).catch(() => null);
    if (photo) return photo;
  }
  return null;
}
