import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fingerprint.js';

const SOURCES = join(ROOT, 'shared/kernels/assembly');
const CACHE = join(ROOT, 'node_modules/.cache/roomlight');
const FLAGS = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--noAssert', '--converge'];

/** @returns {Promise<Buffer>} The WebAssembly. Compiling takes seconds, so it is kept until a source changes. */
async function compile() {
  const hash = createHash('sha1').update(FLAGS.join());
  hash.update(readFileSync(join(ROOT, 'node_modules/assemblyscript/package.json')));
  for (const file of readdirSync(SOURCES).sort()) hash.update(readFileSync(join(SOURCES, file)));
  const cached = join(CACHE, `${hash.digest('hex')}.wasm`);
  if (!existsSync(cached)) {
    mkdirSync(CACHE, { recursive: true });
    const { main } = await import('assemblyscript/asc');
    const fresh = `${cached}.${process.pid}.wasm`;
    const { error, stderr } = await main(['index.ts', '--baseDir', SOURCES, '--outFile', fresh, ...FLAGS]);
    if (error) throw new Error(`The kernels do not compile.\n${stderr}`);
    renameSync(fresh, cached);
  }
  return readFileSync(cached);
}

/** Writes the module that `#kernels` names. It holds its own bytes, so Node, workers and pages load it alike. */
export async function buildKernels() {
  const bytes = `Uint8Array.from(atob('${(await compile()).toString('base64')}'), (letter) => letter.charCodeAt(0))`;
  const source = `export const instantiate = () => new WebAssembly.Instance(new WebAssembly.Module(${bytes})).exports;\n`;
  writeFileSync(join(ROOT, 'dist/kernels.js'), source);
}
