import { join } from 'node:path';
import sharp from 'sharp';
import type { CapturedSensor } from '../../../calibration/capture.js';
import { correctionBetween } from '../../../calibration/color/correction.js';
import { Ensemble } from '../../../server/formats/toolkit/read-ensemble.js';
import { openCapture } from '../../../server/jobs/solve/saved-capture.js';
import { isInImage, project, unproject } from '../../../shared/geometry/lens.js';
import { compose, invert, transform } from '../../../shared/math/rigid.js';
import { median } from '../../../shared/math/statistics.js';
import { scale, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { siteFrom } from '../../../tests/harness/mapping-rooms.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';

/** The Toolkit's own limit for a steady depth pixel. */
const MAX_NOISE_M = 0.006;

interface LitPoint {
  point: Vec3;
  pixel: Vec2;
}

/** Unmirrored, as the sensor's model is. */
async function readMap(path: string): Promise<Uint16Array> {
  const bytes = await sharp(path).flop().toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  return new Uint16Array(new Uint8Array(bytes).buffer);
}

/** Every steady depth point that the Toolkit calls lit, with the projector pixel that the Toolkit decoded there. */
async function litPoints(
  pairFolder: string,
  { model: { depthLens, color }, scan }: CapturedSensor,
): Promise<LitPoint[]> {
  const [columns, rows, mask] = await Promise.all(
    ['decodedColumnsMasked', 'decodedRowsMasked', 'mask'].map((name) => readMap(join(pairFolder, `${name}.tiff`))),
  );
  return [...scan.depth].flatMap((z, i): LitPoint[] => {
    const ray = unproject(depthLens, i % depthLens.width, Math.floor(i / depthLens.width));
    if (!ray || !color || z === 0 || scan.noise[i] > MAX_NOISE_M) return [];
    const point = scale(ray, z);
    const [u, v] = project(color.lens, transform(color.colorFromDepth, point))?.map(Math.round) ?? [-1, -1];
    const at = v * color.lens.width + u;
    return isInImage(color.lens, u, v) && mask[at] > 0 ? [{ point, pixel: [columns[at], rows[at]] }] : [];
  });
}

function medianErrorPx({ sensors: [sensor], projectors: [projector] }: Rig, lit: LitPoint[]): number {
  const projectorFromSensor = compose(invert(projector.worldFromProjector), sensor.worldFromSensor);
  return median(
    lit.map(({ point, pixel }) => {
      const predicted = project(projector.lens, transform(projectorFromSensor, point));
      return predicted ? Math.hypot(predicted[0] - pixel[0], predicted[1] - pixel[1]) : Number.POSITIVE_INFINITY;
    }),
  );
}

/** `solve` on real Toolkit captures, and the Toolkit's stored solutions, both judged by the Toolkit's own decoding. */
export async function run(): Promise<Figure[]> {
  if (!hasRecordedData) return [{ name: 'recorded accuracy', value: 'not run', note: 'needs the recorded data' }];
  const figures: Figure[] = [];
  for (const name of ['office', 'stretched-projector', 'corner']) {
    const folder = recorded(`toolkit-captures/${name}`);
    const [sensor] = (await openCapture(folder)).sensors;
    const scored = async (rig: Rig): Promise<number> =>
      medianErrorPx(
        rig,
        await litPoints(join(folder, 'projector0/camera0'), { ...sensor, model: rig.sensors[0].model }),
      );
    const ours = (await siteFrom('solve', folder)).rig as Rig;
    const theirs = await Ensemble.read(join(folder, 'calibration.xml'))
      .then((ensemble) => scored(ensemble.rig()))
      .catch(() => null);
    const note = theirs ? `the Toolkit's solution ${theirs.toFixed(2)} px` : 'the Toolkit has no solution';
    figures.push({ name: `${name}: median error`, value: await scored(ours), unit: 'px', note });
    const fx = sensor.model.color?.lens.fx ?? 0;
    const [, yaw, , , across] = correctionBetween(sensor.model, ours.sensors[0].model);
    figures.push({
      name: `${name}: colour model moved across`,
      value: fx * (yaw + across),
      unit: 'px',
      note: 'in the middle of the image',
    });
  }
  return figures;
}
