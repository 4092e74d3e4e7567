import type { Setting, SettingValues, ShaderInput, ShowLayer } from 'roomlight/game';

type Inputs = NonNullable<ShowLayer['inputs']>;

const SWAPPABLE = ['mp4', 'webm', 'png', 'jpg', 'webp'];
const ROOM_POINTS = ['touch', 'player'];

/** What staff can change about one layer. */
export interface LayerControls {
  settings: Record<string, Setting>;
  /** The labels of its shader's events, by the names of their actions. */
  events: Record<string, string>;
  /** The layer as staff have set it. `fired` counts each event's action. */
  apply(values: SettingValues, fired: Record<string, number>): ShowLayer;
}

/** `inputs` are those of the layer's shader, and null if it shows a video or a picture. */
export function controlsOf(layer: ShowLayer, name: string, inputs: ShaderInput[] | null): LayerControls {
  if (layer.controls === false) return { settings: {}, events: {}, apply: () => layer };
  if (!inputs) {
    return {
      settings: { [name]: { type: 'file', label: name, accept: SWAPPABLE, default: layer.media } },
      events: {},
      apply: (values) => ({ ...layer, media: String(values[name] || layer.media) }),
    };
  }
  const parts = inputs.map((input) => {
    const path = `${name}.${input.name}`;
    return { input, path, settings: settingsFor(input, layer.inputs?.[input.name], path, `${name}: ${input.label}`) };
  });
  const events = parts.filter(({ input }) => input.type === 'event');
  return {
    settings: Object.fromEntries(parts.flatMap(({ settings }) => settings)),
    events: Object.fromEntries(events.map(({ input, path }) => [path, `${name}: ${input.label}`])),
    apply(values, fired) {
      const set: Inputs = { ...layer.inputs };
      for (const { input, path, settings } of parts) {
        const now = settings.map(([key, setting]) => values[key] ?? setting.default);
        if (input.type === 'event') set[input.name] = fired[path] ?? 0;
        // An input that nobody has touched keeps its exact value, which a colour's text would round.
        else if (settings.some(([, setting], i) => now[i] !== setting.default))
          set[input.name] = input.type === 'point2D' ? (now as number[]) : now[0];
      }
      return { ...layer, inputs: set };
    },
  };
}

function settingsFor(
  input: ShaderInput,
  given: Inputs[string] | undefined,
  path: string,
  label: string,
): [string, Setting][] {
  const { type, options, min, max } = input;
  const numbers = [given ?? input.default].flat().map(Number);
  const ranged = (axis: number, words: string): Setting => {
    const value = numbers[axis];
    const range = min.length > 0 && {
      min: Math.min(min[axis], max[axis], value),
      max: Math.max(min[axis], max[axis], value),
    };
    return { type: 'number', label: words, default: value, ...range, ...(type === 'long' && { step: 1 }) };
  };
  if (type === 'color')
    return [
      [
        path,
        {
          type: 'text',
          label,
          maxLength: 40,
          default: typeof given === 'string' ? given.slice(0, 40) : hexOf(numbers),
        },
      ],
    ];
  if (numbers.length === 0 || !numbers.every(Number.isFinite)) return [];
  if (type === 'bool') return [[path, { type: 'boolean', label, default: numbers[0] !== 0 }]];
  if (type === 'long' && options.some(({ value }) => value === numbers[0])) {
    const labels = Object.fromEntries(options.map(({ value, label: words }) => [value, words.slice(0, 80)]));
    return [[path, { type: 'choice', label, options: options.map(({ value }) => value), labels, default: numbers[0] }]];
  }
  if (type === 'long' || type === 'float') return [[path, ranged(0, label)]];
  if (type !== 'point2D' || numbers.length !== 2 || (!given && ROOM_POINTS.includes(input.name))) return [];
  return ['x', 'y'].map((axis, i) => [`${path}.${axis}`, ranged(i, `${label}, ${axis}`)]);
}

function hexOf(color: number[]): string {
  const bytes = color.slice(0, color[3] < 1 ? 4 : 3).map((part) => Math.round(255 * Math.min(1, Math.max(0, part))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
