import { extname, resolve } from 'node:path';
import { writeGltf } from '../../server/export/gltf.js';
import { writeObj } from '../../server/export/obj.js';
import { writePly } from '../../server/export/ply.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { exportRig } from '../../server/toolkit/exchange.js';
import { type OutputOptions, printResult } from '../terminal.js';

const WRITERS = {
  toolkit: exportRig,
  gltf: async (site: Site, file: string) =>
    writeGltf(await site.requireRoom(), await site.readRig(), extname(file).toLowerCase() === '.glb'),
  obj: async (site: Site) => writeObj(await site.requireRoom()),
  ply: async (site: Site) => writePly(await site.requireRoom()),
};

export async function exportSite(
  options: OutputOptions & { site: string; format: keyof typeof WRITERS; out: string },
): Promise<void> {
  const file = resolve(options.out);
  await writeFilesAtomically({ [file]: await WRITERS[options.format](new Site(options.site), file) });
  printResult(options, { files: [file] }, file);
}
