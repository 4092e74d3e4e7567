// A signature, a uint32 length, that many bytes of ASCII JSON (the JSON form without its frames), and then for each frame
// and joint eight little-endian int16: a position in millimetres, and a quaternion and a confidence as fractions of the range.
import { InputError } from '../errors.js';
import { type BodyMotion, CLIP_FORMAT, MAX_JOINTS, motionFromJson, motionToJson } from './clip-json.js';

const SIGNATURE = 'RLCLIP\r\n';
const HEADER_START = SIGNATURE.length + 4;
const SCALES = [1000, 1000, 1000, 32767, 32767, 32767, 32767, 32766];

const textOf = (bytes: Uint8Array): string => Array.from(bytes, (code) => String.fromCharCode(code)).join('');

export const isBinaryClip = (bytes: Uint8Array): boolean => textOf(bytes.subarray(0, SIGNATURE.length)) === SIGNATURE;

export function encodeMotion(motion: BodyMotion): Uint8Array {
  const header = JSON.stringify({ ...motionToJson({ ...motion, frames: [] }), frames: motion.frames.length }).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const bytes = new Uint8Array(
    HEADER_START + header.length + 2 * SCALES.length * motion.frames.length * motion.header.joints.length,
  );
  const view = new DataView(bytes.buffer);
  bytes.set(Array.from(`${SIGNATURE}....${header}`, (character) => character.charCodeAt(0)));
  view.setUint32(SIGNATURE.length, header.length, true);
  let at = HEADER_START + header.length;
  for (const { position, quaternion, confidence } of motion.frames.flat()) {
    if (Math.hypot(...position) >= 32) throw new InputError('A clip must stay within 32 m of where it starts.');
    for (const [k, value] of [...position, ...quaternion, confidence].entries())
      view.setInt16(at + 2 * k, Math.round(value * SCALES[k]), true);
    at += 2 * SCALES.length;
  }
  return bytes;
}

export function decodeMotion(bytes: Uint8Array, source: string): BodyMotion {
  const cutOff = new InputError(`${source} is cut off or damaged.`);
  if (!isBinaryClip(bytes)) throw new InputError(`${source} is not a Roomlight clip.`);
  if (bytes.length < HEADER_START) throw cutOff;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = HEADER_START + view.getUint32(SIGNATURE.length, true);
  let header: { joints?: unknown[]; frames?: number; version?: number };
  try {
    header = JSON.parse(textOf(bytes.subarray(HEADER_START, start))) ?? {};
  } catch {
    throw cutOff;
  }
  // A later version may lay its frames out otherwise, so it is refused by its number.
  if (header.version !== CLIP_FORMAT.version) return motionFromJson({ ...header, frames: [] }, source);
  const perFrame = SCALES.length * Math.min(MAX_JOINTS, header.joints?.length ?? 0);
  if (!(perFrame > 0) || bytes.length !== start + 2 * perFrame * Number(header.frames)) throw cutOff;
  const frames = Array.from({ length: Number(header.frames) }, (_, frame) =>
    Array.from(
      { length: perFrame },
      (_, k) => view.getInt16(start + 2 * (frame * perFrame + k), true) / SCALES[k % SCALES.length],
    ),
  );
  return motionFromJson({ ...header, frames }, source);
}
