import { extname, resolve } from 'node:path';
import { EXPORTERS } from '../../server/formats/export/export-site.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { type OutputOptions, printResult } from '../terminal.js';

export async function exportSite(
  options: OutputOptions & { site: string; format: keyof typeof EXPORTERS; out: string },
): Promise<void> {
  const file = resolve(options.out);
  const format = options.format === 'gltf' && extname(file).toLowerCase() === '.glb' ? 'glb' : options.format;
  await writeFilesAtomically({ [file]: await EXPORTERS[format](new Site(options.site)) });
  printResult(options, { files: [file] }, file);
}
