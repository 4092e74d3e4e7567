import { pick, type Random, seededRandom } from '../../shared/math/random.js';
import { type InstallationOptions, install } from '../../simulator/installation.js';
import type { Installation, SensorKind, TrueUnit } from '../../simulator/optics/true-devices.js';
import {
  box,
  chair,
  floorLamp,
  luggage,
  MATERIALS,
  oddments,
  placed,
  plant,
  wallShelf,
} from '../../simulator/scene/furniture.js';
import { rectangularRoom } from '../../simulator/scene/rooms.js';
import type { Material, RoomLayout, Solid } from '../../simulator/scene/solids.js';
import { aim, DEGREE, plus, type Vector } from '../../simulator/vectors.js';

/** Points a unit somewhere else, keeping its sensor beside its projector. `pitch` is the sensor's, below the level. */
export function reaim({ projector, sensor }: TrueUnit, yaw: number, pitch: number): void {
  projector.optics.stance = aim(projector.optics.stance.origin, yaw, pitch - 26 * DEGREE);
  sensor.depth.stance = aim(sensor.depth.stance.origin, yaw, pitch);
  sensor.color.stance = {
    ...sensor.depth.stance,
    origin: plus(sensor.depth.stance.origin, sensor.depth.stance.right, 0.04),
  };
}

/** One unit before a large bare wall, from which a 60 cm panel stands out by `relief`. */
export function facingAWall(relief: number, options: InstallationOptions = {}): Installation {
  const panel = relief > 0 ? [box([0.3, 2.1, -2 + relief / 2], [0.6, 0.6, relief], MATERIALS.paintedWood)] : [];
  const room = {
    ...rectangularRoom('hall', 9, 4, 6, panel),
    mounts: [{ position: [0, 3, 0.4] as [number, number, number], yaw: 0, pitch: -14 * DEGREE }],
  };
  return install({ room, units: 1, sensor: 'kinect-v1', ...options });
}

/** What goes wrong on site. Each changes one unit, or the whole room. `share` is from 0 to 1. */
export const FAULTS: Record<string, (unit: TrueUnit, installation: Installation, share: number) => void> = {
  'bright room': (_, installation, share) => Object.assign(installation, { ambient: 2 + 14 * share }),
  'blown out': ({ sensor }, _, share) => Object.assign(sensor, { exposure: 4 + 20 * share }),
  'out of focus': ({ projector }, _, share) => Object.assign(projector, { blur: 2 + 4 * share }),
  'lens cap': ({ projector }) => Object.assign(projector, { brightness: [0, 0, 0] }),
  'strong distortion': ({ projector }, _, share) =>
    Object.assign(projector.optics, { radial: [0.05 * share, -0.05 * share, 0.03 * share] }),
  'stretched signal': ({ projector: { optics } }, _, share) =>
    Object.assign(optics, { focalY: optics.focalY * (1.05 + 0.25 * share) }),
  'rear projection': ({ projector: { optics } }) => Object.assign(optics, { focalX: -optics.focalX }),
  'mirrored colour': ({ sensor }) => Object.assign(sensor, { mirrored: 'color' }),
  'mirrored sensor': ({ sensor }) => Object.assign(sensor, { mirrored: 'both' }),
  'warped depth': ({ sensor }, _, share) =>
    Object.assign(sensor, {
      bias: { ...sensor.bias, offset: 0.06 * share, scale: 1 - 0.03 * share, ripple: 0.03 * share },
    }),
  'wrong factory lens': ({ sensor }, _, share) =>
    Object.assign(sensor, { statedFocal: { depth: 1 + 0.03 * share, color: 1 + 0.03 * share } }),
  'turned away': (unit, _, share) => reaim(unit, (150 + 60 * share) * DEGREE, 34 * DEGREE),
};

/** Takes a unit off the ceiling and stands it nearly level, so that its sensor sees little floor. */
export function standLevel(
  { projector, sensor }: TrueUnit,
  origin: Vector,
  yaw: number,
  pitch: number,
  roll = 0,
): void {
  const stance = aim(origin, yaw, pitch, roll);
  sensor.depth.stance = stance;
  sensor.color.stance = { ...stance, origin: plus(origin, stance.right, 0.04) };
  // On a table, a projector throws its picture above its axis.
  const { optics } = projector;
  optics.centreY = optics.height - 1 - optics.centreY;
  optics.stance = aim(plus(plus(origin, stance.right, 0.25), stance.down, 0.12), yaw, pitch + 24 * DEGREE, -roll);
}

export interface Trial {
  /** "hung", "level", or the name of a fault. */
  kind: string;
  isSound: boolean;
  installation: Installation;
}

function randomRoom(random: Random): RoomLayout {
  const between = (low: number, high: number): number => low + (high - low) * random();
  const [width, depth] = [between(4, 6.5), between(3.2, 4.6)];
  const some = (least: number, most: number, make: () => Solid[]): Solid[] =>
    Array.from({ length: Math.floor(between(least, most + 1)) }, () =>
      placed(make(), between(-0.42, 0.42) * width, between(-0.42, 0.2) * depth, between(0, Math.PI)),
    ).flat();
  const material = (): Material => pick(random, Object.values(MATERIALS));
  const furniture = some(3, 8, () => {
    const size: Vector = [between(0.4, 1.4), between(0.35, 1.3), between(0.35, 0.8)];
    return [box([0, 0, 0], size, material()), ...(random() < 0.6 ? oddments(size[1]) : [])];
  });
  const clutter = [
    ...some(1, 3, () => chair(material())),
    ...some(0, 2, luggage),
    ...some(1, 2, pick(random, [plant, floorLamp])),
  ];
  const shelves = [0, 1, 2, 3].flatMap((side) => {
    const [along, away] = side % 2 ? [depth, width] : [width, depth];
    const shelf = placed(wallShelf(between(1.1, 1.8)), between(-0.35, 0.35) * along, -away / 2);
    return random() < 0.7 ? placed(shelf, 0, 0, (side * Math.PI) / 2) : [];
  });
  return rectangularRoom('random', width, depth, between(2.4, 3), [...furniture, ...clutter, ...shelves]);
}

/**
 * A cluttered room of random size, whose devices have field errors. In turn it has one to four units on the ceiling, one
 * level unit that sees little floor, and a fault. Its sensors are one of the Kinects, unless a `make` is given.
 */
export function randomInstallation(seed: number, make?: SensorKind): Trial {
  const random = seededRandom(seed);
  const between = (low: number, high: number): number => low + (high - low) * random();
  const room = randomRoom(random);
  const kinect = random() < 0.5 ? 'kinect-v2' : 'kinect-v1';
  const sensor = make ?? kinect;
  const isLevel = seed % 3 === 0;
  const installation = install({ room, seed, sensor, units: isLevel ? 1 : pick(random, [1, 2, 2, 3, 3, 4]) });
  if (isLevel) {
    const origin: Vector = [between(-0.5, 0.5), between(0.7, 1.5), room.footprint[2][1] - 0.3];
    const [yaw, pitch, roll] = [between(-40, 40), between(-15, 6), between(-3, 3)].map((angle) => angle * DEGREE);
    standLevel(installation.units[0], origin, yaw, pitch, roll);
  }
  if (seed % 3 < 2) return { kind: isLevel ? 'level' : 'hung', isSound: true, installation };

  const kinds = [...Object.keys(FAULTS), 'nearly flat'];
  const kind = kinds[Math.floor(seed / 3) % kinds.length];
  if (kind === 'nearly flat')
    return { kind, isSound: false, installation: facingAWall(between(0, 0.2), { seed, sensor: make ?? 'kinect-v1' }) };
  FAULTS[kind](pick(random, installation.units), installation, random());
  return { kind, isSound: false, installation };
}
