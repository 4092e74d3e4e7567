// A field test's file is a recording, which `track` reads as it is, with the figures and the capture attached.
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { encodeHeader, SIGNATURE } from '../../client/node/recording/format.js';
import { openRecording } from '../../client/node/recording/recording.js';
import { readStart } from '../../server/formats/read-file.js';
import { decodeCapture } from '../../server/jobs/solve/saved-capture.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { CAPTURE_MANIFEST, CaptureWriter, readCaptureFolder } from '../../server/site/capture-folder.js';
import type { Site } from '../../server/site/site.js';
import type { SensorInfo } from '../../shared/devices/sensor.js';
import { InputError } from '../../shared/errors.js';
import type { View } from '../../shared/rig/observations.js';

const CAPTURE_PREFIX = 'capture/';
/** Nothing else is unpacked, so a name cannot lead out of the folder. */
const CAPTURE_FILE = /^capture\/([\w-]+\/)?[\w-]+\.\w+$/;
const BLUR_PIXELS = 32;

/** A point's confidence follows how bright it was, so together they are a faint photograph. Means over blocks are not. */
function withBlurredConfidences(view: View, width: number): View {
  const blocks = view.sources.map(
    (pixel) => Math.floor(pixel / width / BLUR_PIXELS) * width + Math.floor((pixel % width) / BLUR_PIXELS),
  );
  const sums = new Map<number, { total: number; count: number }>();
  const ofPoint = Array.from(blocks, (block, i) => {
    const sum = sums.get(block) ?? { total: 0, count: 0 };
    sums.set(block, sum);
    sum.total += view.confidences[i];
    sum.count++;
    return sum;
  });
  return { ...view, confidences: Float32Array.from(ofPoint, ({ total, count }) => total / count) };
}

/** Copies a one-sensor capture, with its stripes decoded and nothing left that shows what the room looks like. */
export async function copyWithoutImages(from: string, to: string): Promise<void> {
  const capture = await readCaptureFolder(from);
  const writer = new CaptureWriter(to);
  for (const view of await decodeCapture(capture, () => {}))
    writer.addDecoded(withBlurredConfidences(view, capture.sensors[0].model.depthLens.width));
  const sensors = capture.sensors.map((sensor) => ({ ...sensor, scan: { ...sensor.scan, color: null } }));
  const projectors = capture.projectors.map(({ reflected: _, ...projector }) => projector);
  await writer.finish({ sensors, projectors }, capture.problems);
}

/** The files of a site's newest capture, solved or not, by their names as attachments. */
export async function captureFilesOf(site: Site, withImages: boolean): Promise<Record<string, Uint8Array>> {
  const whole = [site.unsolvedCaptureFolder, site.captureFolder].find((each) =>
    existsSync(join(each, CAPTURE_MANIFEST)),
  );
  if (!whole) return {};
  const folder = withImages ? whole : site.path('capture-without-images');
  if (!withImages) await copyWithoutImages(whole, folder);
  const files: Record<string, Uint8Array> = {};
  for (const path of await readdir(folder, { recursive: true })) {
    const name = CAPTURE_PREFIX + path.replaceAll(sep, '/');
    if (CAPTURE_FILE.test(name)) files[name] = await readFile(join(folder, path));
  }
  return files;
}

export function writeFieldFile(
  path: string,
  info: SensorInfo,
  attachments: Record<string, Uint8Array>,
  frames: Buffer[],
): Promise<void> {
  return writeFilesAtomically({ [path]: Buffer.concat([encodeHeader(info, attachments), ...frames]) });
}

/** Gives `use` a folder with the capture of a field test's file, or else the path as it is. */
export async function withCaptureAt<T>(path: string, use: (capture: string) => Promise<T>): Promise<T> {
  const start = await readStart(path, SIGNATURE.length).catch(() => null);
  if (!start?.equals(SIGNATURE)) return use(path);
  const recording = await openRecording(path);
  const folder = await mkdtemp(join(tmpdir(), 'roomlight-capture-'));
  try {
    const names = recording.attachments.filter((name) => CAPTURE_FILE.test(name));
    if (names.length === 0)
      throw new InputError(
        `${path} is a recording with no stripes in it. Only a field test that reached its calibration can be solved.`,
      );
    for (const name of names) await writeFilesAtomically({ [join(folder, name)]: await recording.attachment(name) });
    return await use(join(folder, CAPTURE_PREFIX));
  } finally {
    await recording.close();
    await rm(folder, { recursive: true, force: true });
  }
}
