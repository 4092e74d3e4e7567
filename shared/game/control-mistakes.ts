import { defaultOf, MAX_TEXT_LENGTH, misfitOf, type Setting, STAFF_WORDS } from './controls.js';

type Fields = Record<string, 'string' | 'number' | 'boolean' | 'function' | 'object' | 'any'>;

const MOST_CONTROLS = 64;
const LONGEST_WORDS = 300;
const LABELLED: Fields = { type: 'string', label: 'string', hint: 'string', default: 'any' };
const SETTING_FIELDS: Record<Setting['type'], Fields> = {
  choice: { ...LABELLED, options: 'object', labels: 'object' },
  number: { ...LABELLED, min: 'number', max: 'number', step: 'number', unit: 'string' },
  boolean: LABELLED,
  text: { ...LABELLED, maxLength: 'number', multiline: 'boolean' },
  file: { ...LABELLED, accept: 'object' },
};
const ACTION_FIELDS: Fields = { label: 'string', confirm: 'string', run: 'function' };
const DEFINITION_FIELDS: Fields = {
  title: 'string',
  summary: 'string',
  language: 'string',
  words: 'object',
  settings: 'object',
  actions: 'object',
  saved: 'object',
};

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const texts = (names: readonly unknown[]): Fields => Object.fromEntries(names.map((name) => [name, 'string']));

function isLanguage(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length === 1;
  } catch {
    return false;
  }
}

/** The first thing that is wrong with a definition's words, settings or actions, or null. */
export function mistakeInControls(definition: object): string | null {
  const own = Object.entries(definition).filter(([field]) => Object.hasOwn(DEFINITION_FIELDS, field));
  const given: Record<string, unknown> = Object.fromEntries(own);
  const mistake = mistakeInFields(given, DEFINITION_FIELDS, '');
  if (mistake) return mistake;
  const [settings, actions] = [given.settings, given.actions].map((each) => Object.entries(each ?? {}));
  if (settings.length + actions.length > MOST_CONTROLS)
    return `A game has at most ${MOST_CONTROLS} settings and actions.`;
  const mistakes = [
    isLanguage(String(given.language ?? 'en')) ? null : 'language must be a tag such as "de" or "pt-BR".',
    mistakeInFields(given.words ?? {}, texts(Object.keys(STAFF_WORDS)), 'words'),
    ...settings.map(([name, setting]) => mistakeInSetting(setting, `settings.${name}`)),
    ...actions.map(([name, action]) => mistakeInAction(action, `actions.${name}`)),
  ];
  return mistakes.find(Boolean) ?? null;
}

function mistakeInFields(object: object, fields: Fields, path: string): string | null {
  for (const [field, value] of Object.entries(object)) {
    if (!Object.hasOwn(fields, field))
      return `${path} has no "${field}". Choose from: ${Object.keys(fields).join(', ')}.`;
    const [type, name] = [fields[field], path ? `${path}.${field}` : field];
    if (value === undefined || type === 'any') continue;
    if (typeof value !== type || value === null || (type === 'number' && !Number.isFinite(value)))
      return `${name} must be ${{ string: 'text', object: 'an object' }[type as string] ?? `a ${type}`}.`;
    if (type === 'string' && value.length > LONGEST_WORDS) return `${name} is over ${LONGEST_WORDS} characters.`;
  }
  return null;
}

function mistakeInAction(action: unknown, path: string): string | null {
  if (typeof action === 'function') return null;
  if (!isObject(action) || !action.run) return `${path} must be a function, or { label, run }.`;
  return mistakeInFields(action, ACTION_FIELDS, path);
}

function mistakeInSetting(given: unknown, path: string): string | null {
  if (!isObject(given) || !Object.hasOwn(SETTING_FIELDS, String(given.type)))
    return `${path} needs a type. Choose from: ${Object.keys(SETTING_FIELDS).join(', ')}.`;
  const setting = given as unknown as Setting;
  const mistake = mistakeInFields(setting, SETTING_FIELDS[setting.type], path) ?? mistakeInLimits(setting, path);
  if (mistake) return mistake;
  const misfit = misfitOf(setting, defaultOf(setting));
  return misfit && `${path}.default must be ${misfit}.`;
}

function mistakeInLimits(setting: Setting, path: string): string | null {
  const isListOf = (list: unknown, ...types: string[]): boolean =>
    Array.isArray(list) && list.length > 0 && list.every((each) => types.includes(typeof each));
  if (setting.type === 'choice')
    return isListOf(setting.options, 'string', 'number')
      ? mistakeInFields(setting.labels ?? {}, texts(setting.options), `${path}.labels`)
      : `${path}.options must be a list of texts or numbers.`;
  if (setting.type === 'file' && setting.accept && !isListOf(setting.accept, 'string'))
    return `${path}.accept must be a list of endings, such as ['png', 'jpg'].`;
  if (setting.type === 'text' && (setting.maxLength ?? 0) > MAX_TEXT_LENGTH)
    return `${path}.maxLength may be at most ${MAX_TEXT_LENGTH}.`;
  if (setting.type !== 'number') return null;
  const { min, max, step = 1 } = setting;
  if (min !== undefined && max !== undefined && min > max) return `${path}.min is above its max.`;
  return step > 0 ? null : `${path}.step must be above 0.`;
}
