import { InputError } from '../shared/errors.js';

interface Named {
  name: string;
  unit: string;
}

interface Devices<Sensor, Projector> {
  sensors: Sensor[];
  projectors: Projector[];
}

/** The devices that remain without `names`: units or devices, or just one half of a unit as `sensor:NAME` or `projector:NAME`. */
export function leaveOut<Sensor extends Named, Projector extends Named>(
  { sensors, projectors }: Devices<Sensor, Projector>,
  names: string[],
): Devices<Sensor, Projector> {
  const aliases = (kind: string, { name, unit }: Named): string[] => [name, unit, `${kind}:${name}`];
  const known = [
    ...sensors.flatMap((each) => aliases('sensor', each)),
    ...projectors.flatMap((each) => aliases('projector', each)),
  ];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new InputError(
      `There is no device "${unknown}" to leave out. There are: ${[...new Set([...sensors, ...projectors].map(({ name }) => name))].join(', ')}.`,
    );
  }
  const stays =
    (kind: string) =>
    (device: Named): boolean =>
      !aliases(kind, device).some((alias) => names.includes(alias));
  const rest = { sensors: sensors.filter(stays('sensor')), projectors: projectors.filter(stays('projector')) };
  if (rest.sensors.length === 0 || rest.projectors.length === 0)
    throw new InputError(`Without ${names.join(' and ')}, no sensor or no projector is left.`);
  return rest;
}
