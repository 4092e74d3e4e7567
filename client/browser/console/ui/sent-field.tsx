import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Field } from './fields.js';
import { attempt } from './notices.js';

type Box = HTMLInputElement & HTMLTextAreaElement;

interface SentFieldProps {
  label: string;
  /** The master's. */
  value: string | number;
  /** Called when the writer is done. Its promise settles once `value` has followed. */
  send(text: string): unknown;
  multiline?: boolean;
  attributes: {
    min?: number;
    max?: number;
    step?: number | 'any';
    required?: boolean;
    maxLength?: number;
    dir?: 'auto';
  };
}

/** A box for something that the master keeps. What is typed stays, with the focus, until the master has taken it. */
export function SentField({ label, value, send, multiline, attributes }: SentFieldProps): VNode {
  const box = useRef<Box>(null);
  const typed = useRef<string | null>(null);
  const [outcome, setOutcome] = useState({ isUnsaved: false });
  useLayoutEffect(() => {
    if (box.current && typed.current === null && box.current.value !== String(value)) box.current.value = String(value);
  });
  const sending = useRef<string | null>(null);
  const finish = async (): Promise<void> => {
    const text = typed.current;
    if (text === null || text === sending.current) return;
    sending.current = text;
    let isUnsaved = true;
    await attempt(async () => {
      if (!box.current?.checkValidity()) throw new Error(`${label}: ${box.current?.validationMessage}`);
      await send(text);
      isUnsaved = false;
    });
    if (sending.current === text) sending.current = null;
    if (typed.current !== text) return;
    if (!isUnsaved) typed.current = null;
    setOutcome({ isUnsaved });
  };
  const common = {
    ...attributes,
    ref: box,
    'aria-invalid': outcome.isUnsaved,
    onInput({ currentTarget }: { currentTarget: { value: string } }): void {
      typed.current = currentTarget.value;
    },
    // A browser sees no change in typing the old value again, although the master's may have moved meanwhile.
    onChange: finish,
    onBlur: finish,
    onKeyDown: ({ key }: KeyboardEvent) => key === 'Enter' && !multiline && finish(),
  };
  return (
    <Field label={outcome.isUnsaved ? `${label} (not saved)` : label}>
      {typeof value === 'number' ? (
        <input type="number" {...common} />
      ) : multiline ? (
        <textarea rows={4} {...common} />
      ) : (
        <input {...common} />
      )}
    </Field>
  );
}
