export const LETTER = { width: 5, height: 7 };

/** Seven rows for each sign, each a base-32 digit whose five bits are the dots from left to right. */
const GLYPHS: Record<string, string> = {
  A: 'ehhvhhh',
  B: 'uhhuhhu',
  C: 'fgggggf',
  D: 'uhhhhhu',
  E: 'vgguggv',
  F: 'vgguggg',
  G: 'fggjhhf',
  H: 'hhhvhhh',
  I: 'v44444v',
  J: '71111he',
  K: 'hikokih',
  L: 'ggggggv',
  M: 'hrlhhhh',
  N: 'hppljjh',
  O: 'ehhhhhe',
  P: 'uhhuggg',
  Q: 'ehhhlid',
  R: 'uhhuihh',
  S: 'fgge11u',
  T: 'v444444',
  U: 'hhhhhhe',
  V: 'hhhhaa4',
  W: 'hhhllla',
  X: 'hha4ahh',
  Y: 'hha4444',
  Z: 'v1248gv',
  0: 'ehjlphe',
  1: '4c4444e',
  2: 'eh1248v',
  3: 'u11e11u',
  4: 'hhhv111',
  5: 'vggu11u',
  6: 'egguhhe',
  7: 'v122444',
  8: 'ehhehhe',
  9: 'ehhf11e',
  ' ': '0000000',
  '-': '000e000',
  _: '000000v',
  '.': '0000004',
  "'": '4400000',
  '/': '11248gg',
  '(': '2488842',
  ')': '8422248',
  '?': 'eh12404',
};

/** In capitals, without accents. */
export const plainLetters = (text: string): string[] => [
  ...text.normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('’', "'").toUpperCase(),
];

export const canLetter = (text: string): boolean => plainLetters(text).every((sign) => Object.hasOwn(GLYPHS, sign));

/** Whether a line has a dot at this column and row. Each letter is followed by an empty column. */
export function hasDot(line: string[], column: number, row: number): boolean {
  const [sign, across] = [line[Math.floor(column / (LETTER.width + 1))], column % (LETTER.width + 1)];
  if (sign === undefined || across >= LETTER.width) return false;
  const dots = Number.parseInt((GLYPHS[sign] ?? GLYPHS['?'])[row], 32);
  return ((dots >> (LETTER.width - 1 - across)) & 1) === 1;
}
