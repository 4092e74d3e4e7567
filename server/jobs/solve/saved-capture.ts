import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { leaveOut } from '../../../calibration/leave-out.js';
import { InputError } from '../../../shared/errors.js';
import type { View } from '../../../shared/rig/observations.js';
import type { CalibrationReport } from '../../../shared/rig/report.js';
import type { Capture, StripeFiles } from '../../formats/capture.js';
import { wrongSizes } from '../../formats/toolkit/leftovers.js';
import { findEnsembleFile, readToolkitCapture } from '../../formats/toolkit/read-capture.js';
import { CAPTURE_MANIFEST, readCaptureFolder } from '../../site/capture-folder.js';
import { Site } from '../../site/site.js';
import type { SiteModel } from '../../site/site-model.js';
import { reportFiles } from '../../site/site-model.js';
import { decodeSightings, type SavedSighting } from './decode-sightings.js';
import { withRoomThread } from './off-thread.js';
import { type SolvedSite, solveSite } from './solve-site.js';
import { StandIns, usefulStandIns } from './stand-ins.js';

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

export async function decodeCapture(
  { sensors, projectors, sightings, decoded }: Capture,
  onProgress: (message: string) => void,
  standIns?: StandIns,
): Promise<View[]> {
  const wanted = sightings.flatMap((sighting) => {
    const sensor = sensors.find(({ name }) => name === sighting.sensor);
    const projector = projectors.find(({ name }) => name === sighting.projector);
    return sensor && projector ? [{ ...sighting, sensor, projector }] : [];
  });
  const known = (decoded?.views ?? []).filter(
    (view) =>
      sensors.some(({ name }) => name === view.sensor) && projectors.some(({ name }) => name === view.projector),
  );
  const announce = ({ sensor, projector }: SavedSighting): void =>
    onProgress(`Decoding projector ${projector.name} as sensor ${sensor.name} saw it`);
  return [
    ...known,
    ...(await (standIns ? standIns.decode(wanted, announce) : decodeSightings(wanted, true, announce))),
  ];
}

export interface SavedCaptureOptions {
  /** Devices to leave out. */
  without?: string[];
  /** How many threads take the units' part. By default, as many as pay on this computer. */
  threads?: number;
  onProgress?(message: string): void;
}

/** Calibrates from a saved capture. The site changes only if the verdict is not `fail`. */
export async function solveSavedCapture(
  path: string,
  model: SiteModel,
  { without = [], threads, onProgress = () => {} }: SavedCaptureOptions = {},
): Promise<{ report: CalibrationReport; page: string }> {
  const { site } = model;
  const memory = { ...model.remembered, lenses: await site.knownLenses() };
  const capture = await openCapture(path);
  const devices = leaveOut(capture, without);
  const count = threads ?? usefulStandIns(devices.sensors.length);
  const standIns = count > 0 ? new StandIns(count) : undefined;
  const { views, solved } = await withRoomThread(async (modelRoom) => {
    const views = await decodeCapture({ ...capture, ...devices }, onProgress, standIns);
    onProgress('Solving');
    return {
      views,
      solved: await solveSite({ devices, views, problems: capture.problems, memory }, standIns, modelRoom),
    };
  }).finally(() => standIns?.close());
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
