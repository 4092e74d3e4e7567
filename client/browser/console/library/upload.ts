import { PACKAGE_LIMITS, packageHead } from '../../../../shared/protocol/library.js';
import { ApiError } from '../api.js';

/** Hidden files, and the packages that Roomlight provides or that only build and test a game. */
const LEFT_BEHIND =
  /(^|\/)(\.|(Thumbs\.db|desktop\.ini)$|node_modules\/(roomlight|three|typescript|@types|@typescript|@esbuild|@biomejs)\/)|^node_modules\/.*\.(md|map|d\.[cm]?ts)$/;

/** A chosen folder as a package. The browser reads each file only as it is sent. */
export function packageOf(chosen: File[]): Blob {
  const [name] = chosen[0].webkitRelativePath.split('/');
  const files = chosen
    .map((file) => ({ file, path: file.webkitRelativePath.slice(name.length + 1) }))
    .filter(({ path }) => !LEFT_BEHIND.test(path));
  if (files.length > PACKAGE_LIMITS.files)
    throw new Error(
      `${name} has over ${PACKAGE_LIMITS.files} files. "roomlight install" sends only those that it uses.`,
    );
  const head = packageHead(
    name,
    files.map(({ file, path }) => ({ path, size: file.size })),
  );
  return new Blob([head, ...files.map(({ file }) => file)]);
}

/** Not `fetch`, which does not tell how far an upload has come. */
export function upload<T>(
  path: string,
  body: Blob,
  onProgress: (share: number) => void,
  stop: AbortSignal,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `/api/${path}`);
    request.responseType = 'json';
    request.upload.addEventListener('progress', ({ loaded, total }) => onProgress(loaded / total));
    request.addEventListener('loadend', () => {
      const { status, response } = request;
      if (status === 200) resolve(response);
      else reject(new ApiError(response?.error ?? 'The upload was cut off.', status));
    });
    stop.addEventListener('abort', () => request.abort());
    request.send(body);
  });
}
