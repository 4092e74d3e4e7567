import { randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { RefusedError } from '../../shared/errors.js';
import { cannotWrite, isRunning } from './atomic.js';

export interface SiteLock {
  release(): void;
}

export interface LockOptions {
  /** Another master took the site while this process stood still. */
  onLost(): void;
  /** The folder takes no file, as on a full disk. A room that plays is then worth more than its lock. */
  onUnwritable(error: Error): void;
}

const BEAT_MS = 1000;
const MISSED_BEATS = 5;
const LOOKS_PER_BEAT = 10;

const holderSchema = z.object({
  pid: z.int().positive(),
  host: z.string(),
  pidSpace: z.string(),
  started: z.string(),
  folderId: z.string(),
});
type Holder = z.infer<typeof holderSchema>;

function attempt<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}

/** Within one of these, a pid means one process. Containers each have their own, and so has every boot. */
const pidSpace = (): string =>
  attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + readlinkSync('/proc/self/ns/pid')) ??
  hostname();

/** When a living process started, which tells it from a later one with its pid. Empty where the system does not say. */
function startOf(pid: number): string {
  const fields = attempt(() =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' '),
  );
  return fields ? (fields[0] === 'Z' ? 'ended' : fields[19]) : '';
}

/** Null when only its heartbeat can tell. */
function isHeld(holder: Holder | undefined, folderId: string): boolean | null {
  if (holder?.pidSpace !== pidSpace()) return null;
  // A copy of a site has a copy of its lock.
  if (holder.folderId !== folderId || !isRunning(holder.pid)) return false;
  const started = startOf(holder.pid);
  return started ? started === holder.started : null;
}

/** Looks for a change and not at the age, since a power cut may have reset the clock. */
async function isBeating(path: string): Promise<boolean> {
  const stamp = (): number | null => attempt(() => statSync(path).mtimeMs);
  const first = stamp();
  for (let look = 0; look < MISSED_BEATS * LOOKS_PER_BEAT && stamp() === first && first !== null; look++)
    await delay(BEAT_MS / LOOKS_PER_BEAT);
  return ![first, null].includes(stamp());
}

const LOCK_FILE = 'master.lock';
const holderIn = (text: string): Holder | undefined => holderSchema.safeParse(attempt(() => JSON.parse(text))).data;
const folderIdOf = (folder: string): string => String(statSync(folder).ino);
const nameOf = (holder: Holder | undefined): string => (holder ? ` (process ${holder.pid} on ${holder.host})` : '');

async function isAlive(holder: Holder | undefined, folder: string, file = LOCK_FILE): Promise<boolean> {
  return isHeld(holder, folderIdOf(folder)) ?? (await isBeating(join(folder, file)));
}

/** A running master would not see a change to its rig or its room, and would write over it. */
export async function requireNoMaster(folder: string): Promise<void> {
  const found = attempt(() => readFileSync(join(folder, LOCK_FILE), 'utf8'));
  if (found === null || !(await isAlive(holderIn(found), folder))) return;
  throw new RefusedError(
    `A master${nameOf(holderIn(found))} is running on ${folder}, and would undo this change. Stop it first, or use its console or its HTTP API.`,
  );
}

/** Keeps a second master off a site. */
export function lockSite(folder: string, options: LockOptions): Promise<SiteLock> {
  return takeLock(folder, LOCK_FILE, options, (holder) => Promise.reject(refusal(folder, holder)));
}

/** Waits until no other command is changing a site. */
export function lockForEditing(folder: string): Promise<SiteLock> {
  return takeLock(folder, 'edit.lock', { onLost() {}, onUnwritable() {} }, () => delay(BEAT_MS / LOOKS_PER_BEAT));
}

/** A lock whose holder was killed or lost its power is taken over. While it is held, `whileHeld` waits or refuses. */
async function takeLock(
  folder: string,
  file: string,
  { onLost, onUnwritable }: LockOptions,
  whileHeld: (holder: Holder | undefined) => Promise<void>,
): Promise<SiteLock> {
  const path = join(folder, file);
  const read = (): string | null => attempt(() => readFileSync(path, 'utf8'));
  await mkdir(folder, { recursive: true }).catch((error: unknown) => Promise.reject(cannotWrite(folder, error)));
  const [{ pid }, folderId] = [process, folderIdOf(folder)];
  const own = `${JSON.stringify({ pid, host: hostname(), pidSpace: pidSpace(), started: startOf(pid), folderId, id: randomUUID() })}\n`;

  for (;;) {
    try {
      const found = read();
      if (found !== null) {
        if (await isAlive(holderIn(found), folder, file)) {
          await whileHeld(holderIn(found));
          continue;
        }
        if (read() !== found) continue;
        // Should two take over in the same instant, the first one's heartbeat tells it so.
        rmSync(path, { force: true });
      }
      writeFileSync(path, own, { flag: 'wx' });
      break;
    } catch (error) {
      if (error instanceof RefusedError) throw error;
      if ((error as NodeJS.ErrnoException).code === 'EEXIST' && (read() !== null || !attempt(() => lstatSync(path))))
        continue;
      onUnwritable(cannotWrite(path, error));
      break;
    }
  }

  // A full disk may have taken the file and not its text. Its heartbeat then still keeps others off.
  const held = read();
  if (held === null || !own.startsWith(held)) return { release() {} };
  const heartbeat = setInterval(() => {
    const found = read();
    if (found === held) attempt(() => utimesSync(path, new Date(), new Date()));
    else if (found === null) attempt(() => writeFileSync(path, held, { flag: 'wx' }));
    else {
      clearInterval(heartbeat);
      onLost();
    }
  }, BEAT_MS).unref();
  const release = (): void => {
    clearInterval(heartbeat);
    process.off('exit', release);
    if (read() === held) attempt(() => rmSync(path));
  };
  process.on('exit', release);
  return { release };
}

function refusal(folder: string, holder: Holder | undefined): RefusedError {
  return new RefusedError(
    `Another master${nameOf(holder)} is already running on ${folder}. Stop it, or give this one its own --site.`,
  );
}
