import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../shared/errors.js';

export interface Question {
  title: string;
  body: ComponentChildren;
  /** The word on the button that goes ahead. */
  action: string;
  isDangerous?: boolean;
  /** Gets the fields in `body`. If it fails, the dialog stays open and says why. `closed` fires when it is left. */
  onConfirm(fields: FormData, closed: AbortSignal): unknown;
}

const question = signal<Question | null>(null);

export function ask(next: Question): void {
  question.value = next;
}

export const Dialog = (): VNode | null => question.value && <OpenDialog {...question.value} />;

function OpenDialog({ title, body, action, isDangerous, onConfirm }: Question): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState({ isBusy: false, error: '' });
  const [closing] = useState(() => new AbortController());
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const confirm = async (form: HTMLFormElement): Promise<void> => {
    setState({ isBusy: true, error: '' });
    try {
      await onConfirm(new FormData(form), closing.signal);
      dialog.current?.close();
    } catch (error) {
      setState({ isBusy: false, error: messageOf(error) });
    }
  };
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={() => {
        closing.abort();
        question.value = null;
      }}
    >
      <form
        class="stack"
        onInput={() => state.error && setState({ ...state, error: '' })}
        onSubmit={(event) => {
          event.preventDefault();
          if (!state.isBusy) void confirm(event.currentTarget);
        }}
      >
        <h2 id={id}>{title}</h2>
        {body}
        {state.error && (
          <p class="error-text" role="alert">
            {state.error}
          </p>
        )}
        <div class="row end">
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={`button ${isDangerous ? 'danger' : 'primary'}`} aria-disabled={state.isBusy}>
            {state.isBusy && <span class="spinner" />}
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
