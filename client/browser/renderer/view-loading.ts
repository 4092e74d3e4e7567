import { messageOf } from '../../../shared/errors.js';
import { ViewHost } from '../view/view-host.js';
import type { ViewDefinition } from '../view-definition.js';

/** More than this many different errors of one view are not reported. */
const MAX_REPORTS = 50;

/** Something that went wrong in an experience's view. The rest of the view goes on. */
export interface ViewError {
  /** `load`, `assets`, `surfaces`, `scene`, `kinds.NAME`, `events.NAME`, `shader` or `drawing`; or `room`, for what only does not fit. */
  where: string;
  message: string;
  /** Its lines are those of the compiled view.js. */
  stack: string;
}

/** Passes each error on once, since a view repeats its mistakes in every frame. */
export function reporterTo(onError: (error: ViewError) => void): ViewHost['report'] {
  const reported = new Set<string>();
  return (where, error) => {
    const message = messageOf(error);
    if (reported.size >= MAX_REPORTS || reported.has(where + message)) return;
    reported.add(where + message);
    onError({ where, message, stack: (error as Error | null)?.stack ?? message });
  };
}

let lastLoad: Promise<unknown> = Promise.resolve();

/** One at a time, because a view's top-level code asks the current host for assets. */
export function loadView(url: string, host: ViewHost): Promise<ViewDefinition> {
  const loading = lastLoad.then(async () => {
    ViewHost.current = host;
    try {
      const { default: view } = await import(url);
      if (view && typeof view === 'object') return view;
      throw new Error('The view must have "export default defineView({ … })".');
    } catch (error) {
      host.report('load', error);
      return {};
    }
  });
  lastLoad = loading;
  return loading;
}
