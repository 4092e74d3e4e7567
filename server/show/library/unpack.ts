import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { sum } from '../../../shared/math/statistics.js';
import { PACKAGE_LIMITS, type PackedFile } from '../../../shared/protocol/library.js';
import { describeIssue } from '../../../shared/validation.js';
import { receiveFile, requireSpace } from '../../site/receive-file.js';

const NEWLINE = 10;
const NOT_A_PACKAGE =
  'This is not a package of an experience. Give the experience’s folder, or a file from "roomlight install --out".';

/** What every system takes as the name of a file. */
const isFileName = (name: string): boolean => /^(?!\.\.?$)[^\\/:*?"<>|\p{Cc}]+$/u.test(name);

const headSchema = z.object({
  name: z.string(),
  files: z.array(z.object({ path: z.string(), size: z.int().min(0), sha256: z.string().optional() })),
});
export type PackageHead = z.infer<typeof headSchema>;

export function checkName(name: string): string {
  if (!isFileName(name) || name.length > 60 || /^[.\s]|\s$/.test(name))
    throw new InputError(
      `An experience cannot be called ${JSON.stringify(name.slice(0, 80))}. A name has up to 60 characters, none of \\ / : * ? " < > |, and no dot at its start.`,
    );
  // macOS spells an accent as a character of its own.
  return name.normalize();
}

/** Reads a package's first line, and refuses what could not be unpacked. */
export function checkHead(line: Buffer): PackageHead {
  let stated: { format?: unknown; version?: unknown } | null;
  try {
    stated = JSON.parse(line.toString());
  } catch {
    throw new InputError(NOT_A_PACKAGE);
  }
  if (stated?.format !== 'roomlight-package') throw new InputError(NOT_A_PACKAGE);
  if (stated.version !== 1)
    throw new InputError(
      `The package has format version ${stated.version}, and this Roomlight reads up to 1. Update Roomlight.`,
    );
  const parsed = headSchema.safeParse(stated);
  if (!parsed.success) throw new InputError(`The package is damaged: ${describeIssue(parsed.error)}`);
  const { name, files } = parsed.data;
  if (files.length > PACKAGE_LIMITS.files || sum(files.map(({ size }) => size)) > PACKAGE_LIMITS.bytes)
    throw new InputError(
      `An experience may have ${PACKAGE_LIMITS.files} files and ${PACKAGE_LIMITS.bytes / 2 ** 30} GB. This one has more.`,
    );
  const odd = files.find(({ path }) => !path.split('/').every(isFileName));
  if (odd)
    throw new InputError(`The file ${JSON.stringify(odd.path)} has a name that not every system takes. Rename it.`);
  return { name: checkName(name), files };
}

/** Takes a package apart as it arrives. */
export class PackageReader {
  private readonly source: AsyncIterator<Uint8Array>;
  private pending: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.source = chunks[Symbol.asyncIterator]();
  }

  async head(): Promise<PackageHead> {
    const pieces: Uint8Array[] = [];
    for (let size = 0; size <= PACKAGE_LIMITS.headBytes && (await this.fill()); ) {
      const end = this.pending.indexOf(NEWLINE);
      const piece = this.take(end < 0 ? this.pending.length : end + 1);
      pieces.push(piece);
      size += piece.length;
      if (end >= 0) return checkHead(Buffer.concat(pieces));
    }
    throw new InputError(NOT_A_PACKAGE);
  }

  /** Writes the files into a folder that exists. Only the assets are kept as they are, so only they are flushed. */
  async unpack({ files }: PackageHead, folder: string): Promise<void> {
    await requireSpace(folder, sum(files.map(({ size }) => size)));
    for (const file of files)
      await receiveFile(join(folder, file.path), this.bytesOf(file), /^assets\//.test(file.path));
    if (await this.fill()) throw new InputError('The package is damaged: it goes on after its last file.');
  }

  private async *bytesOf({ path, size, sha256 }: PackedFile): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    for (let left = size; left > 0; ) {
      if (!(await this.fill())) throw new InputError(`The package is cut off in ${path}. Nothing has changed.`);
      const piece = this.take(Math.min(left, this.pending.length));
      hash.update(piece);
      left -= piece.length;
      yield piece;
    }
    if (sha256 && sha256 !== hash.digest('hex'))
      throw new InputError(`The package is damaged in ${path}. Nothing has changed.`);
  }

  /** False at the end. */
  private async fill(): Promise<boolean> {
    while (this.pending.length === 0) {
      const { done, value } = await this.source.next();
      if (done) return false;
      this.pending = value;
    }
    return true;
  }

  private take(count: number): Uint8Array {
    const piece = this.pending.subarray(0, count);
    this.pending = this.pending.subarray(count);
    return piece;
  }
}
