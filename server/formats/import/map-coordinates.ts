import { boundsOf } from '../../../shared/geometry/polygon.js';
import { radians } from '../../../shared/math/scalar.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { METRES_PER_UNIT, type Reading, shiftToOrigin } from './conventions.js';

/** From a position of the file to (x, z) in metres, with north or +y towards -Z. */
type Projection = (position: number[]) => Vec2;

export interface MapCoordinates {
  /** Of the lengths among the file's properties. */
  metresPerUnit: number;
  /** True to size over the whole file. */
  toMetres: Projection;
  /** The same for the corners that were chosen, which it brings to the origin if they are far from it. */
  centredOn(corners: number[][]): Projection;
}

const WGS_84 = { radiusM: 6378137, eccentricity2: 0.00669438 };
/** In metres this would be no room, and in degrees it is a town. */
const MAX_SPAN_DEGREES = 0.2;

function middleOf(positions: number[][]): Vec2 {
  const { min, max } = boundsOf([positions as Vec2[]]);
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
}

/** Metres east and north for each radian of longitude and latitude. */
function radiiAt(latitude: number): Vec2 {
  const squash = 1 - WGS_84.eccentricity2 * Math.sin(latitude) ** 2;
  return [
    (WGS_84.radiusM * Math.cos(latitude)) / Math.sqrt(squash),
    (WGS_84.radiusM * (1 - WGS_84.eccentricity2)) / squash ** 1.5,
  ];
}

/** The plane that touches the Earth in the middle of some positions in degrees. */
function tangentPlane(positions: number[][]): Projection {
  const [east, north] = middleOf(positions);
  const [across, along] = radiiAt(radians(north));
  return ([longitude, latitude]) => [across * radians(longitude - east), along * radians(north - latitude)];
}

const degreesOfMercator = ([x, y]: number[]): Vec2 => [
  x / WGS_84.radiusM / radians(1),
  Math.atan(Math.sinh(y / WGS_84.radiusM)) / radians(1),
];

/** GeoJSON's standard has longitude and latitude, and people also write plain lengths, or a map's grid, in it. */
export function mapOf(json: object, positions: number[][], reading: Reading): MapCoordinates {
  const metresPerUnit = METRES_PER_UNIT[reading.options.units ?? 'm'];
  const { min, max } = boundsOf([positions as Vec2[]]);
  const isInDegrees =
    Math.max(max[0] - min[0], max[1] - min[1]) < MAX_SPAN_DEGREES && Math.abs(min[0]) <= 180 && Math.abs(min[1]) < 90;
  // The grid of web maps is stretched, to twice the true size at 60° of latitude.
  const isMercator = /\b(3857|900913)\b/.test(JSON.stringify('crs' in json ? json.crs : null));
  if (isInDegrees || isMercator) {
    const inDegrees = isMercator ? degreesOfMercator : (position: number[]): number[] => position;
    const around = (some: number[][]): Projection => {
      const flatten = tangentPlane(some.map(inDegrees));
      return (position) => flatten(inDegrees(position));
    };
    return {
      metresPerUnit,
      toMetres: around(positions),
      centredOn(corners) {
        const [east, north] = middleOf(corners.map(inDegrees)).map((angle) => angle.toFixed(6));
        reading.notes.push(
          `The plan was laid out in metres and moved to the origin, which is at longitude ${east}, latitude ${north}. North is -Z.`,
        );
        return around(corners);
      },
    };
  }
  const toMetres: Projection = ([x, y]) => [metresPerUnit * x, 0 - metresPerUnit * y];
  return {
    metresPerUnit,
    toMetres,
    centredOn(corners) {
      const { min: low, max: high } = boundsOf([corners.map(toMetres)]);
      const [x, , z] = shiftToOrigin({ min: [low[0], 0, low[1]], max: [high[0], 0, high[1]] }, reading);
      return (position) => [toMetres(position)[0] - x, toMetres(position)[1] - z];
    },
  };
}
