import { InputError } from '../errors.js';

// What a game offers to the people who run it: settings, actions, and its own words for them.

export const MAX_TEXT_LENGTH = 2000;

interface Labelled {
  /** What staff read in place of its name. */
  label?: string;
  /** A line under the label. */
  hint?: string;
}

export interface ChoiceSetting extends Labelled {
  type: 'choice';
  options: readonly (string | number)[];
  /** What staff read in place of each option. */
  labels?: Readonly<Record<string, string>>;
  /** The first option unless given. */
  default?: string | number;
}

export interface NumberSetting extends Labelled {
  type: 'number';
  min?: number;
  max?: number;
  /** A value is rounded to a whole number of these, counted from `min`. */
  step?: number;
  /** Shown after the number. */
  unit?: string;
  /** `min`, or else 0, unless given. */
  default?: number;
}

export interface BooleanSetting extends Labelled {
  type: 'boolean';
  default?: boolean;
}

export interface TextSetting extends Labelled {
  type: 'text';
  /** 2000 at most, and unless given. */
  maxLength?: number;
  /** Gives staff a box with several lines. */
  multiline?: boolean;
  default?: string;
}

/** Its value is a name for a view's `texture`, `model` or sound: one of the assets, a file from staff, or '' for none. */
export interface FileSetting extends Labelled {
  type: 'file';
  /** The endings that staff may upload, such as `['png', 'jpg']`. Any picture, sound, video or model unless given. */
  accept?: readonly string[];
  default?: string;
}

export type Setting = ChoiceSetting | NumberSetting | BooleanSetting | TextSetting | FileSetting;
export type Settings = Readonly<Record<string, Setting>>;
export type SettingValue = string | number | boolean;

type ValueOf<S extends Setting> = S extends ChoiceSetting
  ? S['options'][number]
  : S extends NumberSetting
    ? number
    : S extends BooleanSetting
      ? boolean
      : string;
export type SettingValues<S extends Settings = Settings> = { readonly [Name in keyof S]: ValueOf<S[Name]> };

export interface ActionWords {
  /** What staff read in place of its name. */
  label?: string;
  /** A question that staff must answer first. */
  confirm?: string;
}

export type Action<G> = ((game: G) => void) | (ActionWords & { run(game: G): void });

/** The staff page's own words. */
export const STAFF_WORDS = {
  playing: 'Now playing',
  starting: 'Starting',
  paused: 'Paused',
  stopped: 'Stopped',
  busy: 'The room is being checked',
  failed: 'It has stopped, and will try again',
  start: 'Start',
  stop: 'Stop',
  restart: 'Restart',
  settings: 'Settings',
  volume: 'Volume',
  blackout: 'Blackout',
  games: 'Choose a game',
  chooseFile: 'Choose a file',
  removeFile: 'Remove',
  warming: 'The projectors are warming up.',
  unseen: 'No projector is online, so the room shows nothing.',
  dark: 'Blackout is on, so the room shows nothing.',
  offline: 'No connection to the room. Trying again.',
};
export type StaffWords = typeof STAFF_WORDS;

/** How a game introduces itself. */
export interface Introduction {
  /** Its name in lists. The folder's name unless given. */
  title?: string;
  /** A sentence under the title. */
  summary?: string;
  /** The language of its words, as a tag such as `de` or `pt-BR`. */
  language?: string;
  /** Replaces the staff page's own words while this game is chosen. */
  words?: Partial<StaffWords>;
}

/** All that a page needs to draw a game's controls, as plain data. */
export interface Declaration extends Introduction {
  settings: Settings;
  actions: Record<string, ActionWords>;
}

/** What outlasts a run of a game. */
export interface Kept {
  /** Those that someone has set. They may be from another version of the game. */
  settings: Record<string, SettingValue>;
  saved: object;
}

export const NO_CONTROLS: Declaration = { settings: {}, actions: {} };

export function declarationOf(
  definition: Introduction & { settings?: Settings; actions?: Record<string, Action<never>> },
): Declaration {
  const { title, summary, language, words, settings = {}, actions = {} } = definition;
  const worded = Object.entries(actions).map(([name, action]) => [
    name,
    typeof action === 'function' ? {} : { label: action.label, confirm: action.confirm },
  ]);
  return { title, summary, language, words, settings, actions: Object.fromEntries(worded) };
}

/** The setting or the action of this name. */
export function declared<T>(all: Readonly<Record<string, T>>, what: 'setting' | 'action', name: string): T {
  if (Object.hasOwn(all, name)) return all[name];
  const names = Object.keys(all).join(', ');
  throw new InputError(`There is no ${what} "${name}". ${names ? `Choose from: ${names}.` : 'The game has none.'}`);
}

/** What a value must be to fit a setting, or null if it fits. */
export function misfitOf(setting: Setting, value: unknown): string | null {
  if (setting.type === 'choice')
    return setting.options.includes(value as string) ? null : `one of ${setting.options.join(', ')}`;
  if (setting.type === 'boolean') return typeof value === 'boolean' ? null : 'true or false';
  if (setting.type === 'number') {
    const { min, max } = setting;
    const fits =
      typeof value === 'number' && Number.isFinite(value) && value >= (min ?? value) && value <= (max ?? value);
    return fits
      ? null
      : `a number${min === undefined ? '' : ` from ${min}`}${max === undefined ? '' : ` up to ${max}`}`;
  }
  const longest = (setting.type === 'text' && setting.maxLength) || MAX_TEXT_LENGTH;
  if (typeof value === 'string' && value.length <= longest) return null;
  return setting.type === 'file' ? 'the name of a file' : `a text of up to ${longest} characters`;
}

/** Changes to settings as the game will get them. Throws if one of them does not fit. */
export function checkedChanges(settings: Settings, changes: Record<string, unknown>): Record<string, SettingValue> {
  const checked = Object.entries(changes).map(([name, value]) => {
    const setting = declared(settings, 'setting', name);
    const misfit = misfitOf(setting, value);
    if (misfit) throw new InputError(`"${name}" must be ${misfit}, not ${JSON.stringify(value)?.slice(0, 60)}.`);
    return [name, setting.type === 'number' ? onStep(setting, value as number) : value];
  });
  return Object.fromEntries(checked);
}

function onStep({ min = 0, max = Number.POSITIVE_INFINITY, step }: NumberSetting, value: number): number {
  return step ? Math.min(max, Number((min + step * Math.round((value - min) / step)).toPrecision(12))) : value;
}

export function defaultOf(setting: Setting): SettingValue {
  if (setting.default !== undefined) return setting.default;
  if (setting.type === 'choice') return setting.options[0];
  if (setting.type === 'number') return setting.min ?? Math.min(0, setting.max ?? 0);
  return setting.type === 'boolean' ? false : '';
}

/** A value that no longer fits its setting, as after an update, gives way to the default. */
export function valuesOf(settings: Settings, set: Kept['settings']): Record<string, SettingValue> {
  return Object.fromEntries(
    Object.entries(settings).map(([name, each]) => [name, misfitOf(each, set[name]) ? defaultOf(each) : set[name]]),
  );
}
