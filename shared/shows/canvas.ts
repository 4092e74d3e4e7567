import { heightAbove } from '../geometry/plane.js';
import { boundsOf, clearance } from '../geometry/polygon.js';
import { maxBy } from '../math/statistics.js';
import { addScaled, centroid, dot, pointAt, scale, subtract, UP, type Vec2, type Vec3 } from '../math/vec3.js';
import { rectangle } from '../room/outlines.js';
import { type Room, type Surface, type Tag, withGapsClosed, worldToSurface } from '../room/room.js';
import { middleOf, surfaceFrom } from '../room/surface-frame.js';
import { distanceToBox, footprintOf, levelAxesOf, tagsOn, worldToBox } from '../room/tags.js';
import { flatten, type Panel, type Unfolded, unfold } from './unfold.js';

/** A scan rounds a corner off over this distance, with triangles that belong to neither side. */
const ROUNDED_M = 0.1;
const BOX_MARGIN_M = 0.03;
/** With this many triangles that are not flat in it, a tag is round a thing, and not a part of a surface. */
const LEAST_TRIANGLES_OF_A_THING = 50;

/** The part of a room that one picture spans. */
export interface Canvas extends Unfolded {
  /** For each panel, the tag whose box it is cut to, if any. */
  boxes: (Tag | null)[];
  /** For each panel, its index in `Room.surfaces`, or -1 for a thing that is not flat. */
  indices: number[];
  /** The words that name nothing in this room. */
  unknown: string[];
}

interface Part {
  surface: Surface;
  index: number;
  box: Tag | null;
}

/** Each word is a surface's id, a label, `all`, or a tag. A tag that holds no whole surface gives what is in its box. */
export function canvasOf(room: Room, on: readonly string[]): Canvas {
  const found = on.map((word) => partsNamed(room, word));
  const parts = [...new Map(found.flat().map((part) => [part.surface, part])).values()];
  return {
    ...unfold(parts.map(({ surface }) => surface)),
    boxes: parts.map(({ box }) => box),
    indices: parts.map(({ index }) => index),
    unknown: on.filter((_, i) => found[i].length === 0),
  };
}

function partsNamed(room: Room, word: string): Part[] {
  const [, only, name] = word.match(/^(?:(id|tag):)?(.*)$/s) ?? [];
  const whole = room.surfaces.flatMap((surface, index): Part[] => {
    const names = { id: [surface.id], tag: tagsOn(room, surface), label: [surface.label, 'all'] };
    const isNamed = (only ? names[only as 'id' | 'tag'] : Object.values(names).flat()).includes(name);
    return isNamed && surface.outline.length > 0 ? [{ surface, index, box: null }] : [];
  });
  if (whole.length > 0 || only === 'id') return whole;
  return room.tags.filter((tag) => tag.name === name).flatMap((box) => partsIn(room, box));
}

function partsIn(room: Room, box: Tag): Part[] {
  const corners = footprintOf(box).flatMap(([x, z]) =>
    [-0.5, 0.5].map((side): Vec3 => [x, box.centre[1] + side * box.size[1], z]),
  );
  const { mesh } = room;
  const curved = mesh.surfaceOfTriangle.filter(
    (index, triangle) => index < 0 && distanceToBox(box, pointAt(mesh.positions, mesh.indices[3 * triangle])) === 0,
  );
  if (curved.length >= LEAST_TRIANGLES_OF_A_THING) return [{ surface: frontOf(room, box), index: -1, box }];
  return room.surfaces.flatMap((surface, index): Part[] => {
    const heights = corners.map((corner) => heightAbove(surface, corner));
    if (Math.min(...heights) > BOX_MARGIN_M || Math.max(...heights) < -BOX_MARGIN_M) return [];
    const [own, cut] = [surface.outline, [corners.map((corner) => worldToSurface(surface, corner))]].map(boundsOf);
    const min = own.min.map((low, axis) => Math.max(low, cut.min[axis])) as Vec2;
    const max = own.max.map((high, axis) => Math.min(high, cut.max[axis])) as Vec2;
    const isInside = [0, 1].every((axis) => max[axis] - min[axis] > 2 * BOX_MARGIN_M);
    return isInside ? [{ surface: { ...surface, outline: [rectangle({ min, max })] }, index, box }] : [];
  });
}

/** The side of a box that faces the middle of the room, from which a picture is thrown onto what is in it. */
function frontOf({ surfaces }: Room, box: Tag): Surface {
  const middle = centroid([box.centre, ...surfaces.map(middleOf)]);
  const [x, z] = levelAxesOf(box);
  const sides = [1, -1].flatMap((sign) => [
    { normal: scale(z, sign), right: scale(x, sign), width: box.size[0] },
    { normal: scale(x, sign), right: scale(z, -sign), width: box.size[2] },
  ]);
  const { normal, right, width } = maxBy(sides, (side) => dot(side.normal, subtract(middle, box.centre))) ?? sides[0];
  const ring = rectangle({ min: [-width / 2, -box.size[1] / 2], max: [width / 2, box.size[1] / 2] });
  return surfaceFrom('other', normal, [ring.map(([u, v]) => addScaled(addScaled(box.centre, right, u), UP, v))]);
}

/** Three corners a triangle. `inBox` is a corner's place in its panel's box, whose faces are at ±1. */
export function trianglesOf(room: Room, canvas: Canvas): { position: number[]; flat: number[]; inBox: number[] } {
  const { mesh } = withGapsClosed(room);
  const { panels, boxes, indices } = canvas;
  const result = { position: [] as number[], flat: [] as number[], inBox: [] as number[] };
  const panelsOn = (index: number): number[] => indices.flatMap((each, i) => (each === index ? i : []));
  const [byIndex, things] = [room.surfaces.map((_, index) => panelsOn(index)), panelsOn(-1)];
  mesh.surfaceOfTriangle.forEach((index, triangle) => {
    if (index >= 0 && byIndex[index].length === 0) return;
    const corners = pointAt(mesh.indices, triangle).map((vertex) => pointAt(mesh.positions, vertex));
    for (const i of byIndex[index] ?? [...things, ...roundedCornerAt(panels, centroid(corners))]) {
      const box = boxes[i];
      for (const corner of corners) {
        result.position.push(...corner);
        result.flat.push(...flatten(panels[i], corner));
        const place = box && worldToBox(box, corner).map((along, axis) => along / (box.size[axis] / 2 + BOX_MARGIN_M));
        result.inBox.push(...(place ?? [0, 0, 0]));
      }
    }
  });
  return result;
}

/** The nearest panel, if a point is between two of them. */
function roundedCornerAt(panels: Panel[], point: Vec3): number[] {
  const gapTo = (i: number): number => Math.abs(heightAbove(panels[i].surface, point));
  const near = panels.flatMap(({ surface }, i) =>
    gapTo(i) < ROUNDED_M && clearance(surface.outline, worldToSurface(surface, point)) > -ROUNDED_M ? i : [],
  );
  return near.length > 1 ? [maxBy(near, (i) => -gapTo(i)) as number] : [];
}
