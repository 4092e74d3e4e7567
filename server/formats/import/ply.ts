import { CloudBuilder, type FileCloud, headerOf } from './cloud-builder.js';
import { readScalar, SCALAR_BYTES, type Scalar } from './scalars.js';
import { type FileMesh, ShapeBuilder } from './shape-builder.js';
import { CUT_OFF, textNumbers } from './text-numbers.js';

interface Element {
  name: string;
  count: number;
  /** A list has the type of its length too. */
  properties: { name: string; type: Scalar; lengthType?: Scalar }[];
}

interface Header {
  elements: Element[];
  format: string;
  bodyAt: number;
  isCloud: boolean;
}

type AddVertex = CloudBuilder['add'];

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
const PLAIN_SHADE = 200;

export const isPly = (start: Buffer): boolean => /^(\xef\xbb\xbf)?\s*ply\s/i.test(start.toString('latin1', 0, 64));

/** Refuses a file by its first bytes, if they promise too much. */
export function checkPlyHeader(start: Buffer, path: string): void {
  parseHeader(start, new ShapeBuilder(path));
}

/** The faces of a PLY file, or its points if it has none, in text or binary of either byte order. */
export function parsePly(bytes: Buffer, path: string): FileMesh | FileCloud {
  const shape = new ShapeBuilder(path);
  const { elements, format, bodyAt, isCloud } = parseHeader(bytes, shape);
  const next =
    format === 'ascii'
      ? textNumbers(bytes, bodyAt, shape)
      : binaryNumbers(bytes, bodyAt, format === 'binary_little_endian', shape);
  const vertices = elements.find(({ name }) => name === 'vertex') ?? shape.refuse('has no vertices.');
  const cloud = isCloud ? new CloudBuilder(vertices.count, channelsOf(vertices).length > 0, shape) : null;
  const add: AddVertex = cloud ? cloud.add.bind(cloud) : (x, y, z, ...color) => shape.addVertex([x, y, z], color);
  for (const element of elements)
    if (element.properties.length > 0) readElement(element, next, element === vertices ? add : null, shape);
  return (cloud ?? shape).finish();
}

function parseHeader(bytes: Buffer, shape: ShapeBuilder): Header {
  if (!isPly(bytes)) shape.refuse('is not a PLY file: it does not start with "ply".');
  const start = headerOf(bytes);
  // After lone line feeds in the header, a carriage return would be data.
  const end =
    /[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r)/.exec(start) ?? shape.refuse('is cut off: its header has no end.');
  const scalar = (word = ''): Scalar =>
    SCALARS.find(([type, name]) => word === name || word === type.toLowerCase())?.[0] ??
    shape.refuse(`has a property of the unknown type "${word.slice(0, 40)}".`);
  const elements: Element[] = [];
  let format = '';
  for (const line of start.slice(0, end.index).split(/[\r\n]+/)) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'format') format = words[0];
    else if (keyword === 'element') {
      if (!/^\d+$/.test(words[1] ?? '')) shape.refuse('has an element without a count in its header.');
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      const property =
        words[0] === 'list'
          ? { lengthType: scalar(words[1]), type: scalar(words[2]), name: words[3] }
          : { type: scalar(words[0]), name: words[1] };
      elements.at(-1)?.properties.push(property);
    }
  }
  const countOf = (name: string): number => elements.find((element) => element.name === name)?.count ?? 0;
  const isCloud = countOf('face') === 0;
  if (isCloud) CloudBuilder.expect(countOf('vertex'), shape);
  else shape.expect(countOf('vertex'), countOf('face'));
  if (!['ascii', 'binary_little_endian', 'binary_big_endian'].includes(format))
    shape.refuse('does not state a PLY format that exists.');
  return { elements, format, bodyAt: end.index + end[0].length, isCloud };
}

const indexOf = ({ properties }: Element, ...names: string[]): number =>
  properties.findIndex(({ name }) => names.includes(name?.toLowerCase()));

/** Empty for an element without colours. */
function channelsOf(element: Element): number[] {
  const channels = ['red', 'green', 'blue'].map((channel) =>
    indexOf(element, channel, channel[0], `diffuse_${channel}`),
  );
  return channels.includes(-1) ? [] : channels;
}

function readElement(
  element: Element,
  next: (type: Scalar) => number,
  add: AddVertex | null,
  shape: ShapeBuilder,
): void {
  const { name, count, properties } = element;
  const [x, y, z] = ['x', 'y', 'z'].map((axis) => indexOf(element, axis));
  if (add && [x, y, z].includes(-1)) shape.refuse('has vertices without x, y and z.');
  // The last value stands in for colours that the file lacks.
  const values = new Float64Array(properties.length + 1).fill(PLAIN_SHADE);
  const [red = properties.length, green = red, blue = red] = channelsOf(element);
  const colorType: string = properties[red]?.type ?? '';
  const toByte = colorType.startsWith('Float') ? 255 : colorType === 'Uint16' ? 1 / 257 : 1;
  const cornersAt = name === 'face' ? indexOf(element, 'vertex_indices', 'vertex_index') : -1;
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < properties.length; k++) {
      const { type, lengthType } = properties[k];
      values[k] = next(lengthType ?? type);
      if (!lengthType) continue;
      const items: number[] = [];
      for (let left = values[k]; left > 0; left--) items.push(next(type));
      if (k === cornersAt) shape.addFace(items);
    }
    add?.(values[x], values[y], values[z], toByte * values[red], toByte * values[green], toByte * values[blue]);
  }
}

function binaryNumbers(
  bytes: Buffer,
  start: number,
  isLittleEndian: boolean,
  shape: ShapeBuilder,
): (type: Scalar) => number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = start;
  return (type) => {
    const from = at;
    at += SCALAR_BYTES[type];
    return at > bytes.length ? shape.refuse(CUT_OFF) : readScalar(view, type, from, isLittleEndian);
  };
}
