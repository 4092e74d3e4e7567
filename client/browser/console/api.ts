/** An answer of the master that is not a success. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new Error('The master does not answer. Check that it is running, then try again.');
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  throw new ApiError(answer?.error ?? `The master answered with status ${response.status}.`, response.status);
}

export const get = async <T>(path: string, init?: RequestInit): Promise<T> => (await request(path, init)).json();

export const withQuery = (path: string, query: Record<string, string>): string =>
  `${path}?${new URLSearchParams(query)}`;

export function saveFile(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Through `fetch`, so that a refusal is shown instead of saved. */
export async function download(path: string): Promise<void> {
  const response = await request(path);
  const name = response.headers.get('content-disposition')?.match(/filename="(.+)"/)?.[1];
  saveFile(name ?? 'download', await response.blob());
}
