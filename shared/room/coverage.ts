import { DepthBuffer } from '../geometry/depth-buffer.js';
import { dot, normalize, subtract, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import type { Room } from './room.js';

/** Beyond 78° from the normal, light smears and depth drops out. */
const MIN_INCIDENCE_COSINE = 0.2;
const MAX_REACH_HEIGHT_M = 1.9;

/** Which points of a room the rig lights and senses. A room without a rig counts as covered everywhere. */
export class Coverage {
  private readonly projectors: DepthBuffer[] | undefined;
  private readonly sensors: DepthBuffer[] | undefined;

  constructor(room: Room, rig: Rig | null) {
    this.projectors = rig?.projectors.map((each) => new DepthBuffer(each.lens, each.worldFromProjector, room.mesh));
    this.sensors = rig?.sensors.map((each) => new DepthBuffer(each.model.depthLens, each.worldFromSensor, room.mesh));
  }

  isLit(point: Vec3, normal: Vec3): boolean {
    return this.projectors?.some((device) => covers(device, point, normal)) ?? true;
  }

  isSensed(point: Vec3, normal: Vec3): boolean {
    return this.sensors?.some((device) => covers(device, point, normal)) ?? true;
  }

  isReachable(point: Vec3): boolean {
    return point[1] <= MAX_REACH_HEIGHT_M;
  }
}

function covers(device: DepthBuffer, point: Vec3, normal: Vec3): boolean {
  const towardsDevice = normalize(subtract(device.worldFromDevice.translation, point));
  return dot(towardsDevice, normal) > MIN_INCIDENCE_COSINE && device.sees(point);
}
