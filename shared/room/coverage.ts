import { DepthBuffer } from '../geometry/depth-buffer.js';
import { column } from '../math/rotation.js';
import { dot, length, subtract, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { Reach } from './reach.js';
import type { Room } from './room.js';

/** Beyond 78° from the normal, light smears and depth drops out. */
const MIN_INCIDENCE_COSINE = 0.2;

/** A device that covers a point, and how finely. */
export interface DeviceCover {
  name: string;
  /** The side of a square with the area of one of its pixels on the surface. */
  pixelM: number;
}

interface Device {
  name: string;
  view: DepthBuffer;
}

/** Which points of a room the rig lights and senses. A room without a rig counts as covered everywhere. */
export class Coverage {
  private readonly projectors: Device[] | undefined;
  private readonly sensors: Device[] | undefined;
  private reach: Reach | undefined;

  constructor(
    private readonly room: Room,
    rig: Rig | null,
  ) {
    this.projectors = rig?.projectors.map(({ name, lens, worldFromProjector }) => ({
      name,
      view: new DepthBuffer(lens, worldFromProjector, room.mesh),
    }));
    this.sensors = rig?.sensors.map(({ name, model, worldFromSensor }) => ({
      name,
      view: new DepthBuffer(model.depthLens, worldFromSensor, room.mesh),
    }));
  }

  isLit(point: Vec3, normal: Vec3): boolean {
    return this.projectors?.some(({ view }) => covers(view, point, normal)) ?? true;
  }

  isSensed(point: Vec3, normal: Vec3): boolean {
    return this.sensors?.some(({ view }) => covers(view, point, normal)) ?? true;
  }

  /** The projectors that light a point, the finest first. */
  projectorsAt(point: Vec3, normal: Vec3): DeviceCover[] {
    return coversOf(this.projectors ?? [], point, normal);
  }

  /** The sensors that see a point, the finest first. */
  sensorsAt(point: Vec3, normal: Vec3): DeviceCover[] {
    return coversOf(this.sensors ?? [], point, normal);
  }

  /** Whether a player can touch a point from free floor, standing on the side that `normal` faces. */
  isReachable(point: Vec3, normal?: Vec3): boolean {
    this.reach ??= new Reach(this.room);
    return this.reach.includes(point, normal);
  }
}

function covers(view: DepthBuffer, point: Vec3, normal: Vec3): boolean {
  const towardsDevice = subtract(view.worldFromDevice.translation, point);
  return dot(towardsDevice, normal) > MIN_INCIDENCE_COSINE * length(towardsDevice) && view.sees(point);
}

function coversOf(devices: Device[], point: Vec3, normal: Vec3): DeviceCover[] {
  return devices
    .filter(({ view }) => covers(view, point, normal))
    .map(({ name, view: { lens, worldFromDevice } }) => {
      const ray = subtract(point, worldFromDevice.translation);
      const depth = dot(ray, column(worldFromDevice.rotation, 2));
      return { name, pixelM: Math.sqrt(depth ** 3 / (lens.fx * lens.fy * -dot(ray, normal))) };
    })
    .sort((a, b) => a.pixelM - b.pixelM);
}
