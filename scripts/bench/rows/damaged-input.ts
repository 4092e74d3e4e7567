import { feedDamagedInput } from '../../../tests/harness/damage-trials.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { say } from '../../terminal.js';

const RUNS = Number(process.env.ROOMLIGHT_RUNS ?? 300);

/** Flipped, cut, repeated and absurd values in a sound input of each parser and decoder. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const { parsers, findings, peakMb } = await feedDamagedInput({ folder, runs: RUNS, seed: 2, skipped: [] });
    for (const finding of findings) say(finding);
    return [
      {
        name: 'parsers that crash, hang or are unclear',
        value: findings.length,
        note: `of ${parsers}, with ${RUNS} inputs each`,
      },
      { name: 'peak memory', value: peakMb, unit: 'MB' },
    ];
  });
}
