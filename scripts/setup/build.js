// Plain JavaScript, because it runs before anything is compiled.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { BUILD_STAMP, ROOT, sourceFingerprint } from './fingerprint.js';

const fingerprint = sourceFingerprint();
rmSync(join(ROOT, 'dist'), { recursive: true, force: true });

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', ROOT, '--noCheck'], { stdio: 'inherit' });
chmodSync(join(ROOT, 'dist/scripts/roomlight.js'), 0o755);

// One split bundle, so that the pages and an experience's view share one copy of three.
await build({
  absWorkingDir: ROOT,
  entryPoints: [
    { in: 'client/browser/three.ts', out: 'three' },
    { in: 'api/view.ts', out: 'view' },
    { in: 'client/browser/pages/projector.ts', out: 'projector' },
    { in: 'client/browser/pages/projector.html', out: 'projector' },
    { in: 'client/browser/pages/home.html', out: 'home' },
    { in: 'client/browser/pages/still.ts', out: 'still' },
    { in: 'client/browser/pages/still.html', out: 'still' },
    { in: 'simulator/viewer/demo.ts', out: 'demo' },
    { in: 'simulator/viewer/demo.html', out: 'demo' },
    { in: 'simulator/viewer/demo.css', out: 'demo' },
  ],
  loader: { '.html': 'copy' },
  outdir: 'dist/app',
  bundle: true,
  splitting: true,
  format: 'esm',
  minify: true,
  logLevel: 'warning',
});

writeFileSync(BUILD_STAMP, fingerprint);
