export type MediaKind = 'video' | 'image' | 'shader';

export const MEDIA_ENDINGS: Record<MediaKind, string[]> = {
  video: ['mp4', 'm4v', 'mov', 'webm', 'mkv'],
  image: ['png', 'jpg', 'jpeg', 'webp', 'avif', 'gif', 'svg'],
  shader: ['fs', 'frag', 'isf'],
};
/** People have these, and no browser plays them. They count as video so that they are refused with a remedy. */
const FOREIGN_VIDEO = ['avi', 'wmv', 'mpg', 'mpeg', 'mxf', 'flv', 'mts', 'm2ts', 'ogv'];
/** Files in this folder of any experience's assets come with Roomlight. */
export const BUILT_IN_MEDIA = 'roomlight/';
/** For one file that is sent to a show. */
export const MAX_MEDIA_BYTES = 8 * 2 ** 30;

export const endingOf = (file: string): string => file.match(/\.([^./]+)$/)?.[1].toLowerCase() ?? '';

/** A file's path within the assets folder, however people write it. */
export const assetPathOf = (file: string): string => file.replaceAll('\\', '/').replace(/^(\.\/)?(assets\/)?/, '');

export function mediaKindOf(file: string): MediaKind | null {
  const ending = endingOf(file);
  if (FOREIGN_VIDEO.includes(ending)) return 'video';
  return (Object.keys(MEDIA_ENDINGS) as MediaKind[]).find((kind) => MEDIA_ENDINGS[kind].includes(ending)) ?? null;
}

/** Says that a video cannot be played, with a command that makes one that can. A key frame each second keeps seeking quick. */
export function cannotPlay(file: string, reason: string): string {
  const name = file.split('/').at(-1) ?? file;
  const options =
    '-c:v libx264 -pix_fmt yuv420p -vf "pad=ceil(iw/2)*2:ceil(ih/2)*2" -g 30 -c:a aac -movflags +faststart';
  const [from, to] = [name, `${name.replace(/\.[^.]*$/, '')}-h264.mp4`].map(asArgument);
  return `"${file}" cannot be played: ${reason}. Convert it with: ffmpeg -i ${from} ${options} ${to}`;
}

function asArgument(name: string): string {
  const path = /^-|:/.test(name) ? `./${name}` : name;
  if (/^[\w./-]+$/.test(path)) return path;
  // Windows knows only double quotes, and other shells expand some characters within them.
  return /["$`\\!]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}
