import { mistakeInControls } from './control-mistakes.js';
import type { Settings } from './controls.js';
import type { GameDefinition, Kinds } from './definition.js';

/** Whether each field of a definition is keyed by kind. */
const IS_BY_KIND: Record<keyof GameDefinition, boolean> = {
  state: false,
  kinds: false,
  inputs: false,
  props: false,
  title: false,
  summary: false,
  language: false,
  words: false,
  settings: false,
  saved: false,
  actions: false,
  onSetting: false,
  start: false,
  tick: false,
  onHit: true,
  onTouch: false,
  onShot: false,
  onBall: false,
  onBody: true,
  physics: true,
  onImpact: true,
  triggers: true,
};

/** Declares a game's logic, which runs once, on the master. */
export function defineGame<
  State extends object,
  K extends Kinds,
  Asked extends 'ball' = never,
  const S extends Settings = Record<never, never>,
  Saved extends object = object,
>(
  definition: GameDefinition<State, K, Asked, S, Saved> & { inputs?: Asked[] },
): GameDefinition<State, K, never, S, Saved> {
  const mistake = mistakeIn(definition) ?? mistakeInControls(definition);
  if (mistake) throw new Error(mistake);
  return definition;
}

/** The first thing in a definition that would silently do nothing, or null. A game is compiled without checking its types. */
function mistakeIn(definition: { kinds?: object; inputs?: unknown; onBall?: unknown }): string | null {
  const { inputs = [], onBall } = definition;
  if (!Array.isArray(inputs) || inputs.some((input) => input !== 'ball'))
    return `inputs is ${JSON.stringify(inputs)}, but can only be ['ball']. Every game gets touches, stomps and shots.`;
  if (onBall && inputs.length === 0) return "onBall never runs unless the game has inputs: ['ball'].";
  const kinds = Object.keys(definition.kinds ?? {});
  for (const [field, value] of Object.entries(definition)) {
    if (!Object.hasOwn(IS_BY_KIND, field))
      return `A game has no "${field}". Choose from: ${Object.keys(IS_BY_KIND).join(', ')}.`;
    const named = IS_BY_KIND[field as keyof GameDefinition] ? Object.keys(value ?? {}) : [];
    const stray = named.find((kind) => !kinds.includes(kind));
    if (stray !== undefined) return `${field} names "${stray}", which is not in the game's kinds.`;
    const waiting = asyncPart(value, field, 2);
    if (waiting) return `${waiting} is async, but a game cannot wait. Use game.every, or keep a time in state.`;
  }
  return null;
}

function asyncPart(value: unknown, path: string, depth: number): string | undefined {
  if (typeof value === 'function') return value.constructor.name === 'AsyncFunction' ? path : undefined;
  if (depth === 0 || typeof value !== 'object' || value === null) return undefined;
  return Object.entries(value)
    .map(([key, part]) => asyncPart(part, `${path}.${key}`, depth - 1))
    .find(Boolean);
}
