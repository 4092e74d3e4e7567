import type { Site } from '../../site/site.js';
import { exportRig } from '../toolkit/exchange.js';
import { writeGltf } from './gltf.js';
import { writeObj } from './obj.js';
import { writePly } from './ply.js';

const gltf = (isBinary: boolean) => async (site: Site) =>
  writeGltf(await site.requireRoom(), await site.readRig(), isBinary);

/** A site's rig or room as another tool's file, by format. */
export const EXPORTERS = {
  toolkit: exportRig,
  gltf: gltf(false),
  glb: gltf(true),
  obj: async (site: Site) => writeObj(await site.requireRoom()),
  ply: async (site: Site) => writePly(await site.requireRoom()),
};
