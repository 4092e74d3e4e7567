import type { Sensed } from '../devices/depth-precision.js';
import { DepthBuffer } from '../geometry/depth-buffer.js';
import type { Lens } from '../geometry/lens.js';
import { MeshCache } from '../geometry/mesh-cache.js';
import type { Rigid } from '../math/rigid.js';
import { column } from '../math/rotation.js';
import { distance, dot, length, subtract, type Vec2, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { floorYOf } from './floor-map.js';
import { Reach } from './reach.js';
import type { Room, Tag } from './room.js';
import { isInField, makeOf, rangesOf, type SensorMake } from './sensor-makes.js';
import { crossesBox, NO_LIGHT, NO_LIGHT_MARGIN_M } from './tags.js';

/** Beyond 78° from the normal, light smears and depth drops out. */
export const MIN_INCIDENCE_COSINE = 0.2;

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

interface RangedSensor extends Device {
  make: SensorMake;
  ranges: Record<Sensed, number>;
}

/** What faces up and is no higher than this above the floor is trodden on. Anything else is touched. */
const UNDERFOOT_M = 0.12;

const pixel: Vec2 = [0, 0];
const views = new MeshCache<DepthBuffer>();
const viewOf = (lens: Lens, worldFromDevice: Rigid, { mesh }: Room): DepthBuffer =>
  views.get(mesh, [lens, worldFromDevice], () => new DepthBuffer(lens, worldFromDevice, mesh));

/** Which points of a room the rig lights and senses. A room without a rig counts as covered wherever it has no mask. */
export class Coverage {
  private readonly projectors: Device[] | undefined;
  private readonly sensors: RangedSensor[] | undefined;
  private readonly floorY: number;
  private readonly masks: Tag[];
  private reach: Reach | undefined;

  constructor(
    private readonly room: Room,
    rig: Rig | null,
  ) {
    this.floorY = floorYOf(room);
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
      make: makeOf(model.depthLens),
      ranges: rangesOf(makeOf(model.depthLens)),
    }));
  }

  isLit(point: Vec3, normal: Vec3): boolean {
    return this.projectors?.some((each) => covers(each, point, normal)) ?? !isMasked(this.masks, point, point);
  }

  /** Whether a sensor is near enough to tell a foot there, on the floor, or a touch, on anything else. */
  isSensed(point: Vec3, normal: Vec3): boolean {
    return this.sensors?.some((each) => this.senses(each, point, normal)) ?? true;
  }

  /** Whether a sensor has a point in view, although none is near enough to tell a foot or a touch there. */
  isTooFar(point: Vec3, normal: Vec3): boolean {
    const isInView = (sensor: RangedSensor): boolean =>
      faces(sensor, point, normal) && isWithin(sensor, point, Number.POSITIVE_INFINITY);
    return !this.isSensed(point, normal) && (this.sensors ?? []).some(isInView);
  }

  /** Whether a head at a point in the air is tracked. */
  seesHeadAt(point: Vec3): boolean {
    return this.sensors?.some((each) => isWithin(each, point, each.ranges.head)) ?? true;
  }

  /** The projectors whose light passes through a point in the air. */
  beamsThrough(point: Vec3): { name: string }[] {
    return (this.projectors ?? []).filter((each) => reaches(each, point));
  }

  /** The projectors that light a point, the finest first. */
  projectorsAt(point: Vec3, normal: Vec3): DeviceCover[] {
    return coversOf(
      (this.projectors ?? []).filter((each) => covers(each, point, normal)),
      point,
      normal,
    );
  }

  /** The sensors that sense a point, the finest first. */
  sensorsAt(point: Vec3, normal: Vec3): DeviceCover[] {
    return coversOf(
      (this.sensors ?? []).filter((each) => this.senses(each, point, normal)),
      point,
      normal,
    );
  }

  /** Whether a player can touch a point from free floor, standing on the side that `normal` faces. */
  isReachable(point: Vec3, normal?: Vec3): boolean {
    this.reach ??= new Reach(this.room);
    return this.reach.includes(point, normal);
  }

  private senses(sensor: RangedSensor, point: Vec3, normal: Vec3): boolean {
    const isUnderfoot = normal[1] > 0.9 && point[1] - this.floorY < UNDERFOOT_M;
    return faces(sensor, point, normal) && isWithin(sensor, point, sensor.ranges[isUnderfoot ? 'foot' : 'touch']);
  }
}

const isMasked = (masks: Tag[], from: Vec3, to: Vec3): boolean =>
  masks.some((mask) => crossesBox(mask, from, to, NO_LIGHT_MARGIN_M));

function faces({ view }: Device, point: Vec3, normal: Vec3): boolean {
  const towardsDevice = subtract(view.worldFromDevice.translation, point);
  return dot(towardsDevice, normal) > MIN_INCIDENCE_COSINE * length(towardsDevice);
}

const reaches = ({ view, masks }: Device, point: Vec3): boolean =>
  view.sees(point) && !isMasked(masks, view.worldFromDevice.translation, point);

const covers = (device: Device, point: Vec3, normal: Vec3): boolean =>
  faces(device, point, normal) && reaches(device, point);

function isWithin({ view, make }: RangedSensor, point: Vec3, rangeM: number): boolean {
  const metres = distance(view.worldFromDevice.translation, point);
  if (metres < make.range.nearest || metres > rangeM || !view.sees(point, pixel)) return false;
  return isInField(make, (2 * pixel[0] + 1) / view.lens.width - 1, (2 * pixel[1] + 1) / view.lens.height - 1);
}

function coversOf(devices: Device[], point: Vec3, normal: Vec3): DeviceCover[] {
  return devices
    .map(({ name, view: { lens, worldFromDevice } }) => {
      const ray = subtract(point, worldFromDevice.translation);
      const depth = dot(ray, column(worldFromDevice.rotation, 2));
      return { name, pixelM: Math.sqrt(depth ** 3 / (lens.fx * lens.fy * -dot(ray, normal))) };
    })
    .sort((a, b) => a.pixelM - b.pixelM);
}
