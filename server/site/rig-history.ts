import { stat } from 'node:fs/promises';
import type { EarlierRig } from '../../shared/protocol/overview.js';
import { worstMedianMm } from '../../shared/rig/report.js';
import { devicesOf } from '../../shared/rig/rig.js';
import { History } from './history.js';
import { Site } from './site.js';

/** The newest first. An entry that cannot be read is listed without its figures. */
export function earlierRigs({ folder }: Site): Promise<EarlierRig[]> {
  return Promise.all(
    new History(folder).entries.map(async (entry, i) => {
      const site = new Site(entry);
      const [rig, report] = await Promise.all([site.readRig().catch(() => null), site.readReport().catch(() => null)]);
      return {
        steps: i + 1,
        replacedAt: (await stat(entry)).mtime.toISOString(),
        units: [...new Set(devicesOf(rig).map(({ unit }) => unit))],
        verdict: report?.verdict ?? null,
        medianMm: report && worstMedianMm(report),
      };
    }),
  );
}
