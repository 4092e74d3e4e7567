import { resolve } from 'node:path';
import { solveSavedCapture } from '../../server/jobs/solve/saved-capture.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { SiteModel } from '../../server/site/site-model.js';
import { withCaptureAt } from '../field-test/field-file.js';
import { type OutputOptions, printReport, say } from '../terminal.js';

export async function solve(
  capture: string,
  options: OutputOptions & { site: string; without: string[]; report?: string; threads?: number },
): Promise<void> {
  const site = new Site(options.site);
  const { report, page } = await withCaptureAt(capture, (path) =>
    SiteModel.edit(site.folder, (model) =>
      solveSavedCapture(path, model, { without: options.without, threads: options.threads, onProgress: say }),
    ),
  );
  printReport(options, report);
  if (report.verdict === 'fail')
    say(`Nothing in ${site.folder} was changed. To go on without a device, add --without NAME.`);
  else say(`Saved the capture, the rig and the room. The report is ${site.path('report.html')}.`);
  if (options.report) await writeFilesAtomically({ [resolve(options.report)]: page });
}
