import { Site } from '../../server/site/site.js';
import { solveSavedCapture } from '../../server/solve/saved-capture.js';
import { type OutputOptions, printReport, say } from '../terminal.js';

export async function solve(capture: string, options: OutputOptions & { site: string }): Promise<void> {
  const site = new Site(options.site);
  const report = await solveSavedCapture(capture, site, say);
  printReport(options, report);
  say(
    report.verdict === 'fail'
      ? `Nothing in ${site.folder} was changed.`
      : `Saved the capture, the rig and the room in ${site.folder}.`,
  );
}
