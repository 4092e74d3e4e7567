import { heightAbove } from '../geometry/plane.js';
import { boundsOf, type Ring, signedArea } from '../geometry/polygon.js';
import { add, addScaled, dot, normalize, scale, UP, type Vec2, type Vec3 } from '../math/vec3.js';
import { areaOf, piecesOf, rectangle, triangulate, without } from './outlines.js';
import {
  type FloorPlan,
  type Opening,
  type PlanRoom,
  type Room,
  type RoomMesh,
  type Surface,
  type SurfaceLabel,
  surfaceToWorld,
  worldToSurface,
} from './room.js';
import { numbered, surfaceFrom } from './surface-frame.js';
import { footprintOf, levelAxesOf, type UprightBox } from './tags.js';

/** A box of furniture. */
export interface Block extends UprightBox {
  /** The label of its top. */
  top: SurfaceLabel;
  /** sRGB. */
  color: Vec3;
}

const COLORS: Partial<Record<SurfaceLabel, Vec3>> = { floor: [196, 178, 155], wall: [228, 226, 220] };
const PLAIN_COLOR: Vec3 = [232, 232, 230];
const MIN_SURFACE_M2 = 0.06;
/** Furniture this near a wall or the floor hides it. */
const HIDING_GAP_M = 0.15;

/** The exact model of a floor plan with boxes in it. */
export function generateRoom(plan: FloorPlan, blocks: Block[] = []): Room {
  const shell = plan.rooms.flatMap(shellOf);
  const faces = [
    ...shell.map((whole) => ({
      whole,
      exposed: exposedPart(whole, plan.openings, blocks),
      color: COLORS[whole.label] ?? PLAIN_COLOR,
      isListed: true,
    })),
    ...blocks.flatMap((block) =>
      facesOf(block).map((whole) => {
        const exposed = exposedPart(
          whole,
          [],
          blocks.filter((other) => other !== block),
        );
        const isHidden = whole.normal[1] < 0 || shell.some((behind) => liesAgainst(whole, behind));
        return { whole, exposed, color: block.color, isListed: !isHidden && exposed.areaM2 >= MIN_SURFACE_M2 };
      }),
    ),
  ];
  const listed = faces.filter(({ isListed, exposed }) => isListed && exposed.outline.length > 0);
  const indexOfFace = new Map(listed.map((face, index) => [face, index]));
  return {
    surfaces: numbered(listed.map(({ exposed }) => exposed)),
    mesh: meshOfFaces(
      faces.map((face) => ({ face: face.whole, color: face.color, index: indexOfFace.get(face) ?? -1 })),
    ),
    plan,
    tags: [],
  };
}

/** Triangulates flat faces. `index` is the face's place in `Room.surfaces`, or -1. */
export function meshOfFaces(faces: { face: Surface; color: Vec3; index: number }[]): RoomMesh {
  const positions: number[] = [];
  const colors: number[] = [];
  const indices: number[] = [];
  const surfaceOfTriangle: number[] = [];
  for (const { face, color, index } of faces) {
    const cut = triangulate(face.outline);
    for (const corner of cut.indices) indices.push(positions.length / 3 + corner);
    for (let i = 0; i < cut.indices.length; i += 3) surfaceOfTriangle.push(index);
    for (const uv of cut.points) {
      positions.push(...surfaceToWorld(face, uv));
      colors.push(...color);
    }
  }
  return {
    positions: new Float32Array(positions),
    indices: new Uint32Array(indices),
    colors: new Uint8Array(colors),
    surfaceOfTriangle: new Int32Array(surfaceOfTriangle),
  };
}

/** A plan room's floor or ceiling. */
export function levelOf({ outline, floorY, ceilingY }: PlanRoom, label: 'floor' | 'ceiling'): Surface {
  const [y, normal]: [number, Vec3] = label === 'floor' ? [floorY, UP] : [ceilingY, [0, -1, 0]];
  return surfaceFrom(
    label,
    normal,
    outline.map((ring) => ring.map(([x, z]) => [x, y, z])),
  );
}

function shellOf(room: PlanRoom): Surface[] {
  const walls = piecesOf(room.outline).flatMap((piece) =>
    piece.flatMap((given, i) => {
      // The room is on the left of an outer ring that runs counter-clockwise, and of a hole that runs clockwise.
      const ring = signedArea(given) > 0 === (i === 0) ? given : given.toReversed();
      return ring.map(([x0, z0], k) => {
        const [x1, z1] = ring[(k + 1) % ring.length];
        const corners: Vec3[] = [
          [x0, room.floorY, z0],
          [x1, room.floorY, z1],
          [x1, room.ceilingY, z1],
          [x0, room.ceilingY, z0],
        ];
        return surfaceFrom('wall', normalize([z0 - z1, 0, x1 - x0]), [corners]);
      });
    }),
  );
  return [levelOf(room, 'floor'), ...walls, levelOf(room, 'ceiling')];
}

/** A block's six faces, the top first. */
export function facesOf(block: Block): Surface[] {
  const [x, z] = levelAxesOf(block);
  const halves = [x, UP, z].map((axis, i) => scale(axis, block.size[i] / 2));
  const longer = block.size[0] >= block.size[2] ? x : z;
  return [1, 0, 2].flatMap((axis) =>
    [1, -1].map((side) => {
      const centre = addScaled(block.centre, halves[axis], side);
      const corners = rectangle({ min: [-1, -1], max: [1, 1] }).map(([a, b]) =>
        add(centre, addScaled(scale(halves[(axis + 1) % 3], a), halves[(axis + 2) % 3], b)),
      );
      const label = axis === 1 && side === 1 ? block.top : 'other';
      return surfaceFrom(label, scale([x, UP, z][axis], side), [corners], longer);
    }),
  );
}

function liesAgainst(face: Surface, behind: Surface): boolean {
  const { min, max } = boundsOf(behind.outline);
  return (
    dot(face.normal, behind.normal) < -0.9 &&
    face.outline[0].every((uv) => {
      const point = surfaceToWorld(face, uv);
      const [u] = worldToSurface(behind, point);
      return (
        Math.abs(heightAbove(behind, point)) < HIDING_GAP_M && u > min[0] - HIDING_GAP_M && u < max[0] + HIDING_GAP_M
      );
    })
  );
}

/** A face less its doors and windows, and less what the blocks in front of it hide. */
function exposedPart(face: Surface, openings: Opening[], blocks: UprightBox[]): Surface {
  const holes = openings
    .filter(
      ({ centre, normal }) =>
        Math.abs(heightAbove(face, centre)) < HIDING_GAP_M && Math.abs(dot(normal, face.normal)) > 0.9,
    )
    .map(({ centre, width, height }) => {
      const [u, v] = worldToSurface(face, centre);
      return rectangle({ min: [u - width / 2, v - height / 2], max: [u + width / 2, v + height / 2] });
    });
  const outline = without(face.outline, [...holes, ...blocks.flatMap((block) => shadowOn(face, block))]);
  return { ...face, outline, areaM2: areaOf(outline) };
}

function shadowOn(face: Surface, block: UprightBox): Ring[] {
  const corners = [-1, 1].flatMap((side) =>
    footprintOf(block).map(([x, z]): Vec3 => [x, block.centre[1] + (side * block.size[1]) / 2, z]),
  );
  const heights = corners.map((corner) => heightAbove(face, corner));
  const near = corners.filter((_, i) => heights[i] < HIDING_GAP_M);
  if (near.length < 4 || heightAbove(face, block.centre) < 1e-3) return [];
  const flatten = (points: Vec3[]): Vec2[] => points.map((point) => worldToSurface(face, point));
  return [face.orientation === 'horizontal' ? flatten(corners.slice(0, 4)) : rectangle(boundsOf([flatten(near)]))];
}
