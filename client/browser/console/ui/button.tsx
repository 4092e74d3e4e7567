import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { connection, latest, post } from '../state.js';
import { Icon, type IconName } from './icon.js';
import { attempt } from './notices.js';

export interface ButtonProps {
  /** While its promise is pending the button is busy, and a rejection is shown. */
  onPress(): unknown;
  children?: ComponentChildren;
  icon?: IconName;
  /** The name of a button that shows only its icon, or a fuller one than its text. */
  label?: string;
  look?: 'primary' | 'quiet' | 'danger';
  pressed?: boolean;
  disabled?: boolean;
  /** What it cannot work without. By default that is a master with no job running. */
  needs?: 'idle' | 'master' | 'nothing';
}

/** It is never really disabled, so that the keyboard's focus stays on it while it works. */
export function Button({
  onPress,
  children,
  icon,
  label,
  look,
  pressed,
  disabled,
  needs = 'idle',
}: ButtonProps): VNode {
  const [isBusy, setBusy] = useState(false);
  const isGone = needs !== 'nothing' && connection.value !== 'online';
  const isOff = isBusy || disabled || isGone || (needs === 'idle' && Boolean(latest.value?.job));
  const press = (): Promise<void> =>
    attempt(async () => {
      const work = isOff ? null : onPress();
      if (!(work instanceof Promise)) return;
      setBusy(true);
      await work.finally(() => setBusy(false));
    });
  return (
    <button
      type="button"
      class={`button ${look ?? ''} ${children ? '' : 'square'}`}
      aria-label={label}
      title={children ? undefined : label}
      aria-pressed={pressed}
      aria-disabled={isOff}
      onClick={press}
    >
      {isBusy && icon ? <span class="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** Takes a message off every console. */
export const DismissButton = ({ what }: { what: 'error' | 'clip-note' }): VNode => (
  <Button icon="close" look="quiet" label="Dismiss" needs="master" onPress={() => post('dismiss', { what })} />
);

export function NextLink({ to, children }: { to: string; children: ComponentChildren }): VNode {
  return (
    <a class="button primary" href={`#${to}`}>
      {children}
      <Icon name="next" />
    </a>
  );
}

export function FileButton(props: { accept: string; onFile(file: File): unknown; children: ComponentChildren }): VNode {
  return (
    <label class="button">
      <Icon name="upload" />
      {props.children}
      <input
        class="unseen"
        type="file"
        accept={props.accept}
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) void attempt(() => props.onFile(file));
          input.value = '';
        }}
      />
    </label>
  );
}
