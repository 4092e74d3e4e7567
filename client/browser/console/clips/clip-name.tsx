import type { VNode } from 'preact';
import { Field } from '../ui/fields.js';

/** The field of a dialog that asks for a clip's name. */
export const ClipName = ({ label, name }: { label: string; name?: string }): VNode => (
  <Field label={label}>
    <input name="name" required maxLength={60} autocomplete="off" defaultValue={name} />
  </Field>
);

export const clipNameIn = (fields: FormData): string => String(fields.get('name')).trim();
