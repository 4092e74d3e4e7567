import { statSync } from 'node:fs';
import { parse } from 'node:path';
import {
  CLIP_EXTENSION,
  type ClipSummary,
  listClips,
  readMotion,
  summarise,
  writeMotion,
} from '../../server/show/clips/clip-files.js';
import { durationOf, resample, retime, trim } from '../../shared/motion/clip.js';
import { asClip, type BodyMotion } from '../../shared/motion/clip-json.js';
import { blendPoses, mirror } from '../../shared/motion/pose.js';
import { type OutputOptions, printResult, say, table } from '../terminal.js';

export interface EditOptions extends OutputOptions {
  out: string;
  from: number;
  to?: number;
  fps: number;
  speed: number;
}

const EDITS = {
  import: (motion) => motion,
  trim: (motion, { from, to = durationOf(motion) }) => trim(asClip(motion), from, to),
  resample: (motion, { fps, speed }) => retime(resample(motion, speed / fps, blendPoses), speed),
  mirror,
} satisfies Record<string, (motion: BodyMotion, options: EditOptions) => BodyMotion>;

function describe(clips: ClipSummary[]): string {
  const rows = clips.map(({ name, kind, frames, seconds, lostShare }) => [
    name,
    kind,
    String(frames),
    seconds.toFixed(2),
    `${Math.round(100 * lostShare)}%`,
  ]);
  return rows.length > 0
    ? table([['Name', 'Kind', 'Frames', 'Seconds', 'Lost joints'], ...rows])
    : 'There are no clips.';
}

export async function list(path: string, options: OutputOptions): Promise<void> {
  const { clips, problems } = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? await listClips(path, [CLIP_EXTENSION, '.json', '.csv'])
    : { clips: [summarise(parse(path).name, await readMotion(path))], problems: [] };
  for (const problem of problems) say(problem);
  printResult(options, { clips, problems }, describe(clips));
}

export async function edit(operation: keyof typeof EDITS, path: string, options: EditOptions): Promise<void> {
  const motion = EDITS[operation](await readMotion(path), options);
  await writeMotion(options.out, motion);
  const summary = summarise(parse(options.out).name, motion);
  printResult(options, summary, describe([summary]));
}
