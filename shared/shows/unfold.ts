import { Quaternion, Vector3 } from 'three';
import { boundsOf, clearance, type Outline } from '../geometry/polygon.js';
import { maxBy } from '../math/statistics.js';
import { distance, dot, lerp, type Vec2, type Vec3 } from '../math/vec3.js';
import { type Surface, surfaceToWorld, vAxisOf } from '../room/room.js';
import { middleOf } from '../room/surface-frame.js';
import { hingeOf } from './hinge.js';
import { sizeOf } from './placement.js';

/** Surfaces that are further apart than this do not make one corner. */
const MOST_GAP_M = 1.2;
/** What makes one joint better than another, in metres of gap. Upright corners come first, so that walls stay upright. */
const MERIT = { upright: 2, listedTogether: 0.1, perMetre: 0.02, parallel: -0.5 };

/** A surface laid flat, at its true size. */
export interface Panel {
  surface: Surface;
  /** The directions in the world that are to the right and up in the plane. */
  right: Vec3;
  up: Vec3;
  shift: Vec2;
}

/** Surfaces in one plane, in metres from the middle of the rectangle around them. */
export interface Unfolded {
  /** In the order of the surfaces. */
  panels: Panel[];
  size: Vec2;
}

export const flatten = ({ right, up, shift }: Panel, point: Vec3): Vec2 => [
  dot(point, right) + shift[0],
  dot(point, up) + shift[1],
];

export const flatOutlineOf = (panel: Panel): Outline =>
  panel.surface.outline.map((ring) => ring.map((uv) => flatten(panel, surfaceToWorld(panel.surface, uv))));

/**
 * Opens surfaces out as one would a cardboard box: each turns about the line where it meets a neighbour, so that a
 * picture crosses that corner without a seam. What has no neighbour, or would land on another, goes to the right.
 */
export function unfold(surfaces: readonly Surface[]): Unfolded {
  const placed = new Map<Surface, Panel>();
  let joints: { merit: number; panel: Panel; isParallel: boolean }[] = [];
  const place = (panel: Panel): void => {
    placed.set(panel.surface, panel);
    const outline = flatOutlineOf(panel);
    const added = surfaces.flatMap((surface, i) => {
      const joint = placed.has(surface) ? null : jointOf(panel, surface);
      const isListedNext = Math.abs(i - surfaces.indexOf(panel.surface)) === 1;
      return joint ? { ...joint, merit: joint.merit + (isListedNext ? MERIT.listedTogether : 0) } : [];
    });
    joints = joints.filter(
      (each) => !placed.has(each.panel.surface) && (each.isParallel || !landsOn(each.panel, outline)),
    );
    const outlines = [...placed.values()].map(flatOutlineOf);
    joints.push(...added.filter((each) => each.isParallel || !outlines.some((other) => landsOn(each.panel, other))));
  };
  while (placed.size < surfaces.length) {
    const left = surfaces.filter((surface) => !placed.has(surface));
    const next = left.find(({ orientation }) => orientation === 'vertical') ?? left[0];
    place(maxBy(joints, ({ merit }) => merit)?.panel ?? beside([...placed.values()], next));
  }
  const panels = surfaces.map((surface) => placed.get(surface) as Panel);
  if (panels.length === 0) return { panels, size: [1, 1] };
  const bounds = boundsOf(panels.flatMap(flatOutlineOf));
  for (const { shift } of panels) for (const axis of [0, 1]) shift[axis] -= (bounds.min[axis] + bounds.max[axis]) / 2;
  return { panels, size: sizeOf(bounds) };
}

const landsOn = (panel: Panel, outline: Outline): boolean =>
  clearance(outline, flatten(panel, middleOf(panel.surface))) > 0;

function jointOf(known: Panel, surface: Surface): { merit: number; panel: Panel; isParallel: boolean } | null {
  const hinge = hingeOf(known.surface, surface);
  if (hinge ? hinge.gapM > MOST_GAP_M : dot(known.surface.normal, surface.normal) < 0) return null;
  const turn = new Quaternion().setFromUnitVectors(
    new Vector3(...known.surface.normal),
    new Vector3(...surface.normal),
  );
  const [right, up] = [known.right, known.up].map((axis) => new Vector3(...axis).applyQuaternion(turn).toArray());
  const shared = hinge ? hinge.from : lerp(middleOf(known.surface), middleOf(surface), 0.5);
  const [x, y] = flatten(known, shared);
  const panel: Panel = { surface, right, up, shift: [x - dot(shared, right), y - dot(shared, up)] };
  if (!hinge) {
    const apart = Math.abs(dot(middleOf(surface), known.surface.normal) - known.surface.offset);
    return { panel, isParallel: true, merit: MERIT.parallel - apart };
  }
  const isUpright = [known.surface, surface].every(({ orientation }) => orientation === 'vertical');
  const merit = (isUpright ? MERIT.upright : 0) + MERIT.perMetre * distance(hinge.from, hinge.to) - hinge.gapM;
  return { panel, isParallel: false, merit };
}

function beside(placed: Panel[], surface: Surface): Panel {
  const panel: Panel = { surface, right: surface.uAxis, up: vAxisOf(surface), shift: [0, 0] };
  if (placed.length === 0) return panel;
  const [before, own] = [placed.flatMap(flatOutlineOf), surface.outline].map(boundsOf);
  // Upright surfaces keep their heights.
  const level = surface.orientation === 'vertical' ? 0 : before.min[1] - own.min[1];
  return { ...panel, shift: [before.max[0] - own.min[0], level] };
}
