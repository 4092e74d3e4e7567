import { withoutDepthBias } from '../../../calibration/without-depth-bias.js';
import { InputError } from '../../../shared/errors.js';
import type { SiteContents } from '../../../shared/protocol/overview.js';
import { writeEnsemble } from '../toolkit/write-ensemble.js';
import { writeGltf } from './gltf.js';
import { writeObj } from './obj.js';
import { writePly } from './ply.js';

export type ExportFormat = 'toolkit' | 'gltf' | 'glb' | 'obj' | 'ply';

function missing(what: string): never {
  throw new InputError(`The site has no ${what}. Calibrate, or run "roomlight solve CAPTURE --site DIR", first.`);
}

/** A site's rig or room as another tool's file. */
export async function exportAs(format: ExportFormat, { rig, room }: SiteContents): Promise<string | Uint8Array> {
  if (format === 'toolkit') return rig ? writeEnsemble(room ? withoutDepthBias(rig, room.mesh) : rig) : missing('rig');
  if (!room) return missing('room');
  if (format === 'obj') return writeObj(room);
  return format === 'ply' ? writePly(room) : writeGltf(room, rig, format === 'glb');
}
