import { readdir } from 'node:fs/promises';
import { extname, join, parse } from 'node:path';
import { InputError, messageOf } from '../../../shared/errors.js';
import { durationOf } from '../../../shared/motion/clip.js';
import { decodeMotion, encodeMotion, isBinaryClip } from '../../../shared/motion/clip-binary.js';
import { type BodyMotion, motionFromJson, motionToJson } from '../../../shared/motion/clip-json.js';
import { readKinectCsv } from '../../../shared/motion/kinect-csv.js';
import { MEGABYTE, readLimited, readText } from '../../formats/read-file.js';
import { writeFilesAtomically } from '../../site/atomic.js';

export const CLIP_EXTENSION = '.rlclip';
const MAX_CLIP_BYTES = 64 * MEGABYTE;

export interface ClipSummary {
  name: string;
  /** A capture has its frames as they arrived, and a clip has them at a fixed interval. */
  kind: 'capture' | 'clip';
  frames: number;
  seconds: number;
  /** The share of all joints of all frames that were filled in. */
  lostShare: number;
}

/** Reads a binary clip, a JSON one or a Kinect joint CSV, whatever the file is called. */
export async function readMotion(path: string): Promise<BodyMotion> {
  const bytes = await readLimited(path, MAX_CLIP_BYTES);
  if (isBinaryClip(bytes) || extname(path) === CLIP_EXTENSION) return decodeMotion(bytes, path);
  const text = await readText(path, MAX_CLIP_BYTES);
  if (!/^\s*[{[]/.test(text)) return readKinectCsv(text, path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is damaged: ${messageOf(error)}`);
  }
  return motionFromJson(json, path);
}

/** JSON or binary, by the path's extension. */
export async function writeMotion(path: string, motion: BodyMotion): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (extension !== '.json' && extension !== CLIP_EXTENSION)
    throw new InputError(`${path} must end in ${CLIP_EXTENSION} or .json.`);
  await writeFilesAtomically({
    [path]: extension === '.json' ? `${JSON.stringify(motionToJson(motion))}\n` : encodeMotion(motion),
  });
}

export function summarise(name: string, motion: BodyMotion): ClipSummary {
  const joints = motion.frames.flat();
  return {
    name,
    kind: 'times' in motion ? 'capture' : 'clip',
    frames: motion.frames.length,
    seconds: durationOf(motion),
    lostShare: joints.filter(({ confidence }) => confidence === 0).length / joints.length,
  };
}

/** The clips in a folder. One that cannot be read is named in `problems`, and does not hide the others. */
export async function listClips(
  folder: string,
  extensions = [CLIP_EXTENSION],
): Promise<{ clips: ClipSummary[]; problems: string[] }> {
  const clips: ClipSummary[] = [];
  const problems: string[] = [];
  const files = await readdir(folder).catch((error: unknown) => {
    throw new InputError(`Cannot read ${folder}: ${messageOf(error)}`);
  });
  for (const { base, name, ext } of files.sort().map((file) => parse(file))) {
    if (!extensions.includes(ext.toLowerCase()) || name.startsWith('.')) continue;
    try {
      clips.push(summarise(name, await readMotion(join(folder, base))));
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { clips, problems };
}
