import { type FileHandle, open } from 'node:fs/promises';

/** By a track's sample entry in MP4 and QuickTime, or its codec id in Matroska. */
const PLAYABLE = {
  video: /^(avc[13]|vp0[89]|av01|V_(VP[89]|AV1|MPEG4\/ISO\/AVC))$/,
  sound: /^(mp4a|\.mp3|Opus|fLaC|sowt|twos|[li]pcm|in24|in32|fl32|A_(OPUS|VORBIS|FLAC|AAC.*|MPEG\/L3|PCM.*))$/,
};
const CODEC_NAMES: [RegExp, string][] = [
  [/^(hvc1|hev1|dvh[1e]|V_MPEGH)/, 'HEVC (H.265)'],
  [/^(ap(c[hnso]|4[hx])|V_PRORES)/, 'ProRes'],
  [/^Hap/, 'HAP'],
  [/^DX[DT]/, 'DXV'],
  [/^AVd/, 'DNxHD'],
  [/^(mp4v|V_MPEG4)/, 'MPEG-4 Part 2'],
  [/^([ae]c-3|A_E?AC3)/, 'Dolby Digital'],
];
const CONTAINERS = new Set(['moov', 'trak', 'mdia', 'minf', 'stbl']);
const FIRST_BOXES = /^(ftyp|moov|mdat|wide|free|skip)$/;
const MOST_BOXES = 5000;
/** Matroska lists its tracks within this much of its start. */
const START_BYTES = 64 * 1024;

interface Track {
  kind: keyof typeof PLAYABLE;
  codec: string;
}

/** Why Chromium would not play a video file on every unit, or null if it would. It reads only the file's index. */
export async function whyUnplayable(path: string): Promise<string | null> {
  const file = await open(path);
  try {
    const start = await bytesAt(file, 0, START_BYTES);
    const isMatroska = start.toString('hex', 0, 4) === '1a45dfa3';
    if (!isMatroska && !FIRST_BOXES.test(start.toString('latin1', 4, 8))) return 'it is not an MP4 or WebM file';
    const tracks = isMatroska ? matroskaTracks(start) : await boxedTracks(file);
    if (!tracks) return 'it is cut off';
    const [picture, sound] = (['video', 'sound'] as const).map((kind) => tracks.find((track) => track.kind === kind));
    if (!picture) return 'it has no picture';
    const foreign = [picture, sound].find((track) => track && !PLAYABLE[track.kind].test(track.codec));
    if (!foreign) return null;
    const name = CODEC_NAMES.find(([pattern]) => pattern.test(foreign.codec))?.[1];
    return `its ${foreign.kind} is ${name ?? JSON.stringify(foreign.codec)}`;
  } finally {
    await file.close();
  }
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A codec id is element 0x86, then its length, then its text. */
function matroskaTracks(start: Buffer): Track[] {
  return [...start.toString('latin1').matchAll(/\x86([\x84-\xa0])([VA]_[\w/.-]+)/g)].map(([, size, text]) => ({
    kind: text[0] === 'V' ? 'video' : 'sound',
    codec: text.slice(0, size.charCodeAt(0) - 0x80),
  }));
}

/** Null if the file ends before its index or its frames do. */
async function boxedTracks(file: FileHandle): Promise<Track[] | null> {
  const { size: end } = await file.stat();
  const tracks: Track[] = [];
  let [hasIndex, handler] = [false, ''];
  for (let at = 0, count = 0; at + 8 <= end && count < MOST_BOXES; count++) {
    const box = await bytesAt(file, at, 24);
    const [stated, type] = [box.readUInt32BE(0), box.toString('latin1', 4, 8)];
    const size = stated === 1 && box.length >= 16 ? Number(box.readBigUInt64BE(8)) : stated || end - at;
    if (at + size > end && (type === 'mdat' || type === 'moov')) return null;
    if (size < 8 || type === 'moof') break;
    hasIndex ||= type === 'moov';
    if (type === 'trak') handler = '';
    if (type === 'hdlr') handler ||= box.toString('latin1', 16, 20);
    if (type === 'stsd' && (handler === 'vide' || handler === 'soun'))
      tracks.push({ kind: handler === 'vide' ? 'video' : 'sound', codec: box.toString('latin1', 20, 24) });
    at += CONTAINERS.has(type) ? 8 : size;
  }
  return hasIndex ? tracks : null;
}
