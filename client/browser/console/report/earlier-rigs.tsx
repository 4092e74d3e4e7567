import type { VNode } from 'preact';
import type { EarlierRig } from '../../../../shared/protocol/overview.js';
import { useAnswer } from '../hooks.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { announce } from '../ui/notices.js';
import { Badge, Card, VERDICT_WORDS } from '../ui/parts.js';
import { counted, millimetres } from '../words.js';

const dateOf = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function EarlierRigs(): VNode | null {
  const earlier = useAnswer<{ earlier: EarlierRig[] }>('history').answer?.earlier ?? [];
  if (earlier.length === 0) return null;
  const goBack = async (steps: number): Promise<void> => {
    await post('rollback', { steps });
    announce('The earlier calibration is in use. The one it replaced is first in the list.');
  };
  return (
    <Card title="Earlier calibrations">
      <p class="subtitle">
        Going back brings back that calibration with its room, and keeps the present one here. Your tags stay as they
        are now, unless that room lies elsewhere, as before a levelling.
      </p>
      <ul class="list">
        {earlier.map(({ steps, replacedAt, units, verdict, medianMm }) => (
          <li key={steps}>
            <span>
              In use until {dateOf(replacedAt)}
              <small>
                {counted(units.length, 'unit')}
                {medianMm !== null && ` · within ${millimetres(medianMm)}`}
              </small>
            </span>
            {verdict && <Badge tone={verdict}>{VERDICT_WORDS[verdict]}</Badge>}
            <Button icon="undo" label={`Go back ${counted(steps, 'calibration')}`} onPress={() => goBack(steps)}>
              Go back
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
