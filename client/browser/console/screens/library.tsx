import type { VNode } from 'preact';
import { Screen } from '../ui/parts.js';

export function LibraryScreen(): VNode {
  return (
    <Screen title="Library" lead="Install, update and remove experiences.">
      {null}
    </Screen>
  );
}
