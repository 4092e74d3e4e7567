import { heightAbove } from '../../../shared/geometry/plane.js';
import { boundsOf, clearance } from '../../../shared/geometry/polygon.js';
import { joined } from '../../../shared/math/arrays.js';
import { centroid, dot, normalize, type Vec3 } from '../../../shared/math/vec3.js';
import { facesOf, levelOf, meshOfFaces } from '../../../shared/room/generate.js';
import {
  type Opening,
  type PlanRoom,
  type Room,
  type Surface,
  type SurfaceLabel,
  surfaceToWorld,
  type Tag,
  worldToSurface,
} from '../../../shared/room/room.js';
import { MAX_TAGS } from '../../../shared/room/schema.js';
import { middleOf, numbered, orientationOf, surfaceFrom } from '../../../shared/room/surface-frame.js';
import { FURNITURE } from '../../../shared/room/tags.js';
import { sampleMesh } from '../../reconstruction/fusion/sample-mesh.js';
import { findRooms } from '../../reconstruction/plan/floor-plan.js';
import { lightMesh } from '../../reconstruction/plan/light-mesh.js';
import { wallsOf } from '../../reconstruction/plan/walls.js';
import { USUAL_CEILING_M } from '../../reconstruction/planes/find-floor.js';
import { findPlanes } from '../../reconstruction/planes/planes.js';
import { findSurfaces, MIN_SURFACE_M2 } from '../../reconstruction/planes/surfaces.js';
import { roomFromMesh } from '../../reconstruction/room-from-mesh.js';
import { checkSize, type Reading, sidesOf } from './conventions.js';
import { partsOfFurniture } from './furniture.js';
import type { LabelledBox, LabelledFlat, LabelledScan } from './labelled-shapes.js';
import { welded } from './tidy-mesh.js';

const LABELS = new Map<string, SurfaceLabel>([
  ['FLOOR', 'floor'],
  ['CEILING', 'ceiling'],
  ['WALL_FACE', 'wall'],
  ['INNER_WALL_FACE', 'wall'],
  ['TABLE', 'table'],
  ['DESK', 'table'],
  ['COUCH', 'seat'],
  ['BED', 'seat'],
]);
const OPENINGS = new Map<string, Opening['kind']>([
  ['DOOR_FRAME', 'door'],
  ['WINDOW_FRAME', 'window'],
]);
const PLAIN_COLOR: Vec3 = [200, 200, 200];
const SAME_SURFACE_M = 0.12;
const MIN_HEADROOM_M = 2;

/** The labels give the shell, doors, windows, tables and seats. A mesh gives the shape, and whatever else is flat. */
export async function roomFromLabels(scan: LabelledScan, reading: Reading): Promise<Room> {
  const { boxes } = scan;
  const flats = scan.flats
    .flatMap((flat) => {
      const label = LABELS.get(flat.label);
      return label ? [surfaceOf(flat, label)] : [];
    })
    .filter(({ areaM2 }) => areaM2 > 0);
  const walls = flats.filter(({ label, orientation }) => label === 'wall' && orientation === 'vertical');
  const faces = boxes.map((box) =>
    partsOfFurniture(box, walls).flatMap((part, i) =>
      facesOf({ ...part, top: (i === 0 && LABELS.get(box.label)) || 'other', color: PLAIN_COLOR }),
    ),
  );
  const standIn = meshOfFaces([...flats, ...faces.flat()].map((face) => ({ face, color: PLAIN_COLOR, index: -1 })));
  const scanned = scan.mesh && welded(scan.mesh);
  checkSize(sidesOf(joined(Float32Array, [scanned?.positions ?? new Float32Array(), standIn.positions])), {
    ...reading,
    options: { units: 'm' },
  });
  const openings = scan.flats.flatMap(openingOf);
  const floor = flats.find(({ label }) => label === 'floor');
  const floorY = scan.floors?.[0].floorY ?? (floor && middleOf(floor)[1]);
  if (floorY === undefined || walls.length === 0) {
    const room = await roomFromMesh(scanned ?? welded(standIn));
    return openings.length > 0 ? { ...room, plan: { ...room.plan, openings } } : room;
  }

  const ceiling = flats.find(({ label }) => label === 'ceiling');
  const levels = { floorY, ceilingY: ceiling ? middleOf(ceiling)[1] : null };
  // A floor's own rectangle is only a bounding box, so the walls give the outline. Unseen ones bound open-plan rooms.
  const bounds = scan.flats
    .filter(({ label }) => label === 'INVISIBLE_WALL_FACE')
    .map((flat) => surfaceOf(flat, 'wall'));
  const rooms =
    scan.floors?.map((each, i) => ({ id: `room-${i + 1}`, ...each, ceilingY: ceilingOver(each, flats) })) ??
    findRooms(sampleMesh(scanned ?? standIn), wallsOf([...walls, ...bounds]), levels);
  const furniture = flats.filter(({ label }) => label === 'table' || label === 'seat');
  const labelled = [
    ...(rooms.length > 0 ? rooms.map((room) => levelOf(room, 'floor')) : floor ? [floor] : []),
    ...flats.filter(({ label }) => label === 'wall'),
    ...(ceiling ? rooms.map((room) => levelOf(room, 'ceiling')) : []),
    ...furniture,
    ...faces.flatMap(([top], i) => (hasUsableTop(boxes[i], top, furniture) ? [top] : [])),
  ];
  const plan = { rooms, openings };
  const tags = boxes
    .slice(0, MAX_TAGS)
    .map(({ centre, size, yaw }): Tag => ({ name: FURNITURE, centre, size, yaw, source: 'import' }));
  if (!scanned) {
    const others = faces
      .flat()
      .filter((face) => !labelled.includes(face) && !furniture.some((flat) => isSame(flat, face)));
    const all = [...labelled, ...others].map((face, i) => ({
      face,
      color: PLAIN_COLOR,
      index: i < labelled.length ? i : -1,
    }));
    return { surfaces: numbered(labelled), mesh: meshOfFaces(all), plan, tags };
  }

  const cloud = sampleMesh(scanned);
  const found = findSurfaces(cloud, findPlanes(cloud, MIN_SURFACE_M2), levels.floorY).surfaces;
  const unlabelled = found
    .filter(
      (surface) =>
        surface.label !== 'floor' && surface.label !== 'ceiling' && !labelled.some((known) => isSame(known, surface)),
    )
    .map((surface): Surface => ({ ...surface, label: 'other' }));
  const surfaces = [...labelled, ...unlabelled];
  const mesh = await lightMesh(scanned, surfaces, wallsOf(surfaces), rooms, levels.floorY, labelled);
  return { surfaces: numbered(surfaces), mesh, plan, tags };
}

/** The ceiling over a floor. RoomPlan has none, and a roof may slope, so then it is the top of the lowest full wall. */
function ceilingOver({ outline, floorY }: Pick<PlanRoom, 'outline' | 'floorY'>, flats: Surface[]): number {
  const heightsOf = (wanted: SurfaceLabel): number[] =>
    flats
      .filter((flat) => {
        const [x, , z] = middleOf(flat);
        return flat.label === wanted && clearance(outline, [x, z]) > (wanted === 'wall' ? -SAME_SURFACE_M : 0);
      })
      .map((flat) => surfaceToWorld(flat, boundsOf(flat.outline).max)[1])
      .filter((y) => y - floorY >= MIN_HEADROOM_M);
  const tops = [heightsOf('ceiling'), heightsOf('wall')].find(({ length }) => length > 0);
  return tops ? Math.min(...tops) : floorY + USUAL_CEILING_M;
}

function surfaceOf({ normal, corners, longAxis }: LabelledFlat, label: SurfaceLabel): Surface {
  return surfaceFrom(label, normal, [corners], longAxis);
}

function openingOf(flat: LabelledFlat): Opening[] {
  const kind = OPENINGS.get(flat.label);
  if (!kind || orientationOf(flat.normal) !== 'vertical') return [];
  const { min, max } = boundsOf(surfaceOf(flat, 'other').outline);
  const normal = normalize([flat.normal[0], 0, flat.normal[2]]);
  return [
    { kind, centre: centroid(flat.corners), normal, width: max[0] - min[0], height: max[1] - min[1], source: 'label' },
  ];
}

/** A table or a couch often comes as a box too, and then its rectangle is the better surface. */
function hasUsableTop({ label, centre }: LabelledBox, top: Surface, furniture: Surface[]): boolean {
  if (label === 'STORAGE') return true;
  return (
    top.label !== 'other' &&
    !furniture.some((flat) => flat.label === top.label && clearance(flat.outline, worldToSurface(flat, centre)) > 0)
  );
}

function isSame(known: Surface, other: Surface): boolean {
  const middle = middleOf(other);
  return (
    dot(known.normal, other.normal) > 0.95 &&
    Math.abs(heightAbove(known, middle)) < SAME_SURFACE_M &&
    clearance(known.outline, worldToSurface(known, middle)) > -SAME_SURFACE_M
  );
}
