import { plus } from '../../simulator/vectors.js';

/** The installation with one unit tipped down on its mount. */
export function bumped(installation, unit, angle) {
  const copy = structuredClone(installation);
  const { projector, sensor } = copy.units[unit];
  for (const optics of [projector.optics, sensor.depth, sensor.color]) {
    const { down, forward } = optics.stance;
    const turned = (axis, towards, sign) =>
      plus(
        axis.map((value) => value * Math.cos(angle)),
        towards,
        sign * Math.sin(angle),
      );
    optics.stance = { ...optics.stance, forward: turned(forward, down, 1), down: turned(down, forward, -1) };
  }
  return copy;
}

/** The living room with its coffee table pushed across the floor. */
export function withTableMoved(installation, [x, z]) {
  const copy = structuredClone(installation);
  for (const solid of copy.room.solids)
    if (Math.abs(solid.centre[0] + 1.2) < 0.3 && Math.abs(solid.centre[2] - 0.25) < 0.55 && solid.centre[1] < 0.5)
      solid.centre = plus(solid.centre, [x, 0, z]);
  return copy;
}

/** The living room with its long sofa pushed across the floor, or taken away. */
export function withSofaMoved(installation, by) {
  const copy = structuredClone(installation);
  const isSofa = ({ centre, role }) => role !== 'wall' && centre[0] < -1.9 && Math.abs(centre[2] - 0.25) < 1;
  copy.room.solids = copy.room.solids.flatMap((solid) => {
    if (!isSofa(solid)) return solid;
    return by ? { ...solid, centre: plus(solid.centre, [by[0], 0, by[1]]) } : [];
  });
  return copy;
}
