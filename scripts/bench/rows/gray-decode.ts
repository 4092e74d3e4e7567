import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeGrayCodes } from '../../../calibration/graycode/decode.js';
import { bitsFor, grayCodePattern, patternCount } from '../../../calibration/graycode/patterns.js';
import { readImage } from '../../../server/formats/images.js';
import { openCapture } from '../../../server/jobs/solve/saved-capture.js';
import type { ProjectorInfo } from '../../../shared/devices/projector.js';
import { seededRandom } from '../../../shared/math/random.js';
import { median } from '../../../shared/math/statistics.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { cpuTime } from '../../../tests/harness/cpu-time.js';
import { compared, type Figure, runPeer, timingOf } from '../../../tests/harness/measure.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

const CAMERA = { width: 1920, height: 1080 };
const REPEATS = 15;

interface Input {
  name: string;
  projector: ProjectorInfo;
  frames: Uint8Array[];
  truthAt?(pixel: number): Vec2;
}

/** The worst case for us: a 1080p projector fills the camera, so no pixel can be skipped. */
function drawn(): Input {
  const { width, height } = CAMERA;
  const random = seededRandom(1);
  const noise = Int8Array.from({ length: width * height + 64 }, () => 6 * (random() - random()));
  const truthAt = (pixel: number): Vec2 => [0.9 * (pixel % width), 0.9 * Math.floor(pixel / width)];
  const frames = Array.from({ length: patternCount(CAMERA) }, (_, index) => {
    const [{ columns, rows }] = grayCodePattern(CAMERA, index);
    const [across, down] = [columns, rows].map((lit) =>
      Float32Array.from(lit, (_, i) => {
        const [whole, part] = [Math.floor(0.9 * i), (0.9 * i) % 1];
        return lit[whole] * (1 - part) + lit[whole + 1] * part;
      }),
    );
    const frame = new Uint8Array(width * height);
    for (let y = 0, i = 0; y < height; y++)
      for (let x = 0; x < width; x++, i++) frame[i] = 40 + 120 * across[x] * down[y] + noise[i + index];
    return frame;
  });
  return { name: '44 drawn images, all lit', projector: CAMERA, frames, truthAt };
}

async function office(): Promise<Input> {
  const { projectors, sightings } = await openCapture(recorded('toolkit-captures/office'));
  const images = await Promise.all(sightings[0].paths.map((path) => readImage(path, { ...CAMERA, channels: 1 }, true)));
  return { name: `${images.length} recorded images`, projector: projectors[0], frames: images.map(({ data }) => data) };
}

async function measure({ name, projector, frames, truthAt }: Input): Promise<Figure[]> {
  const probes = Array.from({ length: 20_000 }, (_, i) => 103 * i);
  const timing = await cpuTime(() => decodeGrayCodes(frames, projector), REPEATS);
  const { columns, rows, contrast } = decodeGrayCodes(frames, projector);
  const ours = probes.map((i): Vec2 | null =>
    contrast[i] ? [columns.step * columns.positions[i], rows.step * rows.positions[i]] : null,
  );
  const peer = await inScratchFolder(async (folder) => {
    const path = join(folder, 'frames');
    await writeFile(path, frames);
    const job = { ...CAMERA, path, columnBits: bitsFor(projector.width), repeats: REPEATS, probes };
    return runPeer<{ timesMs: number[]; codes: (Vec2 | null)[] }>('gray_decode.py', job);
  });
  const quality = (codes: (Vec2 | null)[]): string => {
    const share = `${((100 * codes.filter(Boolean).length) / codes.length).toFixed(0)}% decoded`;
    if (!truthAt) return share;
    const errors = codes.flatMap((code, k) =>
      code ? Math.hypot(...truthAt(probes[k]).map((at, i) => at - code[i])) : [],
    );
    return `${share}, median error ${median(errors).toFixed(2)} px`;
  };
  return [
    compared(name, timing, 'OpenCV', peer && timingOf(peer.timesMs), 'goal 1x'),
    { name: `${name}: accuracy`, value: quality(ours), note: peer ? `OpenCV ${quality(peer.codes)}` : '' },
  ];
}

/** Decoding 1080p images on one thread, against OpenCV's whole-array operations. */
export async function run(): Promise<Figure[]> {
  return [...(await measure(drawn())), ...(hasRecordedData ? await measure(await office()) : [])];
}
