import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const POLL_MS = 100;
const MOST_FILES = 2000;

/** Polls, because editors save in too many ways for the system's notices to be trusted. Returns the function that stops it. */
export function watchFiles(folder: string, otherFiles: () => string[], onChange: () => void): () => void {
  const look = (): Map<string, string> =>
    new Map([...filesIn(folder), ...otherFiles()].map((path) => [path, stampOf(path)]));
  let last = look();
  const timer = setInterval(() => {
    const now = look();
    // An outside file that has only just been imported has not changed.
    const isInside = (path: string): boolean => path.startsWith(folder);
    const differs = (path: string): boolean =>
      now.get(path) !== last.get(path) && (isInside(path) || (now.has(path) && last.has(path)));
    const hasChanged = [...now.keys(), ...last.keys()].some(differs);
    last = now;
    if (hasChanged) onChange();
  }, POLL_MS);
  return () => clearInterval(timer);
}

/** The shallowest first, without packages, hidden files and editors' backups. */
function filesIn(root: string): string[] {
  const [folders, files] = [[root], [] as string[]];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_FILES) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (!/^[.#]|~$|^node_modules$/.test(entry.name))
          (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    } catch {
      // It has just been moved, which the next look shows.
    }
  }
  return files.slice(0, MOST_FILES);
}

function stampOf(path: string): string {
  try {
    const { mtimeMs, size } = statSync(path);
    return `${mtimeMs} ${size}`;
  } catch {
    return '';
  }
}
