import type { ShapeBuilder } from './shape-builder.js';

const [LINE_FEED, RETURN, SPACE, COMMA, MINUS, POINT, ZERO] = [...'\n\r ,-.0'].map((each) => each.charCodeAt(0));
/** Up to this many digits are exact in a double, and so is their quotient by a power of ten. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

export const CUT_OFF = 'is cut off: it ends before all that its header lists.';

/** A number with a decimal point or a decimal comma; NaN for anything else. */
export function parseDecimal(word: string): number {
  return /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(word) ? Number(word.replace(',', '.')) : Number.NaN;
}

/** Gives a text's numbers one by one, from `start`. It works on bytes, since a large cloud does not fit in a string. */
export function textNumbers(bytes: Buffer, start: number, shape: ShapeBuilder): () => number {
  let at = start;
  const slowly = (from: number): number => {
    const word = bytes.toString('latin1', from, Math.min(at, from + 400));
    const value = parseDecimal(word);
    // Normals, qualities and the pixels of a depth camera may be "nan".
    if (!Number.isNaN(value) || /^[-+]?(nan|inf|1\.#)/i.test(word)) return value;
    let line = 1;
    for (let i = 0; i < from; i++)
      if (bytes[i] === LINE_FEED || (bytes[i] === RETURN && bytes[i + 1] !== LINE_FEED)) line++;
    return shape.refuse(`is damaged at line ${line}: "${word.slice(0, 40)}" is not a number.`);
  };
  return () => {
    while (at < bytes.length && bytes[at] <= SPACE) at++;
    if (at >= bytes.length) shape.refuse(CUT_OFF);
    const from = at;
    const sign = bytes[at] === MINUS ? -1 : 1;
    let whole = 0;
    let digits = 0;
    let pointAfter = -1;
    let isPlain = true;
    for (at += sign < 0 ? 1 : 0; at < bytes.length && bytes[at] > SPACE; at++) {
      const byte = bytes[at];
      if (byte >= ZERO && byte <= ZERO + 9) {
        whole = 10 * whole + (byte - ZERO);
        digits++;
      } else if ((byte === POINT || byte === COMMA) && pointAfter < 0) pointAfter = digits;
      else isPlain = false;
    }
    if (!isPlain || digits === 0 || digits > EXACT_DIGITS) return slowly(from);
    return (sign * whole) / POWERS_OF_TEN[pointAfter < 0 ? 0 : digits - pointAfter];
  };
}
