import { DepthBuffer } from '../geometry/depth-buffer.js';
import type { Lens } from '../geometry/lens.js';
import { MeshCache } from '../geometry/mesh-cache.js';
import type { Rigid } from '../math/rigid.js';
import { column } from '../math/rotation.js';
import { dot, length, subtract, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { Reach } from './reach.js';
import type { Room, Tag } from './room.js';
import { crossesBox, NO_LIGHT, NO_LIGHT_MARGIN_M } from './tags.js';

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
  /** Boxes that its light is kept out of. */
  masks: Tag[];
}

const views = new MeshCache<DepthBuffer>();
const viewOf = (lens: Lens, worldFromDevice: Rigid, { mesh }: Room): DepthBuffer =>
  views.get(mesh, [lens, worldFromDevice], () => new DepthBuffer(lens, worldFromDevice, mesh));

/** Which points of a room the rig lights and senses. A room without a rig counts as covered wherever it has no mask. */
export class Coverage {
  private readonly projectors: Device[] | undefined;
  private readonly sensors: Device[] | undefined;
  private readonly masks: Tag[];
  private reach: Reach | undefined;

  constructor(
    private readonly room: Room,
    rig: Rig | null,
  ) {
    this.masks = room.tags.filter(({ name }) => name === NO_LIGHT);
    this.projectors = rig?.projectors.map(({ name, lens, worldFromProjector }) => ({
      name,
      view: viewOf(lens, worldFromProjector, room),
      masks: this.masks,
    }));
    this.sensors = rig?.sensors.map(({ name, model, worldFromSensor }) => ({
      name,
      view: viewOf(model.depthLens, worldFromSensor, room),
      masks: [],
    }));
  }

  isLit(point: Vec3, normal: Vec3): boolean {
    return this.projectors?.some((each) => covers(each, point, normal)) ?? !isMasked(this.masks, point, point);
  }

  isSensed(point: Vec3, normal: Vec3): boolean {
    return this.sensors?.some((each) => covers(each, point, normal)) ?? true;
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

const isMasked = (masks: Tag[], from: Vec3, to: Vec3): boolean =>
  masks.some((mask) => crossesBox(mask, from, to, NO_LIGHT_MARGIN_M));

function covers({ view, masks }: Device, point: Vec3, normal: Vec3): boolean {
  const { translation } = view.worldFromDevice;
  const towardsDevice = subtract(translation, point);
  const isFacing = dot(towardsDevice, normal) > MIN_INCIDENCE_COSINE * length(towardsDevice);
  return isFacing && view.sees(point) && !isMasked(masks, translation, point);
}

function coversOf(devices: Device[], point: Vec3, normal: Vec3): DeviceCover[] {
  return devices
    .filter((each) => covers(each, point, normal))
    .map(({ name, view: { lens, worldFromDevice } }) => {
      const ray = subtract(point, worldFromDevice.translation);
      const depth = dot(ray, column(worldFromDevice.rotation, 2));
      return { name, pixelM: Math.sqrt(depth ** 3 / (lens.fx * lens.fy * -dot(ray, normal))) };
    })
    .sort((a, b) => a.pixelM - b.pixelM);
}
