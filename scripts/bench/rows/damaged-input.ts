import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { say } from '../../terminal.js';
import { feedDamagedInput } from '../support/damage-trials.js';
import type { Figure } from '../support/measure.js';

const RUNS = Number(process.env.ROOMLIGHT_RUNS ?? 300);

/** Flipped, cut, repeated and absurd values in a sound input of each parser and decoder. */
export async function run(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'roomlight-damage-'));
  try {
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
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
