import { useEffect, useMemo, useState } from 'preact/hooks';
import type { PreviewState } from '../../../../shared/mapping/layout/preview.js';
import { get } from '../api.js';
import { overview, revision } from '../state.js';
import { attempt } from '../ui/notices.js';
import type { Move } from './mending.js';

const NO_LAYOUT: PreviewState = {
  items: [],
  seed: 0,
  isConfirmed: false,
  hasConfirmed: false,
  isProjected: false,
  props: null,
};

interface LayoutLink {
  send(action: string, body: object): Promise<void>;
  move(move: Move): void;
}

/** The master's draft of the layout. One request goes at a time, in order, and each answer is the new state. */
export function useLayout(): LayoutLink & { state: PreviewState } {
  const [state, setState] = useState<PreviewState>(NO_LAYOUT);
  const link = useMemo(() => {
    let queue = Promise.resolve();
    let waitingMove: Move | null = null;
    const enqueue = (ask: () => Promise<PreviewState>): Promise<void> => {
      const done = queue.then(ask).then(setState);
      queue = done.catch(() => {});
      return done;
    };
    const change = (action: string, body: object): Promise<PreviewState> =>
      get(`layout/${action}`, { method: 'POST', body: JSON.stringify(body) });
    return {
      read: () => enqueue(() => get('layout')),
      send: (action: string, body: object) => enqueue(() => change(action, body)),
      /** The newest move replaces one of the same item that is still waiting. */
      move(next: Move): void {
        if (waitingMove?.index === next.index) {
          Object.assign(waitingMove, next);
          return;
        }
        waitingMove = next;
        void attempt(() =>
          enqueue(() => {
            if (waitingMove === next) waitingMove = null;
            return change('move', next);
          }),
        );
      },
    };
  }, []);
  useEffect(() => void link.read().catch(() => {}), [revision.value, overview().game.experience]);
  return { ...link, state };
}
