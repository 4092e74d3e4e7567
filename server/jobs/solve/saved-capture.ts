import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { buildView, steadyPoints } from '../../../calibration/graycode/build-view.js';
import { leaveOut } from '../../../calibration/leave-out.js';
import type { Image } from '../../../shared/devices/image.js';
import { InputError } from '../../../shared/errors.js';
import type { View } from '../../../shared/rig/observations.js';
import type { CalibrationReport } from '../../../shared/rig/report.js';
import type { Capture, StripeFiles } from '../../formats/capture.js';
import { startReading } from '../../formats/images.js';
import { wrongSizes } from '../../formats/toolkit/leftovers.js';
import { findEnsembleFile, readToolkitCapture } from '../../formats/toolkit/read-capture.js';
import { loadOpenCv } from '../../reconstruction/planes/opencv.js';
import { CAPTURE_MANIFEST, readCaptureFolder } from '../../site/capture-folder.js';
import { Site } from '../../site/site.js';
import type { SiteModel } from '../../site/site-model.js';
import { reportFiles } from '../../site/site-model.js';
import { type SolvedSite, solveSite } from './solve-site.js';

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

/** The next sighting is read while this one is decoded. No more than those two are in memory, however many units there are. */
export async function decodeCapture(
  { sensors, projectors, sightings, decoded }: Capture,
  onProgress: (message: string) => void,
): Promise<View[]> {
  const wanted = sightings.flatMap((sighting) => {
    const sensor = sensors.find(({ name }) => name === sighting.sensor);
    const projector = projectors.find(({ name }) => name === sighting.projector);
    return sensor && projector ? [{ ...sighting, sensor, projector }] : [];
  });
  const read = async (i: number): Promise<{ images: Promise<Image[]> } | undefined> =>
    wanted[i] && startReading(wanted[i].paths, { ...wanted[i].region, channels: 1 });
  let reading = await read(0);
  // Work that needs no image fills the first wait.
  for (const sensor of sensors) steadyPoints(sensor);
  loadOpenCv();
  const views = (decoded?.views ?? []).filter(
    (view) =>
      sensors.some(({ name }) => name === view.sensor) && projectors.some(({ name }) => name === view.projector),
  );
  for (const [i, { sensor, projector, region, mirrored }] of wanted.entries()) {
    onProgress(`Decoding projector ${projector.name} as sensor ${sensor.name} saw it`);
    const frames = (await reading?.images)?.map(({ data }) => data) ?? [];
    reading = await read(i + 1);
    views.push(buildView(sensor, projector, region, frames, mirrored));
  }
  return views;
}

export interface SavedCaptureOptions {
  /** Devices to leave out. */
  without?: string[];
  onProgress?(message: string): void;
}

/** Calibrates from a saved capture. The site changes only if the verdict is not `fail`. */
export async function solveSavedCapture(
  path: string,
  model: SiteModel,
  { without = [], onProgress = () => {} }: SavedCaptureOptions = {},
): Promise<{ report: CalibrationReport; page: string }> {
  const { site } = model;
  const memory = { ...model.remembered, lenses: await site.knownLenses() };
  const capture = await openCapture(path);
  const devices = leaveOut(capture, without);
  const views = await decodeCapture({ ...capture, ...devices }, onProgress);
  onProgress('Solving');
  const solved = await solveSite({ devices, views, problems: capture.problems, memory });
  const misread = wrongSizes(capture.withLeftovers ?? [], solved.report, solved.result?.rig);
  const { report, result }: SolvedSite =
    misread.length > 0 ? { report: { ...solved.report, verdict: 'fail', problems: misread }, result: null } : solved;
  const page = reportFiles(report, devices).reportPage;
  if (!result) return { report, page };
  const source = resolve(capture.decoded?.path ?? capture.sightings[0].paths[0]);
  const isIn = (folder: string): boolean => source.startsWith(folder + sep);
  // The site's own captures stay whole, even when a device is left out.
  const [isCurrent, isUnsolved] = [isIn(site.captureFolder), isIn(site.unsolvedCaptureFolder)];
  if (!isCurrent && !isUnsolved)
    await site.recordCapture(async (writer) => {
      const isUsed = ({ sensor, projector }: StripeFiles): boolean =>
        views.some((view) => view.sensor === sensor && view.projector === projector);
      for (const sighting of capture.sightings.filter(isUsed)) await writer.addCopies(sighting);
      for (const view of views) if (capture.decoded?.views.includes(view)) writer.addDecoded(view);
      await writer.finish(devices, capture.problems);
    });
  await model.commit(() => ({ ...result, report, reportPage: page, isReplacement: true }));
  if (!isCurrent) await site.acceptCapture();
  return { report, page };
}
