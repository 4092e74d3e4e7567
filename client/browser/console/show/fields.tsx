import type { VNode } from 'preact';
import type { Room } from '../../../../shared/room/room.js';
import { Field } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { sentenceCase } from '../words.js';

interface NumberProps {
  label: string;
  value: number | undefined;
  min?: number;
  step?: number;
  /** What an empty field means. */
  placeholder?: string;
  onChange(value: number | undefined): unknown;
}

export function NumberField({ label, value, onChange, ...limits }: NumberProps): VNode {
  return (
    <Field label={label}>
      <input
        type="number"
        step="any"
        {...limits}
        value={value ?? ''}
        onChange={({ currentTarget: input }) =>
          attempt(() => onChange(input.value === '' ? undefined : input.valueAsNumber))
        }
      />
    </Field>
  );
}

/** Every word that a layer or a touch can name a place by, with what to call it. */
export function placesOf({ surfaces, tags }: Room): Record<string, string> {
  return Object.fromEntries([
    ...surfaces.map(({ id, areaM2 }) => [id, `${id}, ${areaM2.toFixed(1)} m²`]),
    ...surfaces.map(({ label }) => [label, `Every ${label === 'other' ? 'other surface' : label}`]),
    ...tags.filter(({ label }) => !label).map(({ name }) => [name, `Tag: ${sentenceCase(name)}`]),
    ['all', 'Everything'],
  ]);
}
