import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.js';
import { get } from './api.js';
import { connection, followers, revision } from './state.js';

/** A route's answer, asked for again whenever anyone changes anything. A `post` waits for it. */
export function useAnswer<T>(path: string): { answer: T | null; error: string | null } {
  const [state, setState] = useState<{ answer: T | null; error: string | null }>({ answer: null, error: null });
  const follow = useMemo(() => {
    let newest = { occasion: '', done: Promise.resolve() };
    return (): Promise<void> => {
      const occasion = `${revision.peek()} ${connection.peek()}`;
      if (occasion === newest.occasion) return newest.done;
      const isCurrent = (): boolean => newest.done === done && followers.has(follow);
      const done = get<T>(path).then(
        (answer) => void (isCurrent() && setState({ answer, error: null })),
        (error: unknown) => void (isCurrent() && setState(({ answer }) => ({ answer, error: messageOf(error) }))),
      );
      newest = { occasion, done };
      return done;
    };
  }, [path]);
  useEffect(() => {
    followers.add(follow);
    void follow();
    return () => void followers.delete(follow);
  }, [follow, revision.value, connection.value]);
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
