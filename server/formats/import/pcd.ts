import { CloudBuilder, type FileCloud, headerOf } from './cloud-builder.js';
import { readScalar, SCALAR_BYTES, type Scalar } from './scalars.js';
import { ShapeBuilder } from './shape-builder.js';
import { CUT_OFF, textNumbers } from './text-numbers.js';

interface Field {
  name: string;
  /** Undefined for a 64-bit integer, such as a time, which is only skipped. */
  type: Scalar | undefined;
  count: number;
  bytes: number;
}

const TYPE_NAMES: Record<string, string> = { I: 'Int', U: 'Uint', F: 'Float' };
const DATA_LINE = /^[ \t]*DATA[ \t]+(\S+)[ \t]*(\r\n|\n|\r)/im;
/** Three bytes of LZF stand for at most 264. */
const MAX_LZF_RATIO = 88;

export const isPcd = (start: Buffer): boolean =>
  /^[ \t]*FIELDS[ \t]/im.test(headerOf(start)) && DATA_LINE.test(headerOf(start));

function parseHeader(
  bytes: Buffer,
  shape: ShapeBuilder,
): { fields: Field[]; count: number; encoding: string; bodyAt: number } {
  const text = headerOf(bytes);
  const data = DATA_LINE.exec(text) ?? shape.refuse('is cut off, or is not a PCD file: its header has no DATA line.');
  const wordsOf = (keyword: string): string[] =>
    new RegExp(`^[ \\t]*${keyword}[ \\t]+(.*)`, 'im').exec(text.slice(0, data.index))?.[1].trim().split(/\s+/) ?? [];
  const [sizes, types, counts] = ['SIZE', 'TYPE', 'COUNT'].map(wordsOf);
  const fields = wordsOf('FIELDS').map((name, i): Field => {
    const [size, count] = [Number(sizes[i] ?? 4), Number(counts[i] ?? 1)];
    if (![1, 2, 4, 8].includes(size) || !Number.isInteger(count) || count < 1)
      shape.refuse(`has a field "${name.slice(0, 40)}" whose SIZE or COUNT is not possible.`);
    const type = `${TYPE_NAMES[types[i]?.toUpperCase() ?? 'F']}${8 * size}`;
    return {
      name: name.toLowerCase(),
      type: type in SCALAR_BYTES ? (type as Scalar) : undefined,
      count,
      bytes: size * count,
    };
  });
  const count = Number(wordsOf('POINTS')[0] ?? Number(wordsOf('WIDTH')[0]) * Number(wordsOf('HEIGHT')[0] ?? 1));
  if (!Number.isInteger(count) || count < 0) shape.refuse('does not say how many points it has.');
  CloudBuilder.expect(count, shape);
  return { fields, count, encoding: data[1].toLowerCase(), bodyAt: data.index + data[0].length };
}

/** Refuses a file by its first bytes, if they promise too much. */
export function checkPcdHeader(start: Buffer, path: string): void {
  parseHeader(start, new ShapeBuilder(path));
}

/** The points of a Point Cloud Library file, in text, binary or compressed. */
export function parsePcd(bytes: Buffer, path: string): FileCloud {
  const shape = new ShapeBuilder(path);
  const { fields, count, encoding, bodyAt } = parseHeader(bytes, shape);
  const axes = ['x', 'y', 'z'].map((axis) => fields.findIndex(({ name, type }) => name === axis && type));
  if (axes.includes(-1)) shape.refuse('has points without x, y and z.');
  // Red, green and blue are packed in four bytes, which the file may call a float.
  const colorAt = fields.findIndex(({ name, bytes: size }) => (name === 'rgb' || name === 'rgba') && size === 4);
  const cloud = new CloudBuilder(count, colorAt >= 0, shape);
  const add = (x: number, y: number, z: number, rgb: number): void =>
    cloud.add(x, y, z, (rgb >> 16) & 255, (rgb >> 8) & 255, rgb & 255);

  if (encoding === 'ascii') {
    const next = textNumbers(bytes, bodyAt, shape);
    const values = new Float64Array(fields.length);
    const float = new Float32Array(1);
    const bits = new Uint32Array(float.buffer);
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < fields.length; k++) for (let left = fields[k].count; left > 0; left--) values[k] = next();
      const packed = colorAt < 0 ? 0 : values[colorAt];
      float[0] = packed;
      add(values[axes[0]], values[axes[1]], values[axes[2]], packed >= 1 && packed < 2 ** 32 ? packed : bits[0]);
    }
    return cloud.finish();
  }

  const isCompressed = encoding === 'binary_compressed';
  if (!isCompressed && encoding !== 'binary') shape.refuse('states a kind of DATA that PCD does not have.');
  const before = (field: number): number => fields.slice(0, field).reduce((total, each) => total + each.bytes, 0);
  const pointBytes = before(fields.length);
  const body = isCompressed ? unpack(bytes.subarray(bodyAt), count * pointBytes, shape) : bytes.subarray(bodyAt);
  if (body.length < count * pointBytes) shape.refuse(CUT_OFF);
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  // A compressed file holds one field after another, and a plain one holds one point after another.
  const reader = (field: number, type = fields[field].type as Scalar): ((point: number) => number) => {
    const [start, stride] = isCompressed ? [count * before(field), fields[field].bytes] : [before(field), pointBytes];
    return (point) => readScalar(view, type, start + point * stride, true);
  };
  const [x, y, z] = axes.map((field) => reader(field));
  const color = colorAt < 0 ? () => 0 : reader(colorAt, 'Uint32');
  for (let i = 0; i < count; i++) add(x(i), y(i), z(i), color(i));
  return cloud.finish();
}

/** Two lengths, then Lehmann's LZF: runs of plain bytes, and references to what has been written. */
function unpack(body: Buffer, size: number, shape: ShapeBuilder): Uint8Array {
  const damaged = (): never => shape.refuse('is damaged: its compressed points cannot be unpacked.');
  if (body.length < 8 || body.length < 8 + body.readUInt32LE(0)) shape.refuse(CUT_OFF);
  const end = 8 + body.readUInt32LE(0);
  if (body.readUInt32LE(4) !== size || size > MAX_LZF_RATIO * end) damaged();
  const out = new Uint8Array(size);
  let [from, to] = [8, 0];
  while (from < end) {
    const control = body[from++];
    if (control < 32) {
      if (from + control >= end || to + control >= size) damaged();
      for (let left = control; left >= 0; left--) out[to++] = body[from++];
      continue;
    }
    const length = 2 + (control >> 5) + (control >> 5 === 7 ? body[from++] : 0);
    let source = to - ((control & 31) << 8) - body[from++] - 1;
    if (!(source >= 0 && to + length <= size)) damaged();
    for (let left = length; left > 0; left--) out[to++] = out[source++];
  }
  return to === size ? out : damaged();
}
