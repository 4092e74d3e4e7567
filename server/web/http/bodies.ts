import { createReadStream } from 'node:fs';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { finished, pipeline } from 'node:stream/promises';
import { InputError, messageOf } from '../../../shared/errors.js';
import { partAskedFor } from '../../../shared/protocol/byte-range.js';
import { HttpError } from './http-error.js';
import { MAX_BODY_BYTES, REQUEST_TIMEOUT_MS, STREAMED_UPLOADS, UPLOADS } from './limits.js';
import type { FileBody } from './static-files.js';

/** The body of a request whose route writes it to the disk as it arrives. */
export interface Upload {
  /** If the sender has said. */
  size: number | null;
  chunks: AsyncIterable<Uint8Array>;
}

/** A sender that is cut off in the middle of an upload sees no answer, so it gets this long to finish. */
const LINGER_MS = 5000;

/** JSON, the bytes of a file to import, or an `Upload`. */
export async function bodyOf(request: IncomingMessage, path: string): Promise<unknown> {
  const limit = STREAMED_UPLOADS.bytes.get(path);
  if (limit) {
    const stated = request.headers['content-length'];
    requireWithin(Number(stated), limit);
    return { size: stated ? Number(stated) : null, chunks: chunksOf(request, limit) } satisfies Upload;
  }
  if (UPLOADS.paths.includes(path)) return readBytes(request, UPLOADS.bytes, UPLOADS.timeoutMs);
  const bytes = await readBytes(request, MAX_BODY_BYTES, REQUEST_TIMEOUT_MS);
  try {
    return bytes.length === 0 ? {} : JSON.parse(bytes.toString());
  } catch (error) {
    throw new InputError(`The request's body is not JSON: ${messageOf(error)}`);
  }
}

/** Lets the rest of an upload that its route has refused go by. */
export async function skipRest(request: IncomingMessage): Promise<void> {
  if (request.complete) return;
  request.removeAllListeners('readable').resume();
  await finished(request, { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => {});
}

function requireWithin(size: number, limit: number): void {
  if (size > limit) throw new HttpError(413, `A request's body may have at most ${limit} bytes.`);
}

async function* chunksOf(request: IncomingMessage, limit: number): AsyncGenerator<Buffer> {
  const silence = setTimeout(() => request.complete || request.destroy(), STREAMED_UPLOADS.silenceMs).unref();
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      silence.refresh();
      size += chunk.length;
      requireWithin(size, limit);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof HttpError ? error : new InputError('The upload was cut off. Nothing has changed.');
  } finally {
    clearTimeout(silence);
  }
}

async function readBytes(request: IncomingMessage, limit: number, timeoutMs: number): Promise<Buffer> {
  requireWithin(Number(request.headers['content-length']), limit);
  const timer = setTimeout(() => request.destroy(), timeoutMs);
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of chunksOf(request, limit)) chunks.push(chunk);
  } finally {
    clearTimeout(timer);
  }
  return Buffer.concat(chunks);
}

/** Streams a file, or the one range of it that is asked for, as a video that seeks does. */
export function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  status: number,
  headers: OutgoingHttpHeaders,
  { path, size }: FileBody,
): void {
  const { start, end, ...part } = partAskedFor(status === 200 ? request.headers : {}, size);
  response.writeHead(status === 200 ? part.status : status, { ...headers, ...part.headers });
  if (start > end || request.method === 'HEAD') response.end();
  else pipeline(createReadStream(path, { start, end }), response).catch(() => response.destroy());
}
