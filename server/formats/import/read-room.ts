import { extname } from 'node:path';
import type { GLTF } from '@gltf-transform/core';
import { InputError, messageOf } from '../../../shared/errors.js';
import type { Room } from '../../../shared/room/room.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';
import { roomFromMesh } from '../../reconstruction/room-from-mesh.js';
import { MEGABYTE, readLimited, readText } from '../read-file.js';
import { checkSize, checkUpright, type ImportOptions, inMetresYUp } from './conventions.js';
import { roomFromGeoJson } from './geojson.js';
import { isGlb, readGlb, readGltf } from './gltf.js';
import { parseObj } from './obj.js';
import { parsePly } from './ply.js';
import { roomFromQuest } from './quest.js';
import { facingInwards, welded } from './tidy-mesh.js';

const MAX_FILE_BYTES = 128 * MEGABYTE;
const KINDS = 'a Quest scene (.json), a mesh (.obj, .ply, .gltf, .glb), a GeoJSON floor plan, or a Toolkit rig (.xml)';

type OnProgress = (message: string, fraction: number) => void;

/** A room from another tool's file, which is known by its contents where its name does not say. */
export async function readRoomFile(
  path: string,
  options: ImportOptions = {},
  onProgress: OnProgress = () => {},
): Promise<Room> {
  const bytes = await readLimited(path, MAX_FILE_BYTES);
  const extension = extname(path).toLowerCase();
  const fromMesh = (mesh: ColoredMesh): Promise<Room> => roomFromFileMesh(mesh, path, options, onProgress);
  if (bytes.length === 0) throw new InputError(`${path} is empty.`);
  if (isGlb(bytes)) return fromMesh(await readGlb(bytes, path, MAX_FILE_BYTES));
  if (/^(\xef\xbb\xbf)?ply\s/.test(bytes.toString('latin1', 0, 8))) return fromMesh(parsePly(bytes, path));
  const text = await readText(path, MAX_FILE_BYTES);
  if (extension === '.ply') return fromMesh(parsePly(Buffer.from(text), path));
  if (extension === '.obj') return fromMesh(parseObj(text, path));
  if (!/^\s*\{/.test(text)) throw new InputError(`${path} is none of the kinds that can be imported: ${KINDS}.`);

  const json = parseJson(text, path);
  if ('spatialEntities' in json) {
    if ((options.units ?? 'm') !== 'm' || options.up === 'z')
      throw new InputError(
        `${path} is a Quest scene, which is always in metres with Y up. Leave out --units and --up.`,
      );
    return roomFromQuest(json, path);
  }
  if ('asset' in json) return fromMesh(await readGltf(json as GLTF.IGLTF, path, MAX_FILE_BYTES));
  if ('type' in json) return roomFromGeoJson(json, path, options);
  throw new InputError(`${path} is JSON, but none of the kinds that can be imported: ${KINDS}.`);
}

function parseJson(text: string, path: string): object {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is damaged or cut off. It is not valid JSON: ${messageOf(error)}`);
  }
}

async function roomFromFileMesh(
  given: ColoredMesh,
  path: string,
  options: ImportOptions,
  onProgress: OnProgress,
): Promise<Room> {
  onProgress('Tidying the mesh', 0.3);
  const positions = inMetresYUp(given.positions, options);
  checkSize(positions, path, options);
  const noSurface = new InputError(`${path} has no flat surface, so it cannot be a room.`);
  const whole = welded({ ...given, positions });
  if (whole.indices.length === 0) throw noSurface;
  const mesh = facingInwards(whole);
  checkUpright(mesh, path, options);
  onProgress('Finding the surfaces', 0.5);
  const room = await roomFromMesh(mesh);
  if (room.surfaces.length === 0) throw noSurface;
  return room;
}
