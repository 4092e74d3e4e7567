import { fork } from 'node:child_process';
import { once } from 'node:events';
import { builtPath } from '../../server/package-paths.js';
import type { Damage } from './damage.js';

export interface DamageJob {
  folder: string;
  /** For each parser. */
  runs: number;
  seed: number;
  /** Files that are done, or not wanted. */
  skipped: string[];
}

export type DamageNews = { file: string; damage: Damage[]; finding?: string } | { peakMb: number };

export interface DamageOutcome {
  parsers: number;
  /** Each crash, hang and unclear error, with the damage that causes it. */
  findings: string[];
  peakMb: number;
}

const HEAP_MB = 512;
/** A sound input takes a second at most. */
const HANG_MS = 30_000;

/** Runs in a process of its own, which a hang or a large allocation ends. The next parser then gets a new one. */
export async function feedDamagedInput(job: DamageJob): Promise<DamageOutcome> {
  const tried = new Set<string>();
  const findings: string[] = [];
  let peakMb = 0;
  while (peakMb === 0) {
    const rest: DamageJob = { ...job, skipped: [...job.skipped, ...tried] };
    const child = fork(builtPath('tests/harness/damage-job.js'), [JSON.stringify(rest)], {
      execArgv: [`--max-old-space-size=${HEAP_MB}`],
    });
    const watchdog = setTimeout(() => child.kill('SIGKILL'), HANG_MS);
    let current = '';
    child.on('message', (news: DamageNews) => {
      watchdog.refresh();
      if ('peakMb' in news) peakMb = news.peakMb;
      else {
        tried.add(news.file);
        current = `${news.file} with ${JSON.stringify(news.damage)}`;
        if (news.finding) findings.push(`${current}: ${news.finding}`);
      }
    });
    const [code, signal] = await once(child, 'close');
    clearTimeout(watchdog);
    if (code !== 0 && !current) throw new Error('The parsers could not be set up.');
    if (code !== 0)
      findings.push(`${current}: ${signal === 'SIGKILL' ? 'it hangs' : 'it crashes or takes too much memory'}`);
  }
  return { parsers: tried.size, findings, peakMb };
}
