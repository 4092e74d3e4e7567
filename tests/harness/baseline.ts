import { join } from 'node:path';
import { builtPath } from '../../server/package-paths.js';

/** This command line, and that of the built clone which `ROOMLIGHT_BASELINE` names, if it is set. */
export function programsToCompare(): { label: string; program: string }[] {
  const baseline = process.env.ROOMLIGHT_BASELINE;
  return [
    { label: '', program: builtPath('scripts/roomlight.js') },
    ...(baseline ? [{ label: ', baseline', program: join(baseline, 'dist/scripts/roomlight.js') }] : []),
  ];
}
