// Depth images do not say what their unit is, so a wrong one shows only in a room that cannot be.
import { RefusedError } from '../../../shared/errors.js';
import { median } from '../../../shared/math/statistics.js';

const ROOM_RANGE_M = { least: 0.7, most: 8 };
const HIGHEST_MOUNT_M = 6;
const USUAL_SCALES =
  '5000 for the TUM and ICL data sets, 10000 for tenths of a millimetre, 4000 for some RealSense sensors, and 100 for centimetres';

function refuse(finding: string, depthScale: number): never {
  throw new RefusedError(
    `At ${depthScale} units to the metre, ${finding}, so the depth is probably in another unit. Give its units per metre with --depth-scale: ${USUAL_SCALES}.`,
  );
}

export function requireRoomSize(roomMm: Float32Array, depthScale = 1000): void {
  const metres = median(roomMm.filter((mm) => mm > 0)) / 1000;
  if (metres < ROOM_RANGE_M.least || metres > ROOM_RANGE_M.most)
    refuse(`the middle of the room would be ${metres.toFixed(2)} m from the sensor`, depthScale);
}

export function requireMountingHeight(metres: number, depthScale = 1000): void {
  if (metres > HIGHEST_MOUNT_M) refuse(`the sensor would be ${metres.toFixed(1)} m above the floor`, depthScale);
}
