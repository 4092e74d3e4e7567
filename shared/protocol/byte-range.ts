/**
 * A browser opens six connections to a server, and a video keeps its own open until it has read all that it asked for. In
 * pieces of this size, any number of videos can share them.
 */
const MEDIA_PIECE_BYTES = 2 * 2 ** 20;

type Headers = Record<string, string | string[] | undefined>;

export interface FilePart {
  status: 200 | 206 | 416;
  /** Of the first and the last byte. */
  start: number;
  end: number;
  headers: Record<string, string | number>;
}

/** How to answer a request for a file, or for one range of it. */
export function partAskedFor(headers: Headers, size: number): FilePart {
  const [, from = '', to = ''] = `${headers.range}`.match(/^bytes=(\d*)-(\d*)$/) ?? [];
  const isPart = from !== '' || to !== '';
  const start = from ? Number(from) : to ? Math.max(0, size - Number(to)) : 0;
  const isMedia = isPart && /^(video|audio)$/.test(`${headers['sec-fetch-dest']}`);
  const end = Math.min(size - 1, from && to ? Number(to) : size, isMedia ? start + MEDIA_PIECE_BYTES - 1 : size);
  if (isPart && start > end) return { status: 416, start, end, headers: { 'content-range': `bytes */${size}` } };
  const range = isPart && { 'content-range': `bytes ${start}-${end}/${size}` };
  return {
    status: isPart ? 206 : 200,
    start,
    end,
    headers: { 'accept-ranges': 'bytes', 'content-length': end - start + 1, ...range },
  };
}
