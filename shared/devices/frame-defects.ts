import type { Lens } from '../geometry/lens.js';
import type { Image } from './image.js';
import { JOINT_COUNT, type SensorFrame, type SensorModel, type Stream } from './sensor.js';

export const FIELD_OF_STREAM = { depth: 'depthMm', color: 'color', luma: 'luma', infrared: 'infrared' } as const;

/** In a room, few neighbouring pixels lie on an edge. In a scrambled image nearly all do. */
const SCRAMBLED = { samples: 1000, fewestReadings: 100, step: 0.1, share: 0.5 };

/** What is wrong with these streams of a frame, or null if nothing is. */
export function frameDefect(frame: SensorFrame, { depthLens, color }: SensorModel, streams: Stream[]): string | null {
  if (!Number.isFinite(frame?.time)) return 'it has no time';
  for (const stream of streams) {
    const image = frame[FIELD_OF_STREAM[stream]];
    if (!image) return `it has no ${stream}`;
    const isPicture = stream === 'color' || stream === 'luma';
    const lens = (isPicture && color?.lens) || depthLens;
    const fits = isPicture
      ? isPictureOf(lens, image as Image, stream === 'color' ? 3 : 1)
      : image instanceof Uint16Array && image.length === lens.width * lens.height;
    if (!fits) return `its ${stream} is not ${lens.width}x${lens.height} in a ${isPicture ? 'Uint8' : 'Uint16'}Array`;
  }
  if (streams.includes('depth') && isScrambled(frame.depthMm as Uint16Array)) return 'its depth is scrambled';
  if (frame.gravity && !(Math.abs(Math.hypot(...frame.gravity) - 1) < 0.01)) return 'its gravity is not a unit vector';
  const hasAllJoints = (frame.skeletons ?? []).every(
    ({ positions, confidences }) => positions?.length === 3 * JOINT_COUNT && confidences?.length === JOINT_COUNT,
  );
  return hasAllJoints ? null : `a skeleton does not have ${JOINT_COUNT} joints`;
}

function isPictureOf({ width, height }: Lens, image: Image, channels: number): boolean {
  const hasShape = image.width === width && image.height === height && image.channels === channels;
  return hasShape && image.data instanceof Uint8Array && image.data.length === width * height * channels;
}

function isScrambled(depthMm: Uint16Array): boolean {
  const stride = Math.floor(depthMm.length / SCRAMBLED.samples) | 1;
  let readings = 0;
  let edges = 0;
  for (let i = 0; i + 1 < depthMm.length; i += stride) {
    if (depthMm[i] === 0 || depthMm[i + 1] === 0) continue;
    readings++;
    if (Math.abs(depthMm[i] - depthMm[i + 1]) > SCRAMBLED.step * depthMm[i]) edges++;
  }
  return readings >= SCRAMBLED.fewestReadings && edges > SCRAMBLED.share * readings;
}
