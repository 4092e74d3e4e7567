import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { JOINT_COUNT } from '../../../shared/devices/sensor.js';
import { sum } from '../../../shared/math/statistics.js';
import type { JointSample } from '../../../shared/motion/capture-body.js';
import { vec3Schema } from '../../../shared/validation.js';
import { writeFilesAtomically } from '../../site/atomic.js';
import { readStored, type StoredFormat, serialise } from '../../site/versioned-json.js';

/** A recording that is not a clip yet. The samples' times are from its start. */
export interface Take {
  name: string;
  seconds: number;
  samples: JointSample[];
}

/** A shorter wait between samples is a sensor's own pace. */
export const LOST_SECONDS = 0.5;

const TAKE_FORMAT: StoredFormat<Take> = {
  name: 'roomlight-take',
  version: 1,
  schema: z.object({
    name: z.string(),
    seconds: z.number(),
    samples: z.array(
      z.object({
        time: z.number(),
        positions: z.array(vec3Schema).length(JOINT_COUNT),
        confidences: z.array(z.number()).length(JOINT_COUNT),
      }),
    ),
  }),
};

/** How long the clip of a take is. */
export const keptSecondsOf = ({ samples }: Take): number => (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);

/** Sentences on where a take's clip differs from what was performed. */
export function lossesOf(take: Take): string[] {
  const { samples, seconds } = take;
  const inSeconds = (value: number): string => `${value.toFixed(1)} s`;
  const ends = Object.entries({ first: samples[0].time, last: seconds - samples[samples.length - 1].time })
    .filter(([, lost]) => lost > LOST_SECONDS)
    .map(([end, lost]) => `the ${end} ${inSeconds(lost)}`);
  const between = sum(
    samples
      .slice(1)
      .map(({ time }, i) => time - samples[i].time)
      .filter((gap) => gap > LOST_SECONDS),
  );
  return [
    ends.length > 0 &&
      `It lasts ${inSeconds(keptSecondsOf(take))} of the ${inSeconds(seconds)} recorded, because the player was not tracked for ${ends.join(' and ')}.`,
    between > 0 && `The player was lost for ${inSeconds(between)} in the middle, which is filled in.`,
  ].filter((sentence) => sentence !== false);
}

/** Keeps a take on the disk while it grows, a few seconds to a file, so that it outlasts the master. */
export class TakeFolder {
  private written = { files: 0, samples: 0 };

  constructor(private readonly folder: string) {}

  async keep(take: Take): Promise<void> {
    const { files, samples: from } = this.written;
    const samples = take.samples.slice(from);
    await writeFilesAtomically({ [join(this.folder, `${files}.json`)]: serialise(TAKE_FORMAT, { ...take, samples }) });
    this.written = { files: files + 1, samples: from + samples.length };
  }

  /** A file that cannot be read is a gap in the take. */
  async read(): Promise<Take | null> {
    const files = (await readdir(this.folder).catch(() => [])).filter((file) => /^\d+\.json$/.test(file));
    const read = files.map((file) => readStored(join(this.folder, file), TAKE_FORMAT).catch(() => []));
    const parts = (await Promise.all(read)).flat().sort((a, b) => a.seconds - b.seconds);
    const last = parts.at(-1);
    return last ? { ...last, samples: parts.flatMap(({ samples }) => samples) } : null;
  }

  async clear(): Promise<void> {
    this.written = { files: 0, samples: 0 };
    await rm(this.folder, { recursive: true, force: true });
  }
}
