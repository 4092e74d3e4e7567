import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../server/package-paths.js';

const DATA_FOLDER = resolve(PACKAGE_ROOT, process.env.ROOMLIGHT_DATA ?? '../shared/data');

/** Real recordings belong to other people, and are not in the repository. */
export const hasRecordedData = existsSync(DATA_FOLDER);

export const recorded = (path: string): string => join(DATA_FOLDER, path);
