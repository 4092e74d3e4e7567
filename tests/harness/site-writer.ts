// node site-writer.js FOLDER FIRST [--die-at N | --fill]
// Writes generation after generation of a site, and prints each one's number once all of it is saved.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Site } from '../../server/site/site.js';
import { exitStatusOf, messageOf } from '../../shared/errors.js';
import { generationsIn, writeGeneration } from './site-generations.js';

const [folder, first, mode, step] = process.argv.slice(2);
const site = new Site(folder);

/** A kill at a random time would hardly ever fall between two renames, so this one falls just before the Nth. */
function dieAtRename(count: number): void {
  let left = count;
  const counted =
    <Arguments extends unknown[], Result>(rename: (...args: Arguments) => Result) =>
    (...args: Arguments): Result => {
      if (--left === 0) process.kill(process.pid, 'SIGKILL');
      return rename(...args);
    };
  fs.renameSync = counted(fs.renameSync);
  fs.promises.rename = counted(fs.promises.rename);
  syncBuiltinESMExports();
}

/** Gives back a little room at a time, so that the disk runs out at every point of a generation. */
async function writeOnFullDisk(): Promise<void> {
  const STEP_BYTES = 8192;
  await writeGeneration(site, 1);
  const filler = site.path('filler');
  try {
    fs.writeFileSync(filler, Buffer.alloc(16 * 1024 * 1024));
  } catch {
    // That is the aim.
  }
  for (let size = fs.statSync(filler).size; size >= 0; size -= STEP_BYTES) {
    fs.truncateSync(filler, size);
    const error = await writeGeneration(site, 2).then(
      () => null,
      (error: unknown) => ({ status: exitStatusOf(error), message: messageOf(error) }),
    );
    const leftovers = fs.readdirSync(folder, { recursive: true }).filter((name) => name.includes('.partial'));
    console.log(JSON.stringify({ error, leftovers, ...(await generationsIn(site)) }));
    if (!error) return;
  }
}

if (mode === '--fill') await writeOnFullDisk();
else {
  if (mode === '--die-at') dieAtRename(Number(step));
  await site.tidy();
  console.log('started');
  for (let generation = Number(first); ; generation++) {
    await writeGeneration(site, generation);
    fs.writeSync(1, `${generation}\n`);
  }
}
