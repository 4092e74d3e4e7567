import { z } from 'zod';
import { type Rigid, transform, transformPoints } from '../../../shared/math/rigid.js';
import { column, fromQuaternion, type Quaternion } from '../../../shared/math/rotation.js';
import { pointAt, scale } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import type { UprightBox } from '../../../shared/room/tags.js';
import { type LabelledFlat, type LabelledScan, MAX_SHAPES, MIN_SIDE_M, uprightBox } from './labelled-shapes.js';
import { parseAs } from './refusals.js';
import { inSinglePrecision, ShapeBuilder } from './shape-builder.js';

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
const sceneSchema = z.object({ spatialEntities: z.array(entitySchema).max(MAX_SHAPES) });
type Entity = z.infer<typeof entitySchema>;

/** A Meta Quest scene capture's shapes, in its world. */
export function parseQuestScene(json: unknown, path: string): LabelledScan {
  const { spatialEntities } = parseAs('a Quest scene', sceneSchema, json, path);
  const scene: LabelledScan = { flats: [], boxes: [], mesh: null };
  const mesh = new ShapeBuilder(path);
  for (const entity of spatialEntities) {
    const { bounded2D_META: flat, bounded3D_META: solid, triangleMesh_META: triangles } = entity;
    if (!flat && !solid && !triangles) continue;
    const label = entity.semanticLabel_META?.toUpperCase() ?? '';
    const worldFromEntity = poseOf(entity) ?? mesh.refuse('has a shape without a valid position and orientation.');
    if (flat && Math.min(flat.extent.width, flat.extent.height) >= MIN_SIDE_M)
      scene.flats.push({ label, ...rectangleOf(flat, worldFromEntity) });
    if (solid && Math.min(...Object.values(solid.extent)) > 0)
      scene.boxes.push({ label, ...boxOf(solid, worldFromEntity) });
    if (triangles) addTriangles(triangles, worldFromEntity, mesh);
  }
  if (mesh.vertexCount > 0) scene.mesh = inSinglePrecision(mesh.finish());
  else if (scene.flats.length === 0) mesh.refuse('has no planes and no mesh.');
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
): Omit<LabelledFlat, 'label'> {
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
  return uprightBox(
    transform(pose, [offset.x + sides[0] / 2, offset.y + sides[1] / 2, offset.z + sides[2] / 2]),
    axes,
    sides,
  );
}

function addTriangles(
  { vertices, indices }: NonNullable<Entity['triangleMesh_META']>,
  pose: Rigid,
  mesh: ShapeBuilder,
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
