import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.js';
import { get } from './api.js';
import { connection, revision } from './state.js';

/** A route's answer, asked for again whenever anyone changes anything. */
export function useAnswer<T>(path: string): { answer: T | null; error: string | null } {
  const [state, setState] = useState<{ answer: T | null; error: string | null }>({ answer: null, error: null });
  useEffect(() => {
    let isCurrent = true;
    get<T>(path).then(
      (answer) => isCurrent && setState({ answer, error: null }),
      (error: unknown) => isCurrent && setState(({ answer }) => ({ answer, error: messageOf(error) })),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, revision.value, connection.value]);
  return state;
}

/** Repeats `step`, one run at a time, while the component is there and the page is in front. */
export function useRepeat(pauseMs: number, step: () => Promise<unknown>): void {
  const newest = useRef(step);
  newest.current = step;
  useEffect(() => {
    let isMounted = true;
    void (async () => {
      while (isMounted) {
        if (!document.hidden) await newest.current().catch(() => {});
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
      }
    })();
    return () => {
      isMounted = false;
    };
  }, [pauseMs]);
}
