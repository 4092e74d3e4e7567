import { ShaderError } from './glsl/tokens.js';

export const MAX_SHADER_BYTES = 2 ** 20;
const MOST = { inputs: 200, passes: 32 };

/** One of the `INPUTS` of an ISF shader. A `bool` or an `event` is 0 or 1, and a colour has four numbers. */
export interface ShaderInput {
  name: string;
  label: string;
  type: 'event' | 'bool' | 'long' | 'float' | 'point2D' | 'color' | 'image' | 'audio' | 'audioFFT';
  /** Empty for images and sound, and for a point that has no default and no range. */
  default: number[];
  /** Empty unless the file gives both. */
  min: number[];
  max: number[];
  /** A `long`'s choices. */
  options: { value: number; label: string }[];
}

export interface IsfPass {
  target: string | null;
  isFloat: boolean;
  /** Expressions in `$WIDTH`, `$HEIGHT` and the inputs. */
  width: string;
  height: string;
}

export interface IsfHeader {
  description: string;
  inputs: ShaderInput[];
  passes: IsfPass[];
  /** Whether a frame builds on the one before. */
  isPersistent: boolean;
  imported: { name: string; path: string }[];
}

type Fields = Record<string, unknown>;

const LENGTHS = { event: 1, bool: 1, long: 1, float: 1, point2D: 2, color: 4, image: 0, audio: 0, audioFFT: 0 };

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isSet = (value: unknown): boolean => Boolean(value) && !/^(0|false|no)$/i.test(String(value));

/** Older files list these by name, as an object or as plain names, and newer ones give each a `NAME`. */
function namedIn(value: unknown): [string, Fields][] {
  if (!Array.isArray(value)) return Object.entries(fieldsOf(value)).map(([name, each]) => [name, fieldsOf(each)]);
  return value.map((each) => [String(fieldsOf(each).NAME ?? each), fieldsOf(each)]);
}

/** Reads the JSON comment of an ISF file, of version 1 or 2, as leniently as the hosts that it was written for. */
export function readIsfHeader(source: string): IsfHeader {
  const found = /\/\*+\s*\{/.exec(source);
  if (!found) throw new ShaderError('an ISF shader starts with a comment of JSON, at the least /*{}*/', 1);
  const start = found.index + found[0].length - 1;
  const line = source.slice(0, start).split('\n').length;
  const comment = source.slice(start, source.indexOf('*/', start));
  const header = parseLeniently(comment.slice(0, comment.lastIndexOf('}') + 1), line);
  if (listOf(header.INPUTS).length > MOST.inputs || listOf(header.PASSES).length > MOST.passes)
    throw new ShaderError(`a shader has at most ${MOST.inputs} inputs and ${MOST.passes} passes`, line);
  const buffers = new Map(namedIn(header.PERSISTENT_BUFFERS));
  const passes = listOf(header.PASSES).map((pass) => ({
    ...buffers.get(`${fieldsOf(pass).TARGET}`),
    ...fieldsOf(pass),
  }));
  const inputs = listOf(header.INPUTS).map((input) => inputOf(fieldsOf(input), line));
  return {
    description: String(header.DESCRIPTION ?? ''),
    inputs: [...new Map(inputs.map((input) => [input.name, input])).values()],
    passes: (passes.length > 0 ? passes : [{}]).map(({ TARGET, FLOAT, WIDTH = '$WIDTH', HEIGHT = '$HEIGHT' }) => ({
      target: TARGET ? checkedName(TARGET, line) : null,
      isFloat: isSet(FLOAT),
      width: String(WIDTH),
      height: String(HEIGHT),
    })),
    isPersistent: buffers.size > 0 || passes.some((pass) => isSet(pass.PERSISTENT ?? pass.persistent)),
    imported: namedIn(header.IMPORTED).map(([name, { PATH }]) => ({ name: checkedName(name, line), path: `${PATH}` })),
  };
}

/** Takes line breaks in texts, comments, and a comma before a closing bracket. */
function parseLeniently(text: string, firstLine: number): Fields {
  const blank = (part: string): string => ' '.repeat(part.length);
  const mended = text
    .replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, (part) => (part[0] === '"' ? part.replace(/\p{Cc}/gu, ' ') : blank(part)))
    .replace(/"(?:[^"\\]|\\.)*"|,(?=\s*[\]}])/g, (part) => (part === ',' ? ' ' : part));
  try {
    return JSON.parse(mended);
  } catch (error) {
    const position = Number(`${error}`.match(/position (\d+)/)?.[1] ?? 0);
    throw new ShaderError(
      'its JSON comment cannot be read',
      firstLine + text.slice(0, position).split('\n').length - 1,
    );
  }
}

function checkedName(name: unknown, line: number): string {
  if (typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name.trim())) return name.trim();
  throw new ShaderError(`${JSON.stringify(name)} in its JSON comment cannot be the name of a variable`, line);
}

function inputOf({ NAME, TYPE, LABEL, DEFAULT, MIN, MAX, VALUES, LABELS }: Fields, line: number): ShaderInput {
  const name = checkedName(NAME, line);
  const types = Object.keys(LENGTHS) as ShaderInput['type'][];
  const type = types.find((each) => each.toLowerCase() === `${TYPE}`.toLowerCase().replace(/^int$/, 'long'));
  if (!type) throw new ShaderError(`the input ${name} has the type ${TYPE}, and not one of ${types.join(', ')}`, line);
  const numbersOf = (given: unknown): number[] => {
    const numbers = [given ?? []].flat().map((each) => (type === 'bool' ? Number(isSet(each)) : Number(each)));
    const whole = type === 'color' && numbers.length === 3 ? [...numbers, 1] : numbers.slice(0, LENGTHS[type]);
    return whole.length === LENGTHS[type] && whole.every(Number.isFinite) ? whole : [];
  };
  const [stated, ...range] = [DEFAULT, MIN, MAX].map(numbersOf);
  const [min, max] = range.every(({ length }) => length > 0) ? range : [[], []];
  const options = listOf(VALUES)
    .map((value, i) => ({ value: Number(value), label: String(listOf(LABELS)[i] ?? value) }))
    .filter(({ value }) => Number.isFinite(value));
  const middle = min.map((low, i) => (low + max[i]) / 2);
  const unstated: Partial<Record<typeof type, number[]>> = {
    event: [0],
    bool: [0],
    long: [options[0]?.value ?? min[0] ?? 0],
    float: [middle[0] ?? 0.5],
    point2D: middle,
    color: [1, 1, 1, 1],
  };
  const value = stated.length > 0 && type !== 'event' ? stated : (unstated[type] ?? []);
  return { name, label: String(LABEL || name).slice(0, 80), type, default: value, min, max, options };
}
