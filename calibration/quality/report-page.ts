import { escapeHtml } from '../../shared/html.js';
import { bandOf } from '../../shared/rig/error-bands.js';
import type { CalibrationReport, LinkReport, Problem, ProjectorReport, Verdict } from '../../shared/rig/report.js';

const HEADLINES: Record<Verdict, string> = {
  pass: 'Pass: the calibration is good.',
  warn: 'Warning: the calibration is usable, but read the notes below.',
  fail: 'Failed: this calibration was not saved, and any earlier one still stands.',
};
const STYLE = `
  body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; background: #0b0e14; color: #e8ecf4; font: 1rem/1.5 system-ui, sans-serif; }
  h1 { font-size: 1.5rem; } h2 { margin-top: 2rem; font-size: 1.15rem; } h3, p { margin: 0.2rem 0; } h3 { font-size: 1rem; }
  .pass, .warn, .fail, article { margin: 0.6rem 0; padding: 0.7rem 1rem; border-radius: 8px; background: #151a25; overflow-wrap: anywhere; }
  .pass { border-left: 6px solid #3fbf7f; } .warn { border-left: 6px solid #ffc861; } .fail { border-left: 6px solid #ff6b5a; }
  .cards { display: grid; gap: 0 0.8rem; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); }
  .map { width: 100%; margin-top: 0.5rem; table-layout: fixed; font-size: 0.72rem; } .map td { height: 1.5rem; padding: 0; text-align: center; }
  th, td { padding: 0.1rem 1.2rem 0.1rem 0; text-align: left; } .note { color: #9aa4b8; font-size: 0.88rem; }
  svg { width: 100%; max-width: 36rem; } svg text { fill: #e8ecf4; font-size: 13px; text-anchor: middle; paint-order: stroke; stroke: #0b0e14; stroke-width: 5px; }`;

const list = (names: string[]): string => names.map(escapeHtml).join(', ');

/** A report as one page that needs no network. */
export function reportPage(
  { verdict, problems, projectors, overlaps, links }: CalibrationReport,
  sensors: string[],
): string {
  const overlapRows = overlaps.map(
    ({ projectors: pair, medianMm, p95Mm }) =>
      `<tr><td>${list(pair)}</td><td>${medianMm} mm</td><td>${p95Mm} mm</td></tr>`,
  );
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Roomlight calibration report</title><style>${STYLE}</style>
<h1 class="${verdict}">${HEADLINES[verdict]}</h1>
${problems.map(problemCard).join('\n')}
<h2>Projectors</h2>
<p class="note">Each map is the projector’s picture. A cell is the median miss on the surface in millimetres, from points that the fit did not use. No sensor saw the empty ones.</p>
<div class="cards">${projectors.map(projectorCard).join('\n')}</div>
${overlaps.length > 0 ? `<h2>Double image</h2><table><tr><th>Projectors</th><th>Median</th><th>95th percentile</th></tr>${overlapRows.join('')}</table>` : ''}
<h2>Overlaps between sensors</h2>
<p class="note">A number counts the patches of light that both sensors saw. Solid lines hold the room together; dashed ones add checks.</p>
${overlapGraph(sensors, links)}
</html>
`;
}

function problemCard({ severity, code, devices, message, remedy }: Problem): string {
  return `<section class="${severity}"><h3>${severity === 'fail' ? 'Failed' : 'Warning'}: ${list(devices)} <span class="note">${escapeHtml(code)}</span></h3><p>${escapeHtml(message)}</p><p><b>What to do:</b> ${escapeHtml(remedy)}</p></section>`;
}

function projectorCard({
  name,
  medianMm,
  medianPx,
  p95Mm,
  coverage,
  uncertainty,
  errorMapMm,
}: ProjectorReport): string {
  if (!uncertainty) return `<article><h3>Projector ${escapeHtml(name)}</h3><p>Not solved in this run.</p></article>`;
  const cell = (mm: number | null): string =>
    mm === null
      ? '<td style="background:#0b0e14"></td>'
      : `<td style="background:${bandOf(mm).color};color:${bandOf(mm).ink}">${mm < 10 ? mm.toFixed(1) : Math.round(mm)}</td>`;
  return `<article><h3>Projector ${escapeHtml(name)}</h3><p>${medianMm} mm (${medianPx} px) at the median, ${p95Mm} mm at the 95th percentile</p>
<p class="note">${Math.round(100 * coverage)}% seen. Focal length ±${uncertainty.focalPercent}%, centre ±${uncertainty.centrePx} px, position ±${uncertainty.positionMm} mm.</p>
<table class="map">${errorMapMm.map((row) => `<tr>${row.map(cell).join('')}</tr>`).join('')}</table></article>`;
}

function overlapGraph(sensors: string[], links: LinkReport[]): string {
  const placeOf = (name: string): number[] => {
    const angle = (2 * Math.PI * sensors.indexOf(name)) / sensors.length;
    return [Math.round(260 - 200 * Math.cos(angle)), Math.round(170 - 130 * Math.sin(angle))];
  };
  const edges = links.map(({ sensors: pair, inliers, inSpanningTree }) => {
    const [[x1, y1], [x2, y2]] = pair.map(placeOf);
    const stroke = inSpanningTree ? 'stroke="#ffc861" stroke-width="3"' : 'stroke="#69738a" stroke-dasharray="5 5"';
    return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" ${stroke}/><text x="${0.6 * x1 + 0.4 * x2}" y="${0.6 * y1 + 0.4 * y2}">${inliers}</text>`;
  });
  const nodes = sensors.map((name) => {
    const [x, y] = placeOf(name);
    return `<circle cx="${x}" cy="${y}" r="9" fill="#e8ecf4"/><text x="${x}" y="${y + (y > 170 ? 26 : -16)}">${escapeHtml(name)}</text>`;
  });
  return `<svg viewBox="0 0 520 340" role="img" aria-label="Which sensors overlap">${edges.join('')}${nodes.join('')}</svg>`;
}
