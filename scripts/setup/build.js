// Plain JavaScript, because it runs before anything is compiled.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, parse } from 'node:path';
import { build } from 'esbuild';
import { buildKernels } from './build-kernels.js';
import { bundlePrograms } from './bundle-programs.js';
import { BUILD_STAMP, ROOT, sourceFingerprint } from './fingerprint.js';
import { writeNotices } from './write-notices.js';

const PAGE_FOLDERS = ['client/browser/pages', 'simulator/viewer'];

/**
 * A page is an HTML file, with the script and the style sheet of the same name if it has them.
 * @param {string} folder
 */
function pagesIn(folder) {
  const files = readdirSync(join(ROOT, folder)).map((file) => parse(file));
  const pages = files.filter(({ name }) => files.some(({ base }) => base === `${name}.html`));
  return pages.map(({ base, name }) => ({ in: `${folder}/${base}`, out: name }));
}

const fingerprint = sourceFingerprint();
rmSync(join(ROOT, 'dist'), { recursive: true, force: true });

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', ROOT, '--noCheck'], { stdio: 'inherit' });
await buildKernels();
const inPrograms = await bundlePrograms();
chmodSync(join(ROOT, 'dist/scripts/roomlight.js'), 0o755);

// One split bundle, so that the pages and an experience's view share one copy of three.
const pages = await build({
  absWorkingDir: ROOT,
  entryPoints: [
    { in: 'client/browser/three.ts', out: 'three' },
    { in: 'api/view.ts', out: 'view' },
    ...PAGE_FOLDERS.flatMap(pagesIn),
  ],
  loader: { '.html': 'copy' },
  outdir: 'dist/app',
  bundle: true,
  splitting: true,
  format: 'esm',
  minify: true,
  metafile: true,
  logLevel: 'warning',
});

// Views fetch Draco's decoder only when a model needs it.
cpSync(
  join(dirname(createRequire(import.meta.url).resolve('three')), '../examples/jsm/libs/draco/gltf'),
  join(ROOT, 'dist/app/draco'),
  {
    recursive: true,
    filter: (file) => !/draco_(de|en)coder\.js$/.test(file),
  },
);

writeNotices([...inPrograms, ...Object.keys(pages.metafile.inputs)]);
writeFileSync(BUILD_STAMP, fingerprint);
