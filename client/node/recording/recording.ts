import { type FileHandle, open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import type { SensorFrame, SensorInfo } from '../../../shared/devices/sensor.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import {
  CHUNK_PREFIX_BYTES,
  decodeAttachment,
  decodeFrame,
  decodeHeader,
  MAX_CHUNK_BYTES,
  SIGNATURE,
} from './format.js';

/** Frames that can be read in any order. */
export interface FrameSource {
  readonly info: SensorInfo;
  readonly frameCount: number;
  frame(index: number): Promise<SensorFrame>;
  close(): Promise<void>;
}

export interface Recording extends FrameSource {
  /** What follows the last whole frame. */
  readonly lostBytes: number;
  /** The names of the files that it carries besides its frames. */
  readonly attachments: string[];
  attachment(name: string): Promise<Uint8Array>;
}

interface Chunk {
  start: number;
  length: number;
  checksum: number;
}

async function bytesAt(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start);
  return buffer.subarray(0, bytesRead);
}

async function bodyOf(file: FileHandle, { start, length, checksum }: Chunk): Promise<Buffer | null> {
  const body = await bytesAt(file, start, length);
  return crc32(body) === checksum ? body : null;
}

async function wholeChunks(file: FileHandle, size: number): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  for (let start = SIGNATURE.length + CHUNK_PREFIX_BYTES; start <= size; ) {
    const prefix = await bytesAt(file, start - CHUNK_PREFIX_BYTES, CHUNK_PREFIX_BYTES);
    const length = prefix.readUInt32LE(0);
    if (length === 0 || length > MAX_CHUNK_BYTES || start + length > size) break;
    chunks.push({ start, length, checksum: prefix.readUInt32LE(4) });
    start += length + CHUNK_PREFIX_BYTES;
  }
  // After a power cut a file can have its full length and no data at the end.
  while (chunks.length > 0 && !(await bodyOf(file, chunks[chunks.length - 1]))) chunks.pop();
  return chunks;
}

/** Opens a recording up to its last whole frame. */
export async function openRecording(path: string): Promise<Recording> {
  const file = await open(path).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(error.code === 'ENOENT' ? `${path} is missing.` : `Cannot read ${path}: ${error.message}`);
  });
  try {
    if (!(await bytesAt(file, 0, SIGNATURE.length)).equals(SIGNATURE))
      throw new Error('it is not a Roomlight recording');
    const { size } = await file.stat();
    const [header, ...chunks] = await wholeChunks(file, size);
    const headerBody = header && (await bodyOf(file, header));
    if (!headerBody) throw new Error('its header is cut off or damaged');
    const { info, attachments } = decodeHeader(headerBody);
    const frames = chunks.slice(attachments.length);
    const last = chunks.at(-1) ?? header;
    const read = async <T>(what: string, chunk: Chunk | undefined, decode: (body: Buffer) => T): Promise<T> => {
      try {
        const body = chunk && (await bodyOf(file, chunk));
        if (!body) throw new Error(chunk ? 'its checksum is wrong' : 'it is cut off');
        return decode(body);
      } catch (error) {
        throw new InputError(`${what} of ${path} is damaged: ${messageOf(error)}.`);
      }
    };
    return {
      info,
      attachments,
      frameCount: frames.length,
      lostBytes: size - last.start - last.length,
      frame: (index) => read(`Frame ${index}`, frames[index], (body) => decodeFrame(body, info)),
      attachment: (name) => read(`The part ${name}`, chunks[attachments.indexOf(name)], decodeAttachment),
      close: () => file.close(),
    };
  } catch (error) {
    await file.close();
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}
