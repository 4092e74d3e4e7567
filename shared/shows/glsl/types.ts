// A type is its name in GLSL, with [] for an array, or '' where it is not known.

const NUMERIC = /^(?:float|int|uint|bool|[iub]?vec[234]|mat[234](?:x[234])?)$/;
const SCALARS: Record<string, string> = { v: 'float', m: 'float', f: 'float', i: 'int', u: 'uint', b: 'bool' };

const listed = (names: string): Set<string> => new Set(names.split(/\s+/));

/** These take and give floats, or vectors of them. */
const OF_FLOATS = listed(`radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2
  log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step smoothstep normalize faceforward reflect
  refract cross dFdx dFdy fwidth matrixCompMult outerProduct transpose inverse`);
const TO_A_FLOAT = listed('length distance dot determinant');
const OF_ANY_NUMBERS = listed('abs sign min max clamp');
const COMPARING = listed('lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual');
const SAMPLING = listed('texture textureLod textureProj textureGrad');
const OTHERS = new Map(
  Object.entries({
    vec4: 'textureOffset texelFetch',
    ivec2: 'textureSize',
    bool: 'any all not isnan isinf',
    '': 'floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat',
  }).flatMap(([type, names]) => [...listed(names)].map((name) => [name, type] as const)),
);

/** Free names in desktop GLSL 1.20, or at least in its compilers, which WebGL 2 keeps for itself. */
export const RESERVED = listed(`active asm cast class coherent common enum extern external filter fixed flat goto half
  inline input interface layout long namespace noinline noperspective output partition patch public readonly resource
  restrict sample short sizeof smooth static subroutine superp template this typedef union unsigned using volatile
  writeonly`);

export const isBuiltIn = (name: string): boolean =>
  [OF_FLOATS, TO_A_FLOAT, OF_ANY_NUMBERS, COMPARING, SAMPLING, OTHERS].some((names) => names.has(name));

export const isBuiltInType = (name: string): boolean => NUMERIC.test(name) || /^(void|sampler\w+)$/.test(name);

/** `float` for `vec3`, and '' for what is not made of numbers. */
export const scalarOf = (type: string): string => (NUMERIC.test(type) ? SCALARS[type[0]] : '');

const lengthOf = (type: string): number => Number(type.match(/\d$/)?.[0] ?? 1);

export const vectorOf = (scalar: string, length: number): string =>
  length === 1 || !scalar ? scalar : `${scalar === 'float' ? '' : scalar[0]}vec${length}`;

/** The type that desktop GLSL silently turns a value into where `scalar` is wanted. */
export function promoted(type: string, scalar: string): string {
  const own = scalarOf(type);
  const widens = (own === 'int' && scalar === 'uint') || ((own === 'int' || own === 'uint') && scalar === 'float');
  return widens ? vectorOf(scalar, lengthOf(type)) : type;
}

export const commonScalar = (types: string[]): string =>
  ['float', 'uint', 'int'].find((scalar) => types.some((type) => scalarOf(type) === scalar)) ?? '';

export function elementOf(type: string): string {
  if (type.endsWith('[]')) return type.slice(0, -2);
  return type.startsWith('mat') ? vectorOf('float', lengthOf(type)) : scalarOf(type);
}

/** Of arithmetic on operands that have one scalar. A matrix times a vector is a vector. */
export const widestOf = (types: string[]): string =>
  types.find((type) => /vec/.test(type)) ?? types.find((type) => /^mat/.test(type)) ?? types.find(Boolean) ?? '';

/** The scalar that a built-in function's arguments become, if any, and what it gives. */
export function builtInCall(name: string, given: string[]): { scalar: string; type: string } {
  if (SAMPLING.has(name)) return { scalar: 'float', type: 'vec4' };
  if (OTHERS.has(name) || !isBuiltIn(name)) return { scalar: '', type: OTHERS.get(name) ?? '' };
  const scalar = OF_FLOATS.has(name) || TO_A_FLOAT.has(name) ? 'float' : commonScalar(given);
  const widest = widestOf(given.map((type) => promoted(type, scalar)));
  if (COMPARING.has(name)) return { scalar, type: vectorOf('bool', lengthOf(widest)) };
  return { scalar, type: TO_A_FLOAT.has(name) ? 'float' : widest };
}
