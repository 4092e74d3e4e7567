import sharp from 'sharp';
import type { Seen } from '../../../calibration/aiming/judge-aim.js';
import { AIM_STRIDE } from '../../../calibration/aiming/lit-area.js';
import type { CapturedSensor } from '../../../calibration/capture.js';
import { thinned, toLuma } from '../../../shared/devices/image.js';
import { quantile } from '../../../shared/math/statistics.js';
import { type AimReport, projectorColor } from '../../../shared/rig/aim.js';

const UNLIT_LEVEL = 120;
const LIT_FLOOR = 0.3;

/** A sensor's view in grey, with each projector's light in its colour, and stripes of both where two overlap. */
export function aimPicture({ name, model, scan }: CapturedSensor, seen: Seen[], report: AimReport): Promise<Buffer> {
  const data = scan.color ?? new Uint8Array(3 * scan.depth.length);
  const grey = toLuma(thinned({ ...model.depthLens, channels: 3, data }, AIM_STRIDE));
  const { width, height } = grey;
  const colorsAt: number[][][] = Array.from(grey.data, () => []);
  for (const { projector, cloud, lit } of seen.filter(({ sensor }) => sensor === name)) {
    const color = [...Buffer.from(projectorColor(report.projectors.indexOf(projector)).slice(1), 'hex')];
    for (const point of lit) colorsAt[cloud.cells[point]].push(color);
  }
  const white = Math.max(1, quantile([...grey.data], 0.98));
  const rgb = new Uint8Array(3 * width * height);
  colorsAt.forEach((colors, i) => {
    const light = Math.min(1, grey.data[i] / white);
    const color = colors[((Math.floor(i / width) + (i % width)) >> 3) % colors.length];
    for (let c = 0; c < 3; c++)
      rgb[3 * i + c] = color ? color[c] * (LIT_FLOOR + (1 - LIT_FLOOR) * light ** 2) : UNLIT_LEVEL * light;
  });
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 90, chromaSubsampling: '4:4:4' })
    .toBuffer();
}
