import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('roomlight/package.json'));

/** A built file. Workers and pages run from the build, whether the code that starts them does or not. */
export const builtPath = (path: string): string => join(PACKAGE_ROOT, 'dist', path);

export const packageVersion = (): string => createRequire(import.meta.url)('roomlight/package.json').version;
