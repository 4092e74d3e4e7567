import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';

/** Has a reader of files read an upload. Only its extension reaches the disk, and errors name it as the user does. */
export async function readUpload<T>(name: string, bytes: Uint8Array, read: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'roomlight-upload-'));
  const path = join(folder, `upload${extname(name).match(/^\.\w{1,10}$/)?.[0] ?? ''}`);
  try {
    await writeFile(path, bytes);
    return await read(path);
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replaceAll(path, () => name);
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
