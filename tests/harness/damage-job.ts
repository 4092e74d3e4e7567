// Feeds damaged input to each parser, and says what it is about to try so that a crash or a hang can be named.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { exitStatusOf, messageOf } from '../../shared/errors.js';
import { type Damage, damaged, damages } from './damage.js';
import type { DamageJob, DamageNews } from './damage-trials.js';
import { FIXTURES, parsers } from './parsers.js';

/** What the engine says when a check is missing. It tells a user nothing. */
const UNCLEAR =
  /Cannot read properties|Cannot destructure|is not a function|is not iterable|Invalid (typed )?array length|call stack|out of bounds|\[object Object]/;

const MAX_MEMORY_MB = 600;

const peakMb = (): number => process.resourceUsage().maxRSS / 1024;
/** A process starts with its parent's peak, which may be far over the limit. `memoryOf` avoids that, but only on Linux. */
const inheritedMb = peakMb();
const isTooLarge = (): boolean =>
  peakMb() > Math.max(MAX_MEMORY_MB, inheritedMb) || process.memoryUsage.rss() / 2 ** 20 > MAX_MEMORY_MB;
const { folder, runs, seed, skipped }: DamageJob = JSON.parse(process.argv[2]);
const tell = (news: DamageNews): Promise<unknown> => new Promise((resolve) => process.send?.(news, resolve));

cpSync(FIXTURES, folder, { recursive: true });
for (const { file, contents, read } of (await parsers()).filter(({ file }) => !skipped.includes(file))) {
  const path = join(folder, file);
  const sound = Buffer.from(contents ?? readFileSync(join(FIXTURES, file)));
  const attempt = async (damage: Damage[]): Promise<void> => {
    writeFileSync(path, damage.reduce(damaged, sound));
    await tell({ file, damage });
    try {
      await read(path);
    } catch (error) {
      if (damage.length === 0 || exitStatusOf(error) === 1 || UNCLEAR.test(messageOf(error))) throw error;
    }
    if (isTooLarge()) process.exit(1);
  };
  await attempt([]);
  const { counterexample, errorInstance } = await fc.check(fc.asyncProperty(damages, attempt), { seed, numRuns: runs });
  if (counterexample) await tell({ file, damage: counterexample[0], finding: String((errorInstance as Error).stack) });
  writeFileSync(path, sound);
}
await tell({ peakMb: peakMb() });
process.exit(0);
