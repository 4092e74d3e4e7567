import { withoutDepthBias } from '../../../calibration/without-depth-bias.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Site } from '../../site/site.js';
import { Ensemble } from './read-ensemble.js';
import { writeEnsemble } from './write-ensemble.js';

/** Makes a Toolkit file's solution the site's rig, in the file's own world. */
export async function importRig(path: string, site: Site): Promise<Rig> {
  const rig = (await Ensemble.read(path)).rig();
  await site.saveCalibration({ rig });
  return rig;
}

/** The site's rig as the text of a Toolkit file. */
export async function exportRig(site: Site): Promise<string> {
  const [rig, room] = [await site.requireRig(), await site.readRoom()];
  return writeEnsemble(room ? withoutDepthBias(rig, room.mesh) : rig);
}
