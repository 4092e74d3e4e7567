// Node and browsers both have this, but the standard library's types do not.
declare function setTimeout(callback: () => void, milliseconds: number): unknown;

const WAIT_MS = { first: 10, longest: 250, inAll: 10_000 };

/** Windows gives these errors while an antivirus, an indexer or a backup has a file open. */
export const isLockError = (error: unknown): boolean =>
  ['EPERM', 'EACCES', 'EBUSY'].includes((error as { code?: string } | null)?.code ?? '');

/** Tries a rename or a removal until no other program has the file open, for up to ten seconds. */
export async function onceUnlocked<T>(attempt: () => T | Promise<T>): Promise<T> {
  for (let waited = 0, wait = WAIT_MS.first; ; waited += wait, wait = Math.min(WAIT_MS.longest, 2 * wait)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLockError(error) || waited >= WAIT_MS.inAll) throw error;
    }
    await new Promise<void>((resolve) => setTimeout(resolve, wait));
  }
}
