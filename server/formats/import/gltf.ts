import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { type Document, type GLTF, Logger, type Node, NodeIO, Primitive } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { Color, Matrix4, Vector3 } from 'three';
import { InputError } from '../../../shared/errors.js';
import { sum } from '../../../shared/math/statistics.js';
import { MEGABYTE, readLimited } from '../read-file.js';
import { parseJson } from './refusals.js';
import { type FileMesh, MAX_VERTICES, ShapeBuilder } from './shape-builder.js';

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const DRACO = KHRDracoMeshCompression.EXTENSION_NAME;
const MESHOPT = EXTMeshoptCompression.EXTENSION_NAME;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

const MAX_UNPACKED_BYTES = 512 * MEGABYTE;

interface PackedView {
  count: number;
  byteStride: number;
}

export const isGlb = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === 'glTF';

/** The triangles of a binary glTF file. */
export function readGlb(bytes: Buffer, path: string, maxBytes: number): Promise<FileMesh> {
  const chunkAt = (at: number): Buffer => {
    const end =
      at + CHUNK_HEADER_BYTES <= bytes.length
        ? at + CHUNK_HEADER_BYTES + bytes.readUInt32LE(at)
        : Number.POSITIVE_INFINITY;
    if (end > bytes.length) throw new InputError(`${path} is cut off: it is shorter than its header says.`);
    return bytes.subarray(at + CHUNK_HEADER_BYTES, end);
  };
  const text = chunkAt(GLB_HEADER_BYTES);
  const binaryAt = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + text.length;
  const binary = binaryAt < bytes.readUInt32LE(8) ? chunkAt(binaryAt) : undefined;
  return explained(path, async () => readGltf(parseJson(text.toString(), path) as GLTF.IGLTF, path, maxBytes, binary));
}

/** The triangles of a glTF file's scene, in its world, with vertex and base colours. Textures are not read. */
export function readGltf(json: GLTF.IGLTF, path: string, maxBytes: number, binary?: Buffer): Promise<FileMesh> {
  return explained(path, async () => {
    const mesh = new ShapeBuilder(path);
    const buffers: Buffer[] = [];
    renameMeshopt(json);
    for (const { uri, byteLength, extensions } of json.buffers ?? []) {
      // It stands for what compressed data unpacks to, and is in no file.
      if (extensions?.[MESHOPT]) {
        buffers.push(Buffer.alloc(0));
        continue;
      }
      const bytes =
        uri === undefined
          ? binary
          : await readBuffer(uri, path, maxBytes - buffers.reduce((total, { length }) => total + length, 0));
      if (!bytes || bytes.length < byteLength)
        return mesh.refuse('is cut off: a buffer is shorter than the file says.');
      buffers.push(bytes);
    }
    checkAccessors(json, buffers, mesh);
    const nameOf = (i: number): string => `buffer-${i}`;
    const geometryOnly: GLTF.IGLTF = {
      ...json,
      buffers: json.buffers?.map((buffer, i) => ({ ...buffer, uri: nameOf(i) })),
      materials: json.materials?.map(({ pbrMetallicRoughness: pbr }) => ({
        pbrMetallicRoughness: { baseColorFactor: pbr?.baseColorFactor },
      })),
      images: undefined,
      textures: undefined,
      animations: undefined,
      extensionsUsed: json.extensionsUsed?.filter((name) => name === DRACO || name === MESHOPT),
      extensionsRequired: undefined,
    };
    const resources = Object.fromEntries(buffers.map((bytes, i) => [nameOf(i), new Uint8Array(bytes)]));
    const io = await readerFor(geometryOnly);
    for (const node of nodesOf(await io.readJSON({ json: geometryOnly, resources })))
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) addPrimitive(primitive, node, mesh);
    return mesh.finish();
  });
}

/** The extension that Khronos ratified has the layout of the earlier one, and the decoder reads the data of both. */
function renameMeshopt(json: GLTF.IGLTF): void {
  const RATIFIED = 'KHR_meshopt_compression';
  json.extensionsUsed = json.extensionsUsed?.map((name) => (name === RATIFIED ? MESHOPT : name));
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])])
    if (extensions?.[RATIFIED]) extensions[MESHOPT] = extensions[RATIFIED];
}

async function readerFor({ extensionsUsed }: GLTF.IGLTF): Promise<NodeIO> {
  await MeshoptDecoder.ready;
  return new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression])
    .registerDependencies({
      'draco3d.decoder': extensionsUsed?.includes(DRACO) ? await draco.createDecoderModule() : null,
      'meshopt.decoder': MeshoptDecoder,
    });
}

async function explained<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    // The library follows the file's references unchecked, and its own words would mean nothing here.
    throw new InputError(
      `${path} is not valid glTF 2.0: a part of it is missing, cut off or of the wrong kind. Export it again.`,
    );
  }
}

/** A file may name only its own data or its neighbours, and never an address. */
async function readBuffer(uri: string, path: string, maxBytes: number): Promise<Buffer> {
  if (uri.startsWith('data:')) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
  const file = resolve(dirname(path), uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent).replaceAll('\\', '/'));
  const fromFolder = relative(dirname(path), file);
  if (/^[a-z]+:/i.test(uri) || fromFolder.startsWith('..') || isAbsolute(fromFolder))
    throw new InputError(`${path} keeps its data outside its own folder, in ${uri}. Export it as one .glb file.`);
  return readLimited(file, maxBytes);
}

/** The library trusts these counts, and would allocate by them. */
function checkAccessors({ accessors = [], bufferViews = [] }: GLTF.IGLTF, buffers: Buffer[], mesh: ShapeBuilder): void {
  const packed = bufferViews.flatMap(({ extensions }) => (extensions?.[MESHOPT] as PackedView | undefined) ?? []);
  if (!(sum(packed.map(({ count, byteStride }) => count * byteStride)) <= MAX_UNPACKED_BYTES))
    mesh.refuse(`unpacks to more than the limit of ${MAX_UNPACKED_BYTES / MEGABYTE} MB. Decimate it first.`);
  let listed = 0;
  for (const { bufferView, count, byteOffset = 0, componentType, type } of accessors) {
    listed += count;
    if (!(count <= MAX_VERTICES && listed <= 4 * MAX_VERTICES))
      mesh.refuse(`has more vertices than the limit of ${MAX_VERTICES}. Decimate it first.`);
    if (bufferView === undefined) continue;
    const view = bufferViews[bufferView];
    const size = COMPONENT_BYTES[componentType] * COMPONENTS[type];
    const end = byteOffset + (count - 1) * (view.byteStride ?? size) + size;
    const held = view.extensions?.[MESHOPT] ? view.byteLength : buffers[view.buffer].length - (view.byteOffset ?? 0);
    if (!(end <= held)) mesh.refuse('is cut off: it lists more data than it holds.');
  }
}

function nodesOf(document: Document): Node[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const nodes = new Set(scene?.listChildren() ?? root.listNodes());
  for (const node of nodes) for (const child of node.listChildren()) nodes.add(child);
  return [...nodes];
}

function addPrimitive(primitive: Primitive, node: Node, mesh: ShapeBuilder): void {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  const mode = primitive.getMode();
  const positions = primitive.getAttribute('POSITION');
  if (!positions || ![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode)) return;
  const indices = primitive.getIndices();
  const corners = indices?.getCount() ?? positions.getCount();
  mesh.expect(0, corners / 3);
  const worldFromNode = new Matrix4().fromArray(node.getWorldMatrix());
  const colors = primitive.getAttribute('COLOR_0');
  const base = new Color().fromArray(primitive.getMaterial()?.getBaseColorFactor() ?? [1, 1, 1]);
  // Primitives may share one long list of positions, so each adds only those that it uses.
  const added = new Map<number, number>();
  const vertexAt = (corner: number): number => {
    const i = indices?.getScalar(corner) ?? corner;
    const known = added.get(i);
    if (known !== undefined) return known;
    if (!(i < positions.getCount()))
      mesh.refuse(`has a face that uses a vertex which is not among its ${positions.getCount()}. It may be cut off.`);
    const { r, g, b } = new Color()
      .fromArray(colors?.getElement(i, []) ?? [1, 1, 1])
      .multiply(base)
      .convertLinearToSRGB();
    const position = new Vector3().fromArray(positions.getElement(i, [])).applyMatrix4(worldFromNode);
    mesh.addVertex(position.toArray(), [255 * r, 255 * g, 255 * b]);
    added.set(i, mesh.vertexCount - 1);
    return mesh.vertexCount - 1;
  };
  const isMirrored = worldFromNode.determinant() < 0;
  for (let i = 0; i + 2 < corners; i += mode === TRIANGLES ? 3 : 1) {
    const face = [mode === TRIANGLE_FAN ? 0 : i, i + 1, i + 2].map(vertexAt);
    mesh.addFace(isMirrored !== (mode === TRIANGLE_STRIP && i % 2 === 1) ? face.reverse() : face);
  }
}
