import { escapeHtml } from '../html.js';
import type { Room } from '../room/room.js';
import { metres } from '../words.js';
import { assess, surveyOf } from './assess.js';
import { Drawing } from './drawing.js';
import { HANGING_HEADINGS, hangingRow } from './hanging.js';
import { mapsOf, type PlanMap } from './maps.js';
import { type PlanDraft, SENSOR_DROP_M } from './planned-rig.js';
import { coverageRows, figureRows, headlineOf } from './summary.js';

const STYLE = `
  body { max-width: 52rem; margin: 1.5rem auto; padding: 0 1rem; background: #fff; color: #14171f; font: 14px/1.45 system-ui, sans-serif; print-color-adjust: exact; }
  h1 { margin: 0; font-size: 1.5rem; } h2 { margin: 1.2rem 0 0.3rem; font-size: 1.1rem; } p { margin: 0.4rem 0; }
  table { width: 100%; margin: 0.6rem 0; border-collapse: collapse; } th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid #c9ced8; text-align: left; }
  section, tr { break-inside: avoid; } .warning { padding-left: 0.7rem; border-left: 4px solid #e09a1c; }
  ul { display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem; margin: 0; padding: 0; list-style: none; } li i { display: inline-block; width: 0.8em; height: 0.8em; margin-right: 0.35em; }
  svg { display: block; width: 100%; max-height: 29rem; } svg circle { fill: #14171f; stroke: #fff; stroke-width: 2; }
  svg text { font-size: 20px; text-anchor: middle; dominant-baseline: central; } svg .number { fill: #fff; font-size: 16px; font-weight: 700; }
  .outline { fill: none; stroke: #14171f; stroke-width: 3; } .aim { stroke: #14171f; stroke-width: 5; stroke-linecap: round; } .tape { stroke: #c2372a; stroke-width: 1.5; stroke-dasharray: 7 5; }`;

const cells = (tag: string, texts: string[]): string =>
  `<tr>${texts.map((text) => `<${tag}>${escapeHtml(text)}</${tag}>`).join('')}</tr>`;
const table = (headings: string[], rows: string[][]): string =>
  `<table>${cells('th', headings)}${rows.map((row) => cells('td', row)).join('')}</table>`;

export const HOW_TO_HANG = `Places and heights are of the projector’s lens. Hang the projector upside down with its rows level, and the sensor upright, ${metres(SENSOR_DROP_M)} below the lens. Left and right are as seen from behind the unit. A few centimetres and a degree or two make little difference, since calibration measures the rest.`;

/** One page to print, which needs no network: where each unit hangs, and the maps. */
export function hangingSheet(room: Room, draft: PlanDraft): string {
  const survey = surveyOf(room, draft.request.room);
  const assessment = assess(survey, draft);
  const { plan } = assessment;
  const drawing = new Drawing(survey, assessment);
  const [headings, ...shares] = coverageRows(plan);
  const warnings = plan.problems.map(
    ({ message, remedy }) => `<p class="warning"><b>${escapeHtml(message)}</b> ${escapeHtml(remedy)}</p>`,
  );
  const section = (map: PlanMap): string => {
    const legend = map.legend.map(
      ({ name, color }) => `<li><i style="background:${color}"></i>${escapeHtml(name)}</li>`,
    );
    return `<section><h2>${escapeHtml(map.title)}</h2><ul>${legend.join('')}</ul>${drawing.map(map)}</section>`;
  };
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>Roomlight hanging sheet</title><style>${STYLE}</style>
<h1>Hanging sheet</h1>
<p>${escapeHtml(headlineOf(draft))}.</p>
${drawing.places()}
<p>The room is seen from above, with its walls folded outwards. Each unit points the way that it faces, and the dashed lines are the tapes.</p>
${table(HANGING_HEADINGS, plan.units.map(hangingRow))}
<p>${HOW_TO_HANG}</p>
${warnings.join('\n')}
<section><h2>What to expect</h2>
<p>These figures are worked out from data sheets and the room’s model. Nothing has been measured.</p>
${table(headings, shares)}
${table([], figureRows(plan))}</section>
${Object.values(mapsOf(draft.request)).map(section).join('\n')}
</html>
`;
}
