import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buildView } from '../../calibration/graycode/build-view.js';
import { InputError } from '../../shared/errors.js';
import type { View } from '../../shared/rig/observations.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import { CAPTURE_MANIFEST, type Capture, readCaptureFolder } from '../site/capture-folder.js';
import { readImage } from '../site/images.js';
import { Site } from '../site/site.js';
import { findEnsembleFile, readToolkitCapture } from '../toolkit/read-capture.js';
import { solveSite } from './solve-site.js';

/** Opens our capture folder, a site folder's newest capture, or a Toolkit folder or its XML. */
export async function openCapture(path: string): Promise<Capture> {
  if (!existsSync(path)) throw new InputError(`${path} does not exist.`);
  if (!statSync(path).isDirectory())
    return basename(path) === CAPTURE_MANIFEST ? readCaptureFolder(dirname(path)) : readToolkitCapture(path);
  const site = new Site(path);
  const own = [path, site.unsolvedCaptureFolder, site.captureFolder].find((folder) =>
    existsSync(join(folder, CAPTURE_MANIFEST)),
  );
  return own ? readCaptureFolder(own) : readToolkitCapture(await findEnsembleFile(path));
}

/** One sighting at a time, so that memory does not grow with the number of units. */
export async function decodeCapture(
  { sensors, projectors, sightings }: Capture,
  onProgress: (message: string) => void,
): Promise<View[]> {
  const views: View[] = [];
  for (const { region, mirrored, paths, ...names } of sightings) {
    const sensor = sensors.find(({ name }) => name === names.sensor);
    const projector = projectors.find(({ name }) => name === names.projector);
    if (!sensor || !projector) continue;
    onProgress(`Decoding projector ${projector.name} as sensor ${sensor.name} saw it`);
    const images = await Promise.all(paths.map((path) => readImage(path, { ...region, channels: 1 }, mirrored)));
    views.push(
      buildView(
        sensor,
        projector,
        region,
        images.map(({ data }) => data),
      ),
    );
  }
  return views;
}

/** Calibrates from a saved capture. The site changes only if the verdict is not `fail`. */
export async function solveSavedCapture(
  path: string,
  site: Site,
  onProgress: (message: string) => void = () => {},
): Promise<CalibrationReport> {
  const earlier = await site.readRig();
  const earlierRoom = await site.readRoom();
  const capture = await openCapture(path);
  const views = await decodeCapture(capture, onProgress);
  onProgress('Solving');
  const { report, result } = await solveSite({ devices: capture, views, earlier, earlierRoom });
  if (!result) return report;
  await site.recordCapture(async (writer) => {
    for (const sighting of capture.sightings) await writer.addCopies(sighting);
    await writer.finish(capture);
  });
  await site.save(result);
  await site.acceptCapture();
  return report;
}
