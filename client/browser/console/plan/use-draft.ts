import { useEffect, useRef, useState } from 'preact/hooks';
import type { PlanDraft } from '../../../../shared/planning/planned-rig.js';
import { get } from '../api.js';
import { useAnswer } from '../hooks.js';
import { refresh } from '../state.js';
import { attempt } from '../ui/notices.js';

interface PlanState {
  draft: PlanDraft | null;
  isSaved: boolean;
}

export interface DraftLink extends PlanState {
  isKnown: boolean;
  /** Shows a change at once, as during a drag, without telling the master. */
  preview(draft: PlanDraft): void;
  /** Shows a change at once, and tells the master. Null goes back to the saved plan. */
  change(draft: PlanDraft | null): void;
  /** Settles once the master has every change. */
  sent(): Promise<void>;
}

/** The master's plan. While this console is changing it, an answer that is older than the change is not shown. */
export function useDraft(): DraftLink {
  const { answer } = useAnswer<PlanState>('plan');
  const [state, setState] = useState<PlanState | null>(null);
  const link = useRef({ queue: Promise.resolve(), newest: null as object | null }).current;
  const show = (next: PlanState): void =>
    setState((before) => (JSON.stringify(before) === JSON.stringify(next) ? before : next));
  useEffect(() => {
    if (answer && !link.newest) show(answer);
  }, [answer]);
  const preview = (draft: PlanDraft | null): object => {
    if (draft) show({ draft, isSaved: false });
    link.newest = {};
    return link.newest;
  };
  const change = (draft: PlanDraft | null): void => {
    const mine = preview(draft);
    const send = async (): Promise<void> => {
      if (link.newest !== mine) return;
      try {
        const stored = await get<PlanState>('plan/draft', { method: 'POST', body: JSON.stringify({ draft }) });
        await refresh();
        if (link.newest === mine) show(stored);
      } finally {
        if (link.newest === mine) link.newest = null;
      }
    };
    link.queue = link.queue.then(() => attempt(send));
  };
  return { draft: null, isSaved: false, ...state, isKnown: state !== null, preview, change, sent: () => link.queue };
}
