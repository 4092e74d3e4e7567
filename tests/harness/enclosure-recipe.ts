// The peer for containment: Social Tables' recipe ("What's in a room?"), built from the packages that it names.
import { createRequire } from 'node:module';
import earcut, { flatten } from 'earcut';
import { boundsOf, type Outline, type Ring, signedArea } from '../../shared/geometry/polygon.js';

interface Area {
  x: number;
  y: number;
  w: number;
  h: number;
}
interface Regions {
  regions: Outline;
  inverted: boolean;
}
interface SatResponse {
  aInB: boolean;
  clear(): SatResponse;
}
interface Sat {
  Vector: new (x?: number, y?: number) => object;
  Polygon: new (position: object, points: object[]) => object;
  Response: new () => SatResponse;
  testPolygonPolygon(a: object, b: object, response?: SatResponse): boolean;
}
type Entry = Area & { polygon: object };
interface Tree {
  put(entry: Entry): void;
  get(area: Area, visit: (entry: Entry) => boolean): void;
}

// None of these has types.
const require = createRequire(import.meta.url);
const hullIndices: (points: Ring) => number[] = require('monotone-convex-hull-2d');
const polyBool: { difference(a: Regions, b: Regions): Regions } = require('polybooljs');
const decomp: { isSimple(ring: Ring): boolean; quickDecomp(ring: Ring): Ring[] } = require('poly-decomp');
const sat: Sat = require('sat');
const quadTree: (x: number, y: number, w: number, h: number) => Tree = require('simple-quadtree');

const counterClockwise = (ring: Ring): Ring => (signedArea(ring) < 0 ? ring.toReversed() : ring);

/** A polygon in the form that the recipe works on, so that converting it need not be timed. */
export function recipeShape(ring: Ring): Entry {
  const { min, max } = boundsOf([ring]);
  const points = counterClockwise(ring).map(([x, y]) => new sat.Vector(x, y));
  return {
    x: min[0],
    y: min[1],
    w: max[0] - min[0],
    h: max[1] - min[1],
    polygon: new sat.Polygon(new sat.Vector(), points),
  };
}

function convexParts(ring: Ring): Ring[] {
  if (decomp.isSimple(ring)) return decomp.quickDecomp(counterClockwise(ring));
  const corners = earcut(flatten([ring]).vertices);
  return Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(3 * i, 3 * i + 3).map((at) => ring[at]));
}

/** For an outer ring followed by its holes. */
export function recipeEnclosure([outer, ...holes]: Outline): (footprint: Entry) => boolean {
  const hullRing = hullIndices(outer).map((i) => outer[i]);
  const hull = recipeShape(hullRing);
  const pockets = polyBool.difference({ regions: [hullRing], inverted: false }, { regions: [outer], inverted: false });
  const tree = quadTree(hull.x, hull.y, hull.w, hull.h);
  for (const part of [...pockets.regions, ...holes].flatMap(convexParts)) tree.put(recipeShape(part));
  const response = new sat.Response();
  return (footprint) => {
    // The pockets go first, because that is the faster order.
    let isClear = true;
    tree.get(footprint, ({ polygon }) => {
      isClear &&= !sat.testPolygonPolygon(footprint.polygon, polygon);
      return isClear;
    });
    return isClear && sat.testPolygonPolygon(footprint.polygon, hull.polygon, response.clear()) && response.aInB;
  };
}
