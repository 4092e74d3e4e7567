import { type ExecFileException, execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { builtPath } from '../../server/package-paths.js';
import { buildExperience } from '../../server/show/game/experience.js';
import { type Package, pack } from '../../server/show/library/pack.js';
import { pictureIn } from '../../server/show/library/picture.js';
import { tryOut } from '../../server/show/library/trial.js';
import { checkName } from '../../server/show/library/unpack.js';
import { moveInto, scratchPathBeside } from '../../server/site/atomic.js';
import { receiveFile } from '../../server/site/receive-file.js';
import { Site } from '../../server/site/site.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { type InstalledExperience, PACKAGE_EXTENSION } from '../../shared/protocol/library.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { printResult, say, table } from '../terminal.js';
import { ask, clientOf, type RemoteOptions } from './remote.js';

export interface InstallOptions extends RemoteOptions {
  name?: string;
  out?: string;
  picture: boolean;
}

type Listing = { name: string; installed: InstalledExperience[] };

/** A picture is not worth a long wait. */
const PICTURE = { atSeconds: 4, timeoutMs: 60_000 };

const sizeInWords = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} kB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

export async function install(path: string, options: InstallOptions): Promise<void> {
  if (options.out) return writePackage(await packFolder(path, options), resolve(options.out), options);
  // Whether the master is there, and lets us in, is known before the work of packing.
  await ask(options, 'library');
  const packed = path.endsWith(PACKAGE_EXTENSION) ? await readPackage(path) : await packFolder(path, options);
  if (!options.json) say(`Sending ${sizeInWords(packed.size)}.`);
  const query = options.name === undefined ? '' : `?${new URLSearchParams({ name: options.name })}`;
  const { name, installed } = await clientOf(options).upload<Listing>(`/api/library/install${query}`, packed);
  const experience = installed.find((each) => each.name === name) as InstalledExperience;
  const next = experience.previous
    ? `"roomlight revert" brings version ${experience.previous.number} back.`
    : 'It is now in the list of the console and the staff page.';
  printResult(options, experience, `Installed ${name}, version ${experience.current.number}. ${next}`);
}

async function packFolder(path: string, { name, picture, json }: InstallOptions): Promise<Package> {
  const experience = await buildExperience(path);
  const checkedName = checkName(name ?? experience.name);
  await tryOut({ code: experience, venue: null });
  if (!picture || pictureIn(experience.folder)) return pack(experience, checkedName);
  if (!json) say('It has no picture.jpg or picture.png, so one is drawn.');
  return pack(experience, checkedName, await drawPicture(experience.folder));
}

/** The game in a sample room, as `render` draws it. That needs a browser, and the list has a tile for a game without. */
async function drawPicture(folder: string): Promise<Uint8Array | undefined> {
  const scratch = await mkdtemp(join(tmpdir(), 'roomlight-picture-'));
  try {
    await new Site(scratch).save({ room: sampleRoom('living-room') });
    const command = ['render', folder, '--site', scratch, '--out', scratch, '--at', `${PICTURE.atSeconds}`];
    await promisify(execFile)(process.execPath, [builtPath('scripts/roomlight.js'), ...command], {
      timeout: PICTURE.timeoutMs,
    });
    return await readFile(join(scratch, 'viewer.png'));
  } catch (error) {
    const cause = (error as ExecFileException).killed ? 'took too long' : 'failed, and "roomlight render" shows why';
    say(`Drawing it ${cause}. The game gets a plain picture, unless you put a picture.png beside it.`);
    return undefined;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function readPackage(path: string): Promise<Package> {
  const found = await stat(path).catch((error: unknown) =>
    Promise.reject(new InputError(`Cannot read ${path}: ${messageOf(error)}`)),
  );
  return { size: found.size, chunks: () => createReadStream(path) };
}

async function writePackage({ size, chunks }: Package, out: string, options: InstallOptions): Promise<void> {
  const file = out.endsWith(PACKAGE_EXTENSION) ? out : `${out}${PACKAGE_EXTENSION}`;
  const scratch = scratchPathBeside(file);
  try {
    await receiveFile(scratch, chunks(), true);
    await moveInto(scratch, file);
  } finally {
    await rm(scratch, { force: true });
  }
  printResult(
    options,
    { file, bytes: size },
    `Wrote ${file}, ${sizeInWords(size)}. The console’s Library and "roomlight install" take it.`,
  );
}

export async function library(options: RemoteOptions): Promise<void> {
  const { installed } = await ask<Listing>(options, 'library');
  const rows = installed.map(({ name, current, previous }) => [
    name,
    `${current.number}`,
    current.installedAt.slice(0, 10),
    sizeInWords(current.bytes),
    previous ? `${previous.number}` : '-',
  ]);
  const text =
    rows.length > 0 ? table([['Name', 'Version', 'Installed', 'Size', 'Previous'], ...rows]) : 'Nothing is installed.';
  printResult(options, { installed }, text);
}

export async function revert(name: string, options: RemoteOptions): Promise<void> {
  const answer = await ask<Listing>(options, 'library/revert', { name });
  const experience = answer.installed.find((each) => each.name === answer.name);
  printResult(options, experience, `${name} is at version ${experience?.current.number}. Another revert undoes this.`);
}

export async function uninstall(name: string, options: RemoteOptions): Promise<void> {
  await ask(options, 'library/remove', { name });
  printResult(options, { name }, `Removed ${name}. Its settings and saved data stay, in case it is installed again.`);
}
