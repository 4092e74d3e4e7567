import { signal } from '@preact/signals';
import type { EditedShow } from '../../../../shared/protocol/library.js';
import type { ShowFile, ShowLayer, ShowScene } from '../../../../shared/shows/show-file.js';
import { get, withQuery } from '../api.js';
import { post } from '../state.js';

// The show on the screen. An edit shows here at once, and goes to the master as soon as the one before it has arrived.

export const edited = signal<EditedShow | null>(null);
export const sceneIndex = signal(0);
export const layerIndex = signal<number | null>(null);

let edits = 0;
let sending: Promise<void> | null = null;

export const sceneNow = (): ShowScene | undefined => edited.value?.show.scenes[sceneIndex.value];
export const layerNow = (): ShowLayer | undefined => sceneNow()?.layers[layerIndex.value ?? -1];

/** Takes what the master has, unless it is edited here meanwhile. */
export async function open(name: string | null): Promise<void> {
  const asked = ++edits;
  const answer = name === null ? null : await get<EditedShow>(withQuery('show', { name }));
  if (asked === edits && !sending) take(answer);
}

export function take(answer: EditedShow | null): void {
  if (JSON.stringify(answer) === JSON.stringify(edited.peek())) return;
  if (answer?.name !== edited.peek()?.name || !answer?.show.scenes[sceneIndex.peek()])
    [sceneIndex.value, layerIndex.value] = [0, null];
  edited.value = answer;
}

/** Settles when the master has it and the wall shows the chosen scene. If it is refused, the screen goes back. */
export function edit(change: (show: ShowFile, scene: ShowScene) => unknown): Promise<void> {
  const before = edited.peek() as EditedShow;
  const show = structuredClone(before.show);
  change(show, show.scenes[sceneIndex.peek()]);
  edited.value = { ...before, show };
  sending ??= send(before.name);
  return sending;
}

export const editLayer = (change: Partial<ShowLayer>): Promise<void> =>
  edit((_, { layers }) => Object.assign(layers[layerIndex.peek() ?? -1] ?? {}, change));

async function send(name: string): Promise<void> {
  try {
    for (let sent: EditedShow | null = null; sent !== edited.peek(); ) {
      sent = edited.peek() as EditedShow;
      const answer = await post<EditedShow>('show/save', { name, show: sent.show, scene: sceneIndex.peek() });
      if (sent === edited.peek()) return take(answer);
    }
  } catch (error) {
    sending = null;
    await open(name).catch(() => {});
    throw error;
  } finally {
    edits++;
    sending = null;
  }
}

export function unusedName(wanted: string, taken: (string | undefined)[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted} ${count}`;
  return name;
}

export const stemOf = (file: string): string => file.replace(/^.*\/|\.[^.]*$/g, '');
export const titleOfLayer = ({ name, media }: ShowLayer): string => name ?? stemOf(media);
