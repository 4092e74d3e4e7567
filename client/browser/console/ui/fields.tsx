import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../../../shared/math/scalar.js';
import { attempt } from './notices.js';

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child.
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface NumberProps {
  label: string;
  value: number | undefined;
  range: [min: number, max: number, step: number];
  /** For a field that may be left empty. */
  blank?: { meaning: string; onBlank(): void };
  /** Called with each number in range as it is typed. On leaving the field, any other is brought into range. */
  onChange(value: number): void;
}

/** For a number that this console keeps. It shows what has been typed, however often the screen is drawn meanwhile. */
export function NumberField({ label, value, range: [min, max, step], blank, onChange }: NumberProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const tidy = (number: number): number => Number((step * Math.round(number / step)).toFixed(6));
  const isTyping = useRef(false);
  const lastTyped = useRef(value);
  const show = (number: number | undefined): void => {
    if (input.current) input.current.value = number === undefined ? '' : String(tidy(number));
  };
  useLayoutEffect(() => {
    // Any other value was set by another control, such as a tap on the room.
    if (value !== lastTyped.current) isTyping.current = false;
    lastTyped.current = value;
    if (!isTyping.current) show(value);
  }, [value]);
  return (
    <Field label={label}>
      <input
        ref={input}
        type="number"
        {...{ min, max, step }}
        placeholder={blank?.meaning}
        onInput={({ currentTarget: { valueAsNumber: typed, value: text, validity } }) => {
          isTyping.current = true;
          if (typed >= min && typed <= max) {
            lastTyped.current = tidy(typed);
            onChange(lastTyped.current);
          } else if (blank && text === '' && !validity.badInput) {
            lastTyped.current = undefined;
            blank.onBlank();
          }
        }}
        onBlur={({ currentTarget: { valueAsNumber: typed } }) => {
          const settled = isTyping.current && Number.isFinite(typed) ? tidy(clamp(typed, min, max)) : value;
          isTyping.current = false;
          if (settled !== undefined && settled !== value) onChange(settled);
          show(settled);
        }}
      />
    </Field>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange(value: NoInfer<T>): unknown;
}

/** One of a few, all in view. */
export function Segments<T extends string>({ label, options, ...props }: ChoiceProps<T>): VNode {
  const [value, onChange] = useEagerValue(props.value, props.onChange);
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

export function Select<T extends string>({ label, options, ...props }: ChoiceProps<T>): VNode {
  const [value, onChange] = useEagerValue(props.value, props.onChange);
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {(Object.keys(options) as T[]).map((option) => (
          <option key={option} value={option}>
            {options[option]}
          </option>
        ))}
      </select>
    </Field>
  );
}

/**
 * Shows what the user has just set until the master has it, and the master's value otherwise. One change is on its way
 * at a time, and the newest replaces any that waits.
 */
function useEagerValue<T>(value: T, send: (value: T) => unknown): [T, (value: T) => void] {
  const [eager, setEager] = useState<{ value: T } | null>(null);
  const waiting = useRef<{ value: T } | null>(null);
  const set = async (next: T): Promise<void> => {
    const isSending = waiting.current !== null;
    waiting.current = { value: next };
    setEager(waiting.current);
    if (isSending) return;
    for (let sent: { value: T } | null = null; sent !== waiting.current; ) {
      const newest: { value: T } = waiting.current;
      sent = newest;
      await attempt(() => send(newest.value));
    }
    waiting.current = null;
    setEager(null);
  };
  return [eager ? eager.value : value, set];
}

export function Check(props: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(on: boolean): unknown;
}): VNode {
  const [checked, set] = useEagerValue(props.checked, props.onChange);
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => set(event.currentTarget.checked)} />
      <span>
        {props.label}
        {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

interface SliderProps {
  label: string;
  value: number;
  range: [min: number, max: number, step: number];
  format(value: number): string;
  onChange(value: number): unknown;
}

export function Slider({ label, range: [min, max, step], format, ...props }: SliderProps): VNode {
  const [value, set] = useEagerValue(props.value, props.onChange);
  return (
    <div class="slider">
      <span aria-hidden="true">{label}</span>
      <input
        type="range"
        {...{ min, max, step, value }}
        aria-label={label}
        aria-valuetext={format(value)}
        style={{ '--filled': `${(100 * (value - min)) / (max - min)}%` }}
        onInput={(event) => set(event.currentTarget.valueAsNumber)}
      />
      <b aria-hidden="true">{format(value)}</b>
    </div>
  );
}
