import { Packr } from 'msgpackr';
import { messageOf } from '../../../shared/errors.js';
import type { PreviewRoom, PreviewState } from '../../../shared/mapping/layout/preview.js';
import { LayoutScene, lookOf } from '../layout/layout-scene.js';
import { listenForMending, type Move } from '../layout/mending.js';

/** What fits in one request to the master. */
const MAX_FILE_BYTES = 48 * 1024;
const SEEDS = 2 ** 31;

const element = <T extends HTMLElement = HTMLButtonElement>(id: string): T => document.getElementById(id) as T;

let state: PreviewState = { items: [], seed: 0, isConfirmed: false, isProjected: false };
let chosen = -1;
let scene: LayoutScene | undefined;
let waitingMove: Move | null = null;
let queue = Promise.resolve();

async function request(path: string, body?: object): Promise<Response> {
  const response = await fetch(`/api/layout${path}`, body && { method: 'POST', body: JSON.stringify(body) }).catch(
    () => {
      throw new Error('The master does not answer. Check that it is running, then try again.');
    },
  );
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** One request at a time, in order, and each answer is the new state. */
function act(ask: () => Promise<Response>): void {
  queue = queue.then(async () => {
    try {
      state = await (await ask()).json();
      element('error').textContent = '';
    } catch (error) {
      element('error').textContent = messageOf(error);
    }
    show();
  });
}

/** The newest move replaces one of the same item that is still waiting. */
function move(next: Move): void {
  if (waitingMove?.index === next.index) {
    Object.assign(waitingMove, next);
    return;
  }
  waitingMove = next;
  act(() => {
    if (waitingMove === next) waitingMove = null;
    return request('/move', next);
  });
}

function choose(index: number): void {
  chosen = index;
  show();
}

const redCount = (): number => state.items.filter(({ valid }) => !valid).length;
const redWords = (): string => (redCount() === 1 ? '1 item is not valid.' : `${redCount()} items are not valid.`);

function promptText(): string {
  if (state.items.length === 0) return 'Open a layout file, or try an example.';
  if (redCount() > 0)
    return `${state.isConfirmed ? 'Stored with the site. ' : ''}${redWords()} Drag each red box to a better place.`;
  return state.isConfirmed
    ? 'This layout is stored with the site.'
    : 'Every item is valid. Confirm to store the layout.';
}

function show(): void {
  const { items, isConfirmed, isProjected } = state;
  scene?.show(items, chosen);
  Object.assign(element('prompt'), { textContent: promptText(), className: redCount() > 0 ? 'invalid' : '' });
  element('shuffle').disabled = element('project').disabled = items.length === 0;
  element('confirm').disabled = items.length === 0 || isConfirmed;
  element('project').ariaPressed = String(isProjected);
  const hadFocus = element('items').contains(document.activeElement);
  const rows = items.map((item, index) => {
    const button = Object.assign(document.createElement('button'), {
      className: `item ${lookOf(item)}`,
      textContent: item.name,
      ariaPressed: String(index === chosen),
      onclick: () => choose(index),
    });
    if (!item.valid) button.append(Object.assign(document.createElement('small'), { textContent: item.reason }));
    const row = document.createElement('li');
    row.append(button);
    return { row, button, isRed: !item.valid };
  });
  element('items').replaceChildren(...rows.toSorted((a, b) => Number(b.isRed) - Number(a.isRed)).map(({ row }) => row));
  if (hadFocus) rows[chosen]?.button.focus();
}

function propose(source: () => Promise<object>, seed: number): void {
  chosen = -1;
  act(async () => request('/propose', { ...(await source()), seed }));
}

async function contentsOf(file: File): Promise<object> {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is over ${MAX_FILE_BYTES / 1024} KB. Use "roomlight place --save" for it.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return { file: { name: file.name, text: new TextDecoder(encoding).decode(bytes) } };
}

const [files, examples, dialog] = [
  element<HTMLInputElement>('file'),
  element<HTMLSelectElement>('example'),
  element<HTMLDialogElement>('still-red'),
];
files.onchange = () => {
  const file = files.files?.[0];
  if (file) propose(() => contentsOf(file), 1);
  files.value = examples.value = '';
};
examples.onchange = () => {
  const example = examples.value;
  if (example) propose(async () => ({ example }), 1);
  examples.blur();
};
element('shuffle').onclick = () => propose(async () => ({}), (state.seed + 1) % SEEDS);
element('project').onclick = () => act(() => request('/project', { on: !state.isProjected }));
element('confirm').onclick = async () => {
  await queue;
  if (redCount() === 0) return act(() => request('/confirm', {}));
  element('still-red-text').textContent = `${redWords()} Games are told so, and may leave out what is red.`;
  dialog.returnValue = '';
  dialog.showModal();
};
dialog.onclose = () => {
  if (dialog.returnValue === 'confirm') act(() => request('/confirm', { despiteRed: true }));
};

act(async () => {
  const room: PreviewRoom = new Packr({ moreTypes: true }).unpack(
    new Uint8Array(await (await request('/room')).arrayBuffer()),
  );
  const canvas = element<HTMLCanvasElement>('room');
  scene = new LayoutScene(canvas, element('labels'), room);
  listenForMending(canvas, scene, { items: () => state.items, chosen: () => chosen, choose, move });
  const listed: { examples: string[] } = await (await request('/examples')).json();
  examples.append(...listed.examples.map((name) => new Option(name)));
  return request('');
});
