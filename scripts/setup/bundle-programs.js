// Loading hundreds of modules one by one takes longer than most commands do, so what starts often is bundled.
import { build } from 'esbuild';
import { ROOT } from './fingerprint.js';

/** Each replaces the compiler's file of the same name. A game's process shares `api/game` with the game. */
const PROGRAMS = [
  'scripts/roomlight',
  'server/show/game/game-process',
  'server/show/game/watchdog',
  'server/show/library/trial-process',
  'server/show/layout/layout-worker',
  'server/show/game/check-process',
  'server/jobs/solve/solve-worker',
  'server/jobs/solve/room-worker',
  'server/jobs/solve/stand-in-worker',
  'client/node/unit-worker',
  'api/game',
];
/** Plain JavaScript that is slow to load. Every other package stays where npm put it. */
const BUNDLED_PACKAGES = /^(zod|ml-matrix|three-mesh-bvh|fast-xml-parser|polygon-clipping)(\/|$)/;

/** @type {import('esbuild').Plugin} */
const leavePackages = {
  name: 'leave-packages',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      const isTheirs = importer.includes('node_modules', ROOT.length) && path !== 'three';
      return kind === 'entry-point' || isTheirs || BUNDLED_PACKAGES.test(path) ? null : { path, external: true };
    }),
};

/** @returns {Promise<string[]>} The files that went into the bundles. */
export async function bundlePrograms() {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: PROGRAMS.map((path) => ({ in: `./${path}.ts`, out: path })),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    plugins: [leavePackages],
    metafile: true,
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}
