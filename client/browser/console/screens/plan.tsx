import type { VNode } from 'preact';
import { Screen } from '../ui/parts.js';

export function PlanScreen(): VNode {
  return (
    <Screen title="Plan" lead="Find out how many units the room needs, and where they hang.">
      {null}
    </Screen>
  );
}
