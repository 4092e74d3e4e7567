import type { Dice } from './dice.js';
import type { Optics } from './optics/optics.js';
import type { TrueUnit } from './optics/true-devices.js';
import { DEGREE } from './vectors.js';

/** The unit with the flaws of real devices, each drawn on its own. None of them is told to the product. */
export function withFieldErrors({ name, sensor, projector }: TrueUnit, dice: Dice): TrueUnit {
  const decentred = (optics: Optics, reach: number): Optics => ({
    ...optics,
    tangential: [dice.within(reach), dice.within(reach)],
  });
  const { focalX } = sensor.color;
  return {
    name,
    projector: {
      ...projector,
      optics: decentred(projector.optics, 0.002),
      blur: projector.blur + dice.between(0.2, 0.8),
    },
    sensor: {
      ...sensor,
      depth: decentred(sensor.depth, 0.0003),
      color: decentred(sensor.color, 0.0003),
      statedFocal: { depth: 1 + dice.within(0.004), color: 1 + dice.within(0.003) },
      statedColor: {
        turn: [dice.within(0.12 * DEGREE), dice.sign() * dice.between(0.04, 0.15) * DEGREE, dice.within(0.12 * DEGREE)],
        centre: [dice.within(0.001 * focalX), dice.within(0.001 * focalX)],
      },
      bias: {
        ...sensor.bias,
        offset: dice.sign() * dice.between(0.005, 0.02),
        scale: 1 + dice.within(0.006),
        wiggle: dice.between(0.002, 0.005),
      },
      grain: dice.between(2.5, 3.5),
      softness: dice.between(0.7, 1),
    },
  };
}
