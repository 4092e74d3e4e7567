import { extname } from 'node:path';
import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../../shared/errors.js';
import type { Room } from '../../../shared/room/room.js';
import { MEGABYTE, readLimited, readStart, readText } from '../read-file.js';
import { MAX_HEADER_BYTES } from './cloud-builder.js';
import { type ImportOptions, type Reading, requireOwnConventions } from './conventions.js';
import { roomFromGeoJson } from './geojson.js';
import { isGlb, readGlb, readGltf } from './gltf.js';
import { roomFromLabels } from './labelled-scan.js';
import { parseMruk } from './mruk.js';
import { parseObj } from './obj.js';
import { checkPcdHeader, isPcd, parsePcd } from './pcd.js';
import { checkPlyHeader, isPly, parsePly } from './ply.js';
import { parseQuestScene } from './quest.js';
import { parseJson, unreadableKind } from './refusals.js';
import { parseRoomPlan } from './roomplan.js';
import { type OnProgress, roomFromShape } from './unlabelled-shape.js';

const MAX_FILE_BYTES = 128 * MEGABYTE;
/** PLY and PCD are read without making text of them, and their headers limit what they hold. */
const MAX_POINTS_FILE_BYTES = 2000 * MEGABYTE;

export interface ImportedRoom extends Room {
  notes: Reading['notes'];
}

/** A room from another tool's file, which is known by its contents where its name does not say. */
export async function readRoomFile(
  path: string,
  options: ImportOptions = {},
  onProgress: OnProgress = () => {},
): Promise<ImportedRoom> {
  const reading: Reading = { path, options, notes: [] };
  return { ...(await read(reading, onProgress)), notes: reading.notes };
}

async function read(reading: Reading, onProgress: OnProgress): Promise<Room> {
  const { path } = reading;
  const fromShape = (shape: Parameters<typeof roomFromShape>[0]): Promise<Room> =>
    roomFromShape(shape, reading, onProgress);
  const start = await readStart(path, MAX_HEADER_BYTES);
  if (start.length === 0) throw new InputError(`${path} is empty.`);
  if (isGlb(start)) return fromShape(await readGlb(await readLimited(path, MAX_FILE_BYTES), path, MAX_FILE_BYTES));
  if (isPly(start) || isPcd(start)) {
    const [check, parse] = isPly(start) ? [checkPlyHeader, parsePly] : [checkPcdHeader, parsePcd];
    check(start, path);
    return fromShape(parse(await readLimited(path, MAX_POINTS_FILE_BYTES), path));
  }

  const extension = extname(path).toLowerCase();
  if (
    !['.ply', '.pcd', '.obj', '.json', '.geojson', '.gltf'].includes(extension) &&
    !/^[\s\0\xef\xbb\xbf\xfe\xff]*\{/.test(start.toString('latin1'))
  )
    throw unreadableKind(path);
  const text = await readText(path, MAX_FILE_BYTES);
  if (extension === '.ply') return fromShape(parsePly(Buffer.from(text), path));
  if (extension === '.pcd') return fromShape(parsePcd(Buffer.from(text), path));
  if (extension === '.obj') return fromShape(parseObj(text, path));

  const json = parseJson(text, path);
  if ('spatialEntities' in json) {
    requireOwnConventions('a Quest scene', reading);
    return roomFromLabels(parseQuestScene(json, path), reading);
  }
  if ('Rooms' in json) {
    requireOwnConventions('an MRUK scene', reading);
    return roomFromLabels(parseMruk(json, reading), reading);
  }
  if ('asset' in json) return fromShape(await readGltf(json as GLTF.IGLTF, path, MAX_FILE_BYTES));
  if ('walls' in json || 'rooms' in json) {
    requireOwnConventions('a RoomPlan scan', reading);
    return roomFromLabels(parseRoomPlan(json, reading), reading);
  }
  if ('type' in json) return roomFromGeoJson(json, reading);
  throw unreadableKind(path, 'is JSON, but');
}
