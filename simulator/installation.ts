import { InputError } from '../shared/errors.js';
import { Dice } from './dice.js';
import { withFieldErrors } from './field-errors.js';
import { camerasOf, SENSOR_PROFILES } from './optics/sensor-profiles.js';
import {
  type Installation,
  type SensorKind,
  TRULY_STATED,
  type TrueProjector,
  type TrueSensor,
} from './optics/true-devices.js';
import { roomNamed } from './scene/rooms.js';
import type { Mount, RoomLayout } from './scene/solids.js';
import { aim, DEGREE, intoRoom, plus } from './vectors.js';

/** `field` devices are as far from their factory data as real ones. `nominal` ones are nearly perfect. */
export type ErrorGrade = 'nominal' | 'field';

export interface InstallationOptions {
  room?: string | RoomLayout;
  units?: number;
  sensor?: SensorKind;
  errors?: ErrorGrade;
  seed?: number;
}

export function install({
  room = 'living-room',
  units = 3,
  sensor = 'kinect-v2',
  errors = 'field',
  seed = 1,
}: InstallationOptions = {}): Installation {
  const layout = typeof room === 'string' ? roomNamed(room) : room;
  if (!Number.isInteger(units) || units < 1 || units > layout.mounts.length) {
    throw new InputError(`The simulated ${layout.name} takes 1 to ${layout.mounts.length} units, not ${units}.`);
  }
  const [dice, flaws] = [new Dice(seed), new Dice(seed + 1000)];
  return {
    room: layout,
    ambient: 0.12,
    units: layout.mounts.slice(0, units).map((planned, i) => {
      const mount: Mount = {
        ...planned,
        position: plus(planned.position, [dice.within(0.05), 0, dice.within(0.05)]),
        yaw: planned.yaw + dice.within(2 * DEGREE),
        pitch: planned.pitch + dice.within(DEGREE),
      };
      const unit = {
        name: `unit-${i + 1}`,
        projector: hangProjector(mount, dice, layout.projector),
        sensor: hangSensor(mount, sensor, dice),
      };
      return errors === 'field' ? withFieldErrors(unit, flaws) : unit;
    }),
  };
}

/** Without a `model`, a short-throw projector, upside down, whose lens shift throws the picture below its axis. */
function hangProjector({ position, yaw, pitch }: Mount, dice: Dice, model: RoomLayout['projector']): TrueProjector {
  const { width = 1280, height = 720 } = model ?? {};
  const focal = model ? model.focal * (1 + dice.within(0.02)) : dice.between(740, 800);
  const stance = aim(position, yaw, pitch, dice.within(DEGREE));
  const centreX = (width - 1) / 2 + dice.within(12);
  const centreY = model ? model.centreY + dice.within(12) : -dice.between(54, 90);
  return {
    optics: {
      width,
      height,
      focalX: focal,
      focalY: focal,
      centreX,
      centreY,
      radial: [dice.within(0.006), dice.within(0.001), dice.within(0.0001)],
      stance,
    },
    brightness: [dice.between(0.9, 1.05), dice.between(0.95, 1.1), dice.between(0.9, 1.1)],
    blackLevel: dice.between(0.002, 0.008),
    gamma: dice.between(2.1, 2.3),
    blur: dice.between(0.4, 0.8),
    delay: dice.between(0.017, 0.05),
  };
}

/** The sensor hangs under its projector, aimed at the middle of the picture. */
function hangSensor({ position, yaw, pitch, sensorPitch }: Mount, kind: SensorKind, dice: Dice): TrueSensor {
  const base = aim(position, yaw, 0);
  const stance = aim(
    plus(position, intoRoom(base, [0.05, 0.11, 0.04])),
    yaw + dice.within(DEGREE),
    sensorPitch === undefined ? pitch + 26 * DEGREE : sensorPitch + dice.within(DEGREE),
    dice.within(DEGREE),
  );
  return {
    kind,
    ...camerasOf(SENSOR_PROFILES[kind], stance, dice),
    ...TRULY_STATED,
    bias: { offset: 0.002 * dice.sign(), scale: 1, ripple: 0.0015, wiggle: 0 },
    grain: 1.5,
    softness: 0.55,
    latency: dice.between(0.05, 0.07),
    exposure: 1,
    mirrored: 'none',
    repeats: 1,
    seed: dice.below(2 ** 30),
  };
}
