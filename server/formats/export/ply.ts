import { type Room, SURFACE_LABELS } from '../../../shared/room/room.js';
import { asWord } from './parts.js';

const VERTEX_BYTES = 15;
const FACE_BYTES = 18;

/** Binary PLY. Each face has the numbers of its surface and its label, which the header's comments name. */
export function writePly({ surfaces, mesh }: Room): Buffer {
  const { positions, colors, indices, surfaceOfTriangle } = mesh;
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    'comment A Roomlight room, in metres with +Y up',
    ...SURFACE_LABELS.map((label, i) => `comment label ${i} ${label}`),
    ...surfaces.map(({ id, label }, i) => `comment surface ${i} ${asWord(id)} ${label}`),
    `element vertex ${positions.length / 3}`,
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    ...['red', 'green', 'blue'].map((channel) => `property uchar ${channel}`),
    `element face ${surfaceOfTriangle.length}`,
    'property list uchar int vertex_indices',
    'property int surface',
    'property uchar label',
    'end_header\n',
  ];
  const body = Buffer.alloc((VERTEX_BYTES * positions.length) / 3 + FACE_BYTES * surfaceOfTriangle.length);
  let at = 0;
  for (let i = 0; i < positions.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) at = body.writeFloatLE(positions[i + axis], at);
    for (let channel = 0; channel < 3; channel++) at = body.writeUInt8(colors[i + channel], at);
  }
  surfaceOfTriangle.forEach((surface, triangle) => {
    at = body.writeUInt8(3, at);
    for (let corner = 0; corner < 3; corner++) at = body.writeInt32LE(indices[3 * triangle + corner], at);
    at = body.writeInt32LE(surface, at);
    at = body.writeUInt8(SURFACE_LABELS.indexOf(surfaces[surface]?.label ?? 'other'), at);
  });
  return Buffer.concat([Buffer.from(header.join('\n')), body]);
}
