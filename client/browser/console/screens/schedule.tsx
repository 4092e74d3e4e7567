import type { VNode } from 'preact';
import { Screen } from '../ui/parts.js';

export function ScheduleScreen(): VNode {
  return (
    <Screen title="Schedule" lead="Say what plays when, and when the projectors are off.">
      {null}
    </Screen>
  );
}
