import type { VNode } from 'preact';
import { bandOf } from '../../../../shared/rig/error-bands.js';
import { type Problem, type ProjectorReport, verdictOf } from '../../../../shared/rig/report.js';
import { calibrate } from '../jobs.js';
import { overview, titleOf, unitOf } from '../state.js';
import { Button } from '../ui/button.js';
import { Badge, Card, Figures, Problems, VERDICT_WORDS } from '../ui/parts.js';
import { millimetres, percent } from '../words.js';

export function RedoButton({ device }: { device: string }): VNode {
  const unit = unitOf(device);
  return (
    <Button
      icon="again"
      label={`Redo ${titleOf(unit?.name ?? device)}`}
      disabled={!unit?.connected || !overview().hasRig}
      onPress={() => calibrate(unit?.name)}
    >
      Redo
    </Button>
  );
}

/** One projector's part of a report, with the problems that name it. */
export function ProjectorCard({ projector, problems }: { projector: ProjectorReport; problems: Problem[] }): VNode {
  const { name, medianMm, medianPx, p95Mm, coverage, errorMapMm } = projector;
  const own = problems.filter(({ devices }) => devices.includes(name));
  const verdict = verdictOf(own);
  return (
    <Card title={titleOf(name)} aside={<Badge tone={verdict}>{VERDICT_WORDS[verdict]}</Badge>}>
      <Figures
        figures={{
          Median: millimetres(medianMm),
          '95% within': millimetres(p95Mm),
          Pixels: medianPx?.toFixed(2) ?? '–',
          Seen: percent(coverage),
        }}
      />
      <div
        class="error-map"
        role="img"
        aria-label={`Errors across the picture, up to ${millimetres(Math.max(0, ...errorMapMm.flat().map(Number)))}`}
        style={{ '--columns': errorMapMm[0]?.length }}
      >
        {errorMapMm.flat().map((mm, i) => (
          <span key={i} style={mm === null ? {} : { background: bandOf(mm).color, color: bandOf(mm).ink }}>
            {mm === null ? '' : mm < 10 ? mm.toFixed(1) : Math.round(mm)}
          </span>
        ))}
      </div>
      <Problems problems={own} />
      <div class="row spread card-foot">
        <small class="muted">Millimetres across its picture</small>
        <RedoButton device={name} />
      </div>
    </Card>
  );
}
