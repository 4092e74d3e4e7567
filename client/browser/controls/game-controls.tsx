import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  type ActionWords,
  type ChoiceSetting,
  type Declaration,
  defaultOf,
  type FileSetting,
  MAX_TEXT_LENGTH,
  type NumberSetting,
  type Setting,
  type SettingValue,
  STAFF_WORDS,
  type StaffWords,
  type TextSetting,
} from '../../../shared/game/controls.js';
import { type ControlsReport, endingsFor } from '../../../shared/protocol/library.js';
import { Check, Segments, Select, Slider } from '../console/ui/fields.js';
import { attempt } from '../console/ui/notices.js';
import { SentField } from '../console/ui/sent-field.js';

// A game's controls, drawn from what it declares. The staff page, the console and the dev page share them.

export interface ControlsProps {
  controls: Pick<ControlsReport, 'declaration' | 'settings'>;
  send(change: { settings?: Record<string, SettingValue>; action?: string }): unknown;
}

interface SettingProps<S, Value> {
  setting: S;
  label: string;
  value: Value;
  set(value: SettingValue): unknown;
}

/** More options, or longer ones, do not fit side by side on a phone. */
const SIDE_BY_SIDE = { options: 4, letters: 30 };

export const wordsOf = ({ words }: Declaration): StaffWords => ({ ...STAFF_WORDS, ...words });

/** `roundTime` and `round-time` become "Round time". */
export const spelledOut = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[-_]+/g, ' ')
    .replace(/^./u, (first) => first.toUpperCase());

export function Actions({ controls, send, isRunning }: ControlsProps & { isRunning: boolean }): VNode | null {
  const { actions, language } = controls.declaration;
  const [busy, setBusy] = useState<string | null>(null);
  const press = async (action: string, { confirm: question }: ActionWords): Promise<void> => {
    // The browser's own dialog has its buttons in the user's language.
    if (!isRunning || busy === action || (question && !confirm(question))) return;
    setBusy(action);
    await attempt(() => send({ action }));
    setBusy(null);
  };
  if (Object.keys(actions).length === 0) return null;
  return (
    <div class="game-actions" lang={language}>
      {Object.entries(actions).map(([name, words]) => (
        <button
          key={name}
          type="button"
          class="button"
          dir="auto"
          aria-disabled={!isRunning || busy === name}
          onClick={() => press(name, words)}
        >
          {words.label ?? spelledOut(name)}
        </button>
      ))}
    </div>
  );
}

/** Without `upload`, a file setting takes the name of an asset. */
export function SettingFields(props: ControlsProps & { upload?(name: string, file: File): unknown }): VNode {
  const { controls, send, upload } = props;
  const { declaration } = controls;
  const fieldFor = (name: string, setting: Setting): VNode => {
    const value = controls.settings[name];
    const common = {
      label: setting.label ?? spelledOut(name),
      set: (next: SettingValue) => send({ settings: { [name]: next } }),
    };
    if (setting.type === 'choice') return <ChoiceField {...common} setting={setting} value={value} />;
    if (setting.type === 'number')
      return <NumberField {...common} setting={setting} value={Number(value)} language={declaration.language} />;
    if (setting.type === 'boolean')
      return <Check label={common.label} checked={value === true} onChange={common.set} />;
    if (setting.type === 'text') return <TextField {...common} setting={setting} value={String(value)} />;
    if (!upload) return <TextField {...common} setting={{ type: 'text' }} value={String(value)} />;
    const words = wordsOf(declaration);
    return (
      <FileField
        {...common}
        setting={setting}
        value={String(value)}
        words={words}
        upload={(file) => upload(name, file)}
      />
    );
  };
  return (
    <div class="game-settings" lang={declaration.language}>
      {Object.entries(declaration.settings).map(([name, setting]) => (
        <div key={name} dir="auto">
          {fieldFor(name, setting)}
          {setting.hint && <small>{setting.hint}</small>}
        </div>
      ))}
    </div>
  );
}

function ChoiceField({
  setting: { options, labels = {} },
  label,
  value,
  set,
}: SettingProps<ChoiceSetting, SettingValue>): VNode {
  const texts = options.map((option) => (Object.hasOwn(labels, option) ? labels[option] : String(option)));
  // By their places, since an object would sort options that are numbers.
  const choice = {
    label,
    options: Object.fromEntries(texts.entries()),
    value: String(options.indexOf(value as string)),
    onChange: (place: string) => set(options[Number(place)]),
  };
  if (options.length > SIDE_BY_SIDE.options || texts.join('').length > SIDE_BY_SIDE.letters)
    return <Select {...choice} />;
  return (
    <div class="field">
      <span aria-hidden="true">{label}</span>
      <Segments {...choice} />
    </div>
  );
}

function NumberField(props: SettingProps<NumberSetting, number> & { language?: string }): VNode {
  const { setting, label, value, set, language } = props;
  const { min, max, step, unit = '' } = setting;
  if (min !== undefined && max !== undefined && min < max) {
    const isWhole = max - min > 1 && [min, max, defaultOf(setting)].every(Number.isInteger);
    const format = (number: number): string => `${new Intl.NumberFormat(language).format(number)} ${unit}`.trim();
    const range: [number, number, number] = [min, max, step ?? (isWhole ? 1 : (max - min) / 100)];
    return <Slider label={label} value={value} range={range} format={format} onChange={set} />;
  }
  return (
    <SentField
      label={unit ? `${label} (${unit})` : label}
      value={value}
      attributes={{ min, max, step: step ?? 'any', required: true }}
      send={(text) => set(Number(text))}
    />
  );
}

function TextField({ setting, label, value, set }: SettingProps<TextSetting, string>): VNode {
  const attributes = { maxLength: setting.maxLength ?? MAX_TEXT_LENGTH, dir: 'auto' as const };
  return <SentField label={label} value={value} multiline={setting.multiline} attributes={attributes} send={set} />;
}

function FileField(
  props: SettingProps<FileSetting, string> & { words: StaffWords; upload(file: File): unknown },
): VNode {
  const { setting, label, value, set, words, upload } = props;
  const [isBusy, setBusy] = useState(false);
  const take = async (input: HTMLInputElement): Promise<void> => {
    const file = input.files?.[0];
    if (!file) return;
    setBusy(true);
    await attempt(() => upload(file));
    setBusy(false);
    input.value = '';
  };
  return (
    <div class="field">
      <span>{label}</span>
      <div class="row">
        <label class="button">
          {isBusy && <span class="spinner" />}
          {words.chooseFile}
          <input
            class="unseen"
            type="file"
            aria-label={`${label}: ${words.chooseFile}`}
            accept={endingsFor(setting)
              .map((ending) => `.${ending}`)
              .join()}
            onChange={(event) => take(event.currentTarget)}
          />
        </label>
        <span class="file-name">{value.replace(/^.*\/([\da-f]{8}-)?/, '')}</span>
        {value !== defaultOf(setting) && (
          <button type="button" class="button quiet" onClick={() => attempt(() => set(defaultOf(setting)))}>
            {words.removeFile}
          </button>
        )}
      </div>
    </div>
  );
}
