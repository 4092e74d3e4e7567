import type { VNode } from 'preact';
import type { ShaderInput } from '../../../../shared/shows/isf-header.js';
import { mediaKindOf } from '../../../../shared/shows/media.js';
import { isRoomImage, isRoomPoint, type RoomImage, type RoomPoint } from '../../../../shared/shows/room-inputs.js';
import type { ShowLayer } from '../../../../shared/shows/show-file.js';
import { Check, Field, NumberField, Select, Slider } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { editLayer, layerNow } from './draft.js';

type Value = NonNullable<ShowLayer['inputs']>[string];

const IMAGES: Record<RoomImage, string> = {
  silhouettes: 'People’s silhouettes',
  touches: 'Touches',
  edges: 'The room’s edges',
};
const POINTS: Record<RoomPoint | '', string> = {
  '': 'Stays put',
  touch: 'Follows touches',
  player: 'Follows a person',
};

const hexOf = (color: number[]): string =>
  `#${[0, 1, 2]
    .map((i) =>
      Math.round(255 * Math.min(1, Math.max(0, color[i] ?? 0)))
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

export function ShaderInputs({
  inputs,
  layer,
  files,
}: {
  inputs: ShaderInput[];
  layer: ShowLayer;
  files: string[];
}): VNode {
  return (
    <>
      {inputs.map((input) => (
        <InputField key={input.name} input={input} given={layer.inputs?.[input.name]} files={files} />
      ))}
    </>
  );
}

function InputField({ input, given, files }: { input: ShaderInput; given?: Value; files: string[] }): VNode | null {
  const { name, label, type, options, min, max } = input;
  const set = (value: Value): Promise<void> => editLayer({ inputs: { ...layerNow()?.inputs, [name]: value } });
  const choose = (value: Value): Promise<void> => attempt(() => set(value));
  const numbers = given === undefined || typeof given === 'string' ? input.default : [given].flat().map(Number);
  const numberField = (axis: number, words: string, onChange: (value: number) => unknown): VNode =>
    min[axis] < max[axis] ? (
      <Slider
        label={words}
        value={numbers[axis]}
        range={[min[axis], max[axis], type === 'long' ? 1 : (max[axis] - min[axis]) / 200]}
        format={(value) => `${Number(value.toPrecision(3))}`}
        onChange={onChange}
      />
    ) : (
      <NumberField
        label={words}
        value={numbers[axis]}
        range={[-1e6, 1e6, 0.001]}
        onChange={(value) => attempt(() => onChange(value))}
      />
    );
  if (type === 'bool') return <Check label={label} checked={numbers[0] !== 0} onChange={set} />;
  if (type === 'long' && options.length > 0) {
    const choices = Object.fromEntries(options.map((option) => [option.value, option.label]));
    return (
      <Select label={label} options={choices} value={`${numbers[0]}`} onChange={(value) => choose(Number(value))} />
    );
  }
  if (type === 'long' || type === 'float') return numberField(0, label, set);
  if (type === 'color') {
    return (
      <Field label={label}>
        <input
          type="color"
          value={typeof given === 'string' ? given.slice(0, 7) : hexOf(numbers)}
          onInput={({ currentTarget }) => choose(currentTarget.value)}
        />
      </Field>
    );
  }
  if (type === 'image') {
    const pictures = files.filter((file) => ['image', 'video'].includes(mediaKindOf(file) ?? ''));
    const choices = { '': 'Nothing', ...IMAGES, ...Object.fromEntries(pictures.map((file) => [file, file])) };
    return (
      <Select<string>
        label={label}
        options={choices}
        value={`${given ?? (isRoomImage(name) ? name : '')}`}
        onChange={choose}
      />
    );
  }
  if (type !== 'point2D') return null;
  const follows = [given ?? name].find(isRoomPoint) ?? '';
  const place = [numbers[0] ?? 0, numbers[1] ?? 0];
  return (
    <>
      <Select label={label} options={POINTS} value={follows} onChange={(value) => choose(value || place)} />
      {!follows &&
        ['x', 'y'].map((axis, i) => numberField(i, `${label}, ${axis}`, (value) => set(place.with(i, value))))}
    </>
  );
}
