import {
  type Accessor,
  Document,
  type GLTF,
  type Material,
  type Node,
  NodeIO,
  type TypedArray,
} from '@gltf-transform/core';
import { Color } from 'three';
import { multiply, toQuaternion } from '../../../shared/math/rotation.js';
import { pointAt } from '../../../shared/math/vec3.js';
import type { Rig, RigProjector } from '../../../shared/rig/rig.js';
import { type Room, type SurfaceLabel, worldToSurface } from '../../../shared/room/room.js';
import { type Part, partsOf } from './parts.js';

const NEAR_M = 0.05;
const FAR_M = 100;

/** One file, binary or JSON: a node for each surface, a material for each label, and a camera for each projector. */
export async function writeGltf(room: Room, rig: Rig | null, isBinary: boolean): Promise<Uint8Array | string> {
  const document = new Document();
  document.createBuffer();
  const sensors = rig?.sensors.map(({ name, model, worldFromSensor }) => ({
    name,
    lens: model.depthLens,
    worldFromSensor,
  }));
  const scene = document.createScene('room').setExtras({ plan: room.plan, tags: room.tags, sensors });
  document.getRoot().setDefaultScene(scene);
  const materials = new Map<SurfaceLabel, Material>();
  for (const part of partsOf(room)) {
    const label = part.surface?.label ?? 'other';
    const material = materials.get(label) ?? document.createMaterial(label).setMetallicFactor(0);
    materials.set(label, material);
    scene.addChild(nodeOfPart(document, room, part, material));
  }
  for (const projector of rig?.projectors ?? []) scene.addChild(nodeOfProjector(document, projector));

  const io = new NodeIO();
  if (isBinary) return io.writeBinary(document);
  const { json, resources } = await io.writeJSON(document);
  for (const buffer of json.buffers ?? [])
    buffer.uri = `data:application/octet-stream;base64,${Buffer.from(resources[buffer.uri ?? ''] ?? []).toString('base64')}`;
  return JSON.stringify(json);
}

function nodeOfPart(
  document: Document,
  { mesh }: Room,
  { name, surface, vertices, corners }: Part,
  material: Material,
): Node {
  const accessor = (type: GLTF.AccessorType, array: TypedArray): Accessor =>
    document.createAccessor().setType(type).setArray(array).setBuffer(document.getRoot().listBuffers()[0]);
  const points = vertices.map((vertex) => pointAt(mesh.positions, vertex));
  const colors = vertices.flatMap((vertex) =>
    new Color()
      .fromArray(pointAt(mesh.colors, vertex))
      .multiplyScalar(1 / 255)
      .convertSRGBToLinear()
      .toArray()
      .map((value) => Math.min(1, value)),
  );
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(accessor('SCALAR', new Uint32Array(corners)))
    .setAttribute('POSITION', accessor('VEC3', new Float32Array(points.flat())))
    .setAttribute('COLOR_0', accessor('VEC3', new Float32Array(colors)));
  const node = document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
  if (!surface) return node.setExtras({ label: 'other' });
  // glTF's v runs downwards.
  const uvs = points.map((point) => worldToSurface(surface, point)).flatMap(([u, v]) => [u, -v]);
  primitive.setAttribute('TEXCOORD_0', accessor('VEC2', new Float32Array(uvs)));
  const { label, orientation, normal, offset, areaM2 } = surface;
  return node.setExtras({ label, orientation, normal, offset, areaM2 });
}

/**
 * A glTF camera has no lens shift, so this one is the centred frustum that holds the whole image. `viewOffset` is the
 * image's place in it, in pixels, and `lens` the exact model.
 */
function nodeOfProjector(document: Document, { name, lens, worldFromProjector }: RigProjector): Node {
  const { width, height, fx, fy, cx, cy } = lens;
  const halfWidth = Math.max(cx + 0.5, width - cx - 0.5);
  const halfHeight = Math.max(cy + 0.5, height - cy - 0.5);
  const viewOffset = {
    fullWidth: 2 * halfWidth,
    fullHeight: 2 * halfHeight,
    x: halfWidth - cx - 0.5,
    y: halfHeight - cy - 0.5,
    width,
    height,
  };
  const camera = document
    .createCamera(name)
    .setYFov(2 * Math.atan(halfHeight / fy))
    .setAspectRatio(halfWidth / fx / (halfHeight / fy))
    .setZNear(NEAR_M)
    .setZFar(FAR_M)
    .setExtras({ lens, viewOffset });
  // A glTF camera looks along -Z with +Y up.
  const rotation = multiply(worldFromProjector.rotation, [1, 0, 0, 0, -1, 0, 0, 0, -1]);
  return document
    .createNode(name)
    .setCamera(camera)
    .setTranslation(worldFromProjector.translation)
    .setRotation(toQuaternion(rotation));
}
