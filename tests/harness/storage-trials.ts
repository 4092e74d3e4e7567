import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { builtPath } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import { messageOf } from '../../shared/errors.js';
import { seededRandom } from '../../shared/math/random.js';
import { type Generations, generationsIn, writeGeneration } from './site-generations.js';

const WRITER = builtPath('tests/harness/site-writer.js');
const LONGEST_LIFE_MS = 150;

/** What is wrong with a site whose last whole save was generation `saved`, or null. */
export function lossIn({ calibrations, layout, clip }: Generations, saved: number): string | null {
  const mixed = calibrations.find((parts) => new Set(parts).size > 1);
  if (mixed) return `a rig, a room and a report of generations ${mixed.join(', ')} are together`;
  return Math.min(calibrations[0][0], layout, clip) < saved ? `something of generation ${saved} is lost` : null;
}

/** Kills a writer once for each entry: before that rename, or at a random moment for null. Returns the losses. */
export async function killDuringWrites(folder: string, kills: (number | null)[]): Promise<string[]> {
  const [site, random] = [new Site(folder), seededRandom(1)];
  const losses: string[] = [];
  let saved = 1;
  await writeGeneration(site, saved);
  for (const [i, rename] of kills.entries()) {
    const flags = rename === null ? [] : ['--die-at', String(rename)];
    const writer = spawn(process.execPath, [WRITER, folder, String(saved + 2), ...flags], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let output = '';
    writer.stdout.on('data', (chunk) => {
      if (!output && rename === null) setTimeout(() => writer.kill('SIGKILL'), LONGEST_LIFE_MS * random());
      output += chunk;
    });
    const [code] = await once(writer, 'close');
    if (code !== null && process.platform !== 'win32') throw new Error(`The writer ended by itself, with ${code}.`);
    saved = Number(output.match(/\d+/g)?.at(-1) ?? saved);
    const loss = await generationsIn(site).then((found) => lossIn(found, saved), messageOf);
    if (loss) losses.push(`Kill ${i + 1}: ${loss}`);
  }
  return losses;
}

export interface FullDiskTry extends Generations {
  error: { status: number; message: string } | null;
  leftovers: string[];
}

/** The command that runs another with a small disk on `folder`, which it alone sees. Null where that is not allowed. */
function onSmallDisk(folder: string): string[] | null {
  const command = ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', folder];
  return spawnSync(command[0], [...command.slice(1), 'true']).status === 0 ? command : null;
}

/** Every try at saving generation 2 over generation 1 as the disk slowly gets room again. */
export async function writeOnFullDisk(folder: string): Promise<FullDiskTry[] | null> {
  const [command, ...args] = onSmallDisk(folder) ?? [];
  if (!command) return null;
  const { stdout } = await promisify(execFile)(command, [...args, process.execPath, WRITER, folder, '1', '--fill']);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
