import { extname } from 'node:path';
import type { z } from 'zod';
import { InputError } from '../../../shared/errors.js';

const READABLE = `These can be imported:
  - From an iPhone or an iPad with LiDAR: the JSON that a RoomPlan app exports, or any scanning app's OBJ, GLB or PLY.
  - From a Meta Quest: the scene JSON that MRUK or the Immersive Web Emulator saves.
  - From a laser scanner: a point cloud as PLY or PCD, which CloudCompare makes from other formats.
  - From a modeller such as Blender or SketchUp: a mesh as OBJ, PLY, glTF or GLB.
  - From a map or a drawing: a floor plan as GeoJSON, which QGIS exports.
  - From the RoomAlive Toolkit: a rig as XML.`;

const REMEDIES: [extensions: RegExp, remedy: string][] = [
  [/^\.usd[zac]?$/, 'Export the scan again as JSON, OBJ or GLB, or convert it to GLB with Blender.'],
  [/^\.(e57|la[sz]|xyz|pts|ptx|rcp|rcs)$/, 'Open it in CloudCompare, and save it as PLY.'],
  [/^\.(fbx|stl|dae|blend|3ds|skp|3dm|ifc|rvt)$/, 'Export it as GLB or OBJ from the program that made it.'],
  [/^\.(dxf|dwg|shp|kml|gpkg)$/, 'Open it in QGIS, and export the rooms as GeoJSON polygons.'],
  [/^\.(zip|gz|7z|rar|imdf)$/, 'Unpack it, and import the file inside.'],
];

export function unreadableKind(path: string, what = 'is'): InputError {
  const remedy = REMEDIES.find(([extensions]) => extensions.test(extname(path).toLowerCase()))?.[1];
  return new InputError(
    [`${path} ${what} none of the kinds that can be imported.`, remedy].join(' ').trim().concat('\n', READABLE),
  );
}

export function parseJson(text: string, path: string): object {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const at = breakIn(text, String(error));
    const where = at >= text.trimEnd().length ? 'at its end' : `at line ${text.slice(0, at).split('\n').length}`;
    const hint = /[:,[]\s*-?(NaN|Infinity)\b/.test(text) ? ' JSON allows no NaN or Infinity.' : '';
    throw new InputError(`${path} is damaged or cut off: its JSON breaks ${where}.${hint} Export or copy it again.`);
  }
  if (typeof json !== 'object' || json === null) throw unreadableKind(path, 'is JSON, but');
  return json;
}

/** V8 names the position, or else quotes the text around it. */
function breakIn(text: string, message: string): number {
  const quoted = /, (\.{3})?"(.+)"(?:\.{3})? is not valid JSON$/s.exec(message);
  if (quoted) return quoted[1] ? text.indexOf(quoted[2]) + quoted[2].length / 2 : 0;
  return Number(/position (\d+)/.exec(message)?.[1] ?? text.length);
}

/** `kind` is what the file seemed to be, such as "a RoomPlan scan". */
export function parseAs<T>(kind: string, schema: z.ZodType<T>, json: unknown, path: string): T {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const found = issue.path.reduce((node, key) => (node as Record<PropertyKey, unknown> | null)?.[key], json);
  const fault =
    found === undefined
      ? 'is missing'
      : issue.code === 'too_big'
        ? `is past the limit of ${issue.maximum}`
        : `cannot be ${JSON.stringify(found).slice(0, 60)}`;
  throw new InputError(
    `${path} looks like ${kind}, but ${field.replace(/^\./, '') || 'a part of it'} ${fault}. Export it again.`,
  );
}
