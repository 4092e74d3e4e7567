import { resolve } from 'node:path';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { SiteModel } from '../../server/site/site-model.js';
import { InputError } from '../../shared/errors.js';
import { assess, surveyOf } from '../../shared/planning/assess.js';
import { HANGING_HEADINGS, hangingRow } from '../../shared/planning/hanging.js';
import { planUnits } from '../../shared/planning/plan-units.js';
import { draftOf, type PlanDraft, rigOf } from '../../shared/planning/planned-rig.js';
import { type PlanRequest, planRequestSchema } from '../../shared/planning/request.js';
import { HOW_TO_HANG, hangingSheet } from '../../shared/planning/sheet.js';
import { coverageRows, figureRows, headlineOf } from '../../shared/planning/summary.js';
import type { Room } from '../../shared/room/room.js';
import { describeProblem, type OutputOptions, printResult, say, table } from '../terminal.js';

export interface PlanOptions extends OutputOptions, Partial<PlanRequest> {
  site: string;
  save?: boolean;
  saved?: boolean;
  sheet?: string;
}

/** Says each step of the search once. */
export function planAloud(room: Room, request: Partial<PlanRequest>): PlanDraft {
  let last = '';
  return planUnits(room, planRequestSchema.parse(request), (message) => {
    if (message !== last) say(message);
    last = message;
  });
}

export async function plan(options: PlanOptions): Promise<void> {
  const site = new Site(options.site);
  const room = await site.readRoom();
  if (!room)
    throw new InputError(
      `${site.folder} has no room to plan. Give it one with "roomlight import FILE" or "roomlight sample NAME" first.`,
    );
  // Before the search, which takes a while.
  if (options.save) await SiteModel.edit(options.site, async (model) => model.requireNoRig());
  const draft = options.saved ? await savedDraft(site) : planAloud(room, options);
  const result = assess(surveyOf(room, draft.request.room), draft).plan;
  if (options.sheet) await writeFilesAtomically({ [resolve(options.sheet)]: hangingSheet(room, draft) });
  if (options.save) await SiteModel.edit(options.site, (model) => model.savePlan(rigOf(draft)));
  const sections = [
    `${headlineOf(draft)}.`,
    table([HANGING_HEADINGS, ...result.units.map(hangingRow)]),
    HOW_TO_HANG,
    table(coverageRows(result)),
    table(figureRows(result)),
    ...result.problems.map(describeProblem),
  ];
  printResult(options, result, sections.join('\n\n'));
  if (room.plan.rooms.length > 1 && !draft.request.room)
    say(
      `This is the largest of ${room.plan.rooms.length} rooms. --room chooses another, from the list of "roomlight room".`,
    );
  if (options.sheet) say(`The hanging sheet is ${resolve(options.sheet)}. Open it in a browser to print it.`);
  if (options.save) say(`The plan is saved. See it play with: roomlight demo --site "${options.site}"`);
}

async function savedDraft(site: Site): Promise<PlanDraft> {
  const draft = draftOf(await site.readRig());
  if (!draft) throw new InputError(`${site.folder} has no saved plan. Make one with --save.`);
  return draft;
}
