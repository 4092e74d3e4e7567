import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';
import { MeshBuilder, parseDecimal } from './mesh-builder.js';

type Scalar = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';

interface Element {
  name: string;
  count: number;
  /** A list has the type of its length too. */
  properties: { name: string; type: Scalar; lengthType?: Scalar }[];
}

const SCALARS: [Scalar, string][] = [
  ['Int8', 'char'],
  ['Uint8', 'uchar'],
  ['Int16', 'short'],
  ['Uint16', 'ushort'],
  ['Int32', 'int'],
  ['Uint32', 'uint'],
  ['Float32', 'float'],
  ['Float64', 'double'],
];
const MAX_HEADER_BYTES = 1 << 20;
const CUT_OFF = 'is cut off: it ends before all that its header lists.';

/** The faces of a PLY file, in text or binary of either byte order. */
export function parsePly(bytes: Buffer, path: string): ColoredMesh {
  const mesh = new MeshBuilder(path);
  const start = bytes.toString('latin1', 0, MAX_HEADER_BYTES);
  if (!/^(\xef\xbb\xbf)?\s*ply\s/i.test(start)) mesh.refuse('is not a PLY file: it does not start with "ply".');
  // After lone line feeds in the header, a carriage return would be data.
  const end =
    /[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r)/.exec(start) ?? mesh.refuse('is cut off: its header has no end.');
  const lines = start
    .slice(0, end.index)
    .split(/[\r\n]+/)
    .map((line) => line.trim().split(/\s+/));
  const elements = parseHeader(lines, mesh);
  const countOf = (name: string): number => elements.find((element) => element.name === name)?.count ?? 0;
  mesh.expect(countOf('vertex'), countOf('face'));

  const format = lines.find(([keyword]) => keyword === 'format')?.[1];
  if (!['ascii', 'binary_little_endian', 'binary_big_endian'].includes(format ?? ''))
    mesh.refuse('does not state a PLY format that exists.');
  const body = bytes.subarray(end.index + end[0].length);
  const headerLines = start.slice(0, end.index).split(/\r\n?|\n/).length + 1;
  const next =
    format === 'ascii'
      ? textReader(body, headerLines, mesh)
      : binaryReader(body, format === 'binary_little_endian', mesh);
  for (const element of elements) if (element.properties.length > 0) readElement(element, next, mesh);
  return mesh.finish();
}

function parseHeader(lines: string[][], mesh: MeshBuilder): Element[] {
  const scalar = (word = ''): Scalar =>
    SCALARS.find(([type, name]) => word === name || word === type.toLowerCase())?.[0] ??
    mesh.refuse(`has a property of the unknown type "${word.slice(0, 40)}".`);
  const elements: Element[] = [];
  for (const [keyword, ...words] of lines) {
    if (keyword === 'element') {
      if (!/^\d+$/.test(words[1] ?? '')) mesh.refuse('has an element without a count in its header.');
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      const isList = words[0] === 'list';
      elements
        .at(-1)
        ?.properties.push(
          isList
            ? { lengthType: scalar(words[1]), type: scalar(words[2]), name: words[3] }
            : { type: scalar(words[0]), name: words[1] },
        );
    }
  }
  return elements;
}

function readElement({ name, count, properties }: Element, next: (type: Scalar) => number, mesh: MeshBuilder): void {
  const find = (...names: string[]): number => properties.findIndex((property) => names.includes(property.name));
  const axes = ['x', 'y', 'z'].map((axis) => find(axis));
  const channels = ['red', 'green', 'blue'].map((channel) => find(channel, channel[0], `diffuse_${channel}`));
  const colorType = channels.includes(-1) ? null : properties[channels[0]].type;
  const toByte = colorType?.startsWith('Float') ? 255 : colorType === 'Uint16' ? 1 / 257 : 1;
  const cornersAt = find('vertex_indices', 'vertex_index');
  if (name === 'vertex' && axes.includes(-1)) mesh.refuse('has vertices without x, y and z.');
  const values = new Float64Array(properties.length);
  for (let i = 0; i < count; i++) {
    const corners: number[] = [];
    properties.forEach(({ type, lengthType }, k) => {
      values[k] = next(lengthType ?? type);
      for (let left = lengthType ? values[k] : 0; left > 0; left--) {
        const item = next(type);
        if (k === cornersAt) corners.push(item);
      }
    });
    if (name === 'face') mesh.addFace(corners);
    else if (name === 'vertex')
      mesh.addVertex(
        axes.map((k) => values[k]),
        colorType ? channels.map((k) => toByte * values[k]) : undefined,
      );
  }
}

function textReader(body: Buffer, headerLines: number, mesh: MeshBuilder): () => number {
  const text = body.toString('latin1');
  const words = /\S+/g;
  return () => {
    const word = words.exec(text) ?? mesh.refuse(CUT_OFF);
    const value = parseDecimal(word[0]);
    // Normals and qualities may be "nan". As a coordinate it is refused later.
    if (!Number.isNaN(value) || /^[-+]?(nan|inf)/i.test(word[0])) return value;
    const line = headerLines + text.slice(0, word.index).split(/\r\n?|\n/).length;
    return mesh.refuse(`is damaged at line ${line}: "${word[0].slice(0, 40)}" is not a number.`);
  };
}

function binaryReader(body: Buffer, isLittleEndian: boolean, mesh: MeshBuilder): (type: Scalar) => number {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const readers = new Map(
    SCALARS.map(([type]) => [type, { size: Number(type.replace(/\D/g, '')) / 8, read: view[`get${type}`].bind(view) }]),
  );
  let at = 0;
  return (type) => {
    const reader = readers.get(type);
    if (!reader || at + reader.size > body.length) return mesh.refuse(CUT_OFF);
    at += reader.size;
    return reader.read(at - reader.size, isLittleEndian);
  };
}
