import { signal } from '@preact/signals';
import type { VNode } from 'preact';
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

/** Runs what the user asked for, and says why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  if (notice.value?.isError) notice.value = null;
  try {
    await action();
  } catch (error) {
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
