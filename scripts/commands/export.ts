import { resolve } from 'node:path';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { exportRig } from '../../server/toolkit/exchange.js';
import { type OutputOptions, printResult } from '../terminal.js';

export async function exportSite(
  options: OutputOptions & { site: string; format: 'toolkit'; out: string },
): Promise<void> {
  const file = resolve(options.out);
  await writeFilesAtomically({ [file]: await exportRig(new Site(options.site)) });
  printResult(options, { files: [file] }, file);
}
