import { extname, resolve } from 'node:path';
import { type ExportFormat, exportAs } from '../../server/formats/export/export-site.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { type OutputOptions, printResult } from '../terminal.js';

export async function exportSite(
  options: OutputOptions & { site: string; format: ExportFormat; out: string },
): Promise<void> {
  const file = resolve(options.out);
  const format = options.format === 'gltf' && extname(file).toLowerCase() === '.glb' ? 'glb' : options.format;
  const site = new Site(options.site);
  const rig = await (format === 'toolkit' ? site.requireRig() : site.readRig());
  const room = await (format === 'toolkit' ? site.readRoom() : site.requireRoom());
  await writeFilesAtomically({ [file]: await exportAs(format, { rig, room }) });
  printResult(options, { files: [file] }, file);
}
