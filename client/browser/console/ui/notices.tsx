import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { messageOf } from '../../../../shared/errors.js';
import { Icon } from './icon.js';

const NEWS_MS = 5000;

const notice = signal<{ text: string; isError: boolean } | null>(null);

/** Good news leaves by itself, unless it takes some reading. */
export function announce(text: string, { stays = false } = {}): void {
  const news = { text, isError: false };
  notice.value = news;
  if (stays) return;
  setTimeout(() => {
    if (notice.value === news) notice.value = null;
  }, NEWS_MS);
}

/** An error is about the situation in which it arose, and goes when that changes. */
export function useErrorsUntil(situation: unknown[]): void {
  useLayoutEffect(clearError, [JSON.stringify(situation)]);
}

function clearError(): void {
  if (notice.peek()?.isError) notice.value = null;
}

/** Runs what the user asked for, and says why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  clearError();
  try {
    await action();
  } catch (error) {
    // The failure may have changed the situation, and that is drawn first.
    await new Promise((resolve) => setTimeout(resolve));
    notice.value = { text: messageOf(error), isError: true };
  }
}

export function Notice(): VNode {
  const shown = notice.value;
  return (
    <div class="toast-place" aria-live="assertive">
      {shown && (
        <div class={`toast ${shown.isError ? 'fail' : 'pass'}`}>
          <Icon name={shown.isError ? 'fail' : 'pass'} />
          <p>{shown.text}</p>
          <button
            type="button"
            class="button quiet square"
            aria-label="Dismiss"
            onClick={() => {
              notice.value = null;
            }}
          >
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
