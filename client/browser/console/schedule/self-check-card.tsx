import type { VNode } from 'preact';
import type { ProjectorShift, Schedule, SelfCheckReport } from '../../../../shared/protocol/schedule.js';
import { useAnswer } from '../hooks.js';
import { runJob } from '../jobs.js';
import { overview, post, titleOf } from '../state.js';
import { Button } from '../ui/button.js';
import { Check } from '../ui/fields.js';
import { Badge, Card } from '../ui/parts.js';

function shiftInWords({ state, shiftPx }: ProjectorShift): string {
  if (state === 'unseen') return 'Not seen';
  return `${state === 'steady' ? 'In place' : 'Shifted'}${shiftPx === null ? '' : `, ${shiftPx.toFixed(1)} px`}`;
}

export function SelfCheckCard({ schedule }: { schedule: Schedule }): VNode {
  const check = useAnswer<{ check: SelfCheckReport | null }>('self-check').answer?.check;
  return (
    <Card title="Self-check">
      <p class="subtitle">A few seconds of stripes show whether each projector is still in place.</p>
      <div>
        <Check
          label="Check before opening"
          checked={schedule.checksBeforeOpening}
          onChange={(checksBeforeOpening) => post('schedule', { checksBeforeOpening })}
        />
        <Check
          label="Let the room mend itself"
          hint="If nobody is there, a shifted unit is calibrated again."
          checked={schedule.mayMend}
          onChange={(mayMend) => post('schedule', { mayMend })}
        />
      </div>
      {check && (
        <ul class="list">
          {check.projectors.map((projector) => (
            <li key={projector.name}>
              <span>
                {titleOf(projector.name)}
                <small>
                  {new Date(check.at).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' })}
                </small>
              </span>
              <Badge tone={projector.state === 'steady' ? 'pass' : 'warn'}>{shiftInWords(projector)}</Badge>
            </li>
          ))}
        </ul>
      )}
      <Button icon="stripes" disabled={!overview().hasRig} onPress={() => runJob('self-check')}>
        Check now
      </Button>
    </Card>
  );
}
