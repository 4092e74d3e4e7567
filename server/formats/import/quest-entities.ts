import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { type Rigid, transform, transformPoints } from '../../../shared/math/rigid.js';
import { column, fromQuaternion, type Quaternion } from '../../../shared/math/rotation.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { pointAt, scale, type Vec3 } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import type { UprightBox } from '../../../shared/room/tags.js';
import { describeIssue } from '../../../shared/validation.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';
import { MeshBuilder } from './mesh-builder.js';

export interface QuestRectangle {
  label: string;
  corners: Vec3[];
  /** Into the room. */
  normal: Vec3;
  /** Along its longer side. */
  longAxis: Vec3;
}

export interface QuestScene {
  rectangles: QuestRectangle[];
  boxes: (UprightBox & { label: string })[];
  mesh: ColoredMesh | null;
}

const MAX_ENTITIES = 1000;
const MIN_SIDE_M = 0.01;
const xy = z.object({ x: z.number(), y: z.number() });
const xyz = xy.extend({ z: z.number() });
const area = z.object({ width: z.number().nonnegative(), height: z.number().nonnegative() });
const entitySchema = z.object({
  semanticLabel_META: z.string().nullish(),
  locatable_META: z.object({ position: xyz, orientation: xyz.extend({ w: z.number() }) }).nullish(),
  bounded2D_META: z.object({ offset: xy, extent: area }).nullish(),
  bounded3D_META: z.object({ offset: xyz, extent: area.extend({ depth: z.number().nonnegative() }) }).nullish(),
  triangleMesh_META: z.object({ vertices: z.string(), indices: z.string() }).nullish(),
});
const sceneSchema = z.object({ spatialEntities: z.array(entitySchema).max(MAX_ENTITIES) });
type Entity = z.infer<typeof entitySchema>;

/** A Meta Quest scene capture's shapes, in its world. */
export function parseQuestScene(json: unknown, path: string): QuestScene {
  const parsed = sceneSchema.safeParse(json);
  if (!parsed.success) throw new InputError(`${path} is not a valid Quest scene: ${describeIssue(parsed.error)}`);
  const scene: QuestScene = { rectangles: [], boxes: [], mesh: null };
  const mesh = new MeshBuilder(path);
  for (const entity of parsed.data.spatialEntities) {
    const { bounded2D_META: flat, bounded3D_META: solid, triangleMesh_META: triangles } = entity;
    if (!flat && !solid && !triangles) continue;
    const label = entity.semanticLabel_META?.toUpperCase() ?? '';
    const worldFromEntity = poseOf(entity) ?? mesh.refuse('has a shape without a valid position and orientation.');
    if (flat && Math.min(flat.extent.width, flat.extent.height) >= MIN_SIDE_M)
      scene.rectangles.push({ label, ...rectangleOf(flat, worldFromEntity) });
    if (solid && Math.min(...Object.values(solid.extent)) > 0)
      scene.boxes.push({ label, ...boxOf(solid, worldFromEntity) });
    if (triangles) addTriangles(triangles, worldFromEntity, mesh);
  }
  if (mesh.vertexCount > 0) scene.mesh = mesh.finish();
  else if (scene.rectangles.length === 0) mesh.refuse('has no planes and no mesh.');
  return scene;
}

function poseOf({ locatable_META: pose }: Entity): Rigid | null {
  if (!pose) return null;
  const { position: p, orientation: q } = pose;
  const norm = Math.hypot(q.x, q.y, q.z, q.w);
  const unit: Quaternion = [q.x / norm, q.y / norm, q.z / norm, q.w / norm];
  return norm > 0 ? { rotation: fromQuaternion(unit), translation: [p.x, p.y, p.z] } : null;
}

function rectangleOf(
  { offset, extent }: NonNullable<Entity['bounded2D_META']>,
  pose: Rigid,
): Omit<QuestRectangle, 'label'> {
  const ring = rectangle({ min: [offset.x, offset.y], max: [offset.x + extent.width, offset.y + extent.height] });
  return {
    corners: ring.map(([x, z]) => transform(pose, [x, 0, z])),
    normal: scale(column(pose.rotation, 1), -1),
    longAxis: column(pose.rotation, extent.width >= extent.height ? 0 : 2),
  };
}

function boxOf({ offset, extent }: NonNullable<Entity['bounded3D_META']>, pose: Rigid): UprightBox {
  const sides = [extent.width, extent.height, extent.depth];
  const axes = ([0, 1, 2] as const).map((axis) => column(pose.rotation, axis));
  const up = maxBy([0, 1, 2], (axis) => Math.abs(axes[axis][1])) ?? 2;
  const [right, front] = [(up + 1) % 3, (up + 2) % 3];
  return {
    centre: transform(pose, [offset.x + sides[0] / 2, offset.y + sides[1] / 2, offset.z + sides[2] / 2]),
    size: [sides[right], sides[up], sides[front]],
    yaw: Math.atan2(-axes[right][2], axes[right][0]),
  };
}

function addTriangles(
  { vertices, indices }: NonNullable<Entity['triangleMesh_META']>,
  pose: Rigid,
  mesh: MeshBuilder,
): void {
  const TRIPLE_BYTES = 12;
  const [vertexBytes, indexBytes] = [vertices, indices].map((text) => new Uint8Array(Buffer.from(text, 'base64')));
  if (vertexBytes.length % TRIPLE_BYTES || indexBytes.length % TRIPLE_BYTES)
    mesh.refuse('has a mesh whose data is cut off.');
  mesh.expect(vertexBytes.length / TRIPLE_BYTES, indexBytes.length / TRIPLE_BYTES);
  const points = transformPoints(pose, new Float32Array(vertexBytes.buffer));
  const corners = new Uint32Array(indexBytes.buffer);
  const first = mesh.vertexCount;
  for (let i = 0; 3 * i < points.length; i++) mesh.addVertex(pointAt(points, i));
  for (let i = 0; 3 * i < corners.length; i++) mesh.addFace(pointAt(corners, i).map((corner) => first + corner));
}
