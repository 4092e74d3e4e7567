import type { GameReplica } from '../../../shared/game/state.js';
import { type DevFault, type DevStatus, MOST_OWN_PLAYERS } from '../../../shared/protocol/dev.js';

const TOAST_MS = 6000;
const MOST_STATE_CHARACTERS = 2000;
const RECENT_EVENTS = 5;
const FAULT_TITLES: Record<DevFault['source'], string> = {
  build: 'It does not build',
  game: 'The game has stopped',
  view: 'The view has failed',
};

export const element = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

function make(tag: string, text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function showStatus(status: DevStatus | null): void {
  const [state, words] = !status
    ? ['away', 'Not connected']
    : status.fault
      ? ['fault', FAULT_TITLES[status.fault.source]]
      : status.isPaused
        ? ['paused', 'Paused']
        : ['live', 'Live'];
  Object.assign(element('status'), { textContent: words, className: state });
  if (!status) return;
  document.title = `${status.experience} · Roomlight`;
  write('name', status.experience);
  write('pause', status.isPaused ? 'Resume' : 'Pause');
  element<HTMLInputElement>('bots').checked = status.hasBots;
  showOptions('rooms', status.rooms, status.rooms.indexOf(status.room));
  const { count, chosen } = status.players;
  showOptions(
    'player',
    Array.from({ length: count }, (_, i) => `Player ${i + 1}`),
    chosen,
  );
  element('player').hidden = element('remove-player').hidden = count === 1;
  element('add-player').hidden = count === MOST_OWN_PLAYERS;
  showFault(status.fault);
}

function showOptions(id: string, names: string[], chosen: number): void {
  const list = element<HTMLSelectElement>(id);
  // Replacing the options would close the list while someone chooses from it.
  if (list.selectedIndex !== chosen || list.length !== names.length)
    list.replaceChildren(...names.map((name, i) => new Option(name, name, false, i === chosen)));
}

function showFault(fault: DevFault | null): void {
  element('fault').hidden = !fault;
  if (!fault) return;
  write('fault-place', fault.file ? `${fault.file}:${fault.line}` : FAULT_TITLES[fault.source]);
  write('fault-message', fault.message);
  const rows = fault.excerpt.map(({ line, text }) =>
    make('span', `${String(line).padStart(4)}  ${text}`, line === fault.line ? 'at' : ''),
  );
  element('fault-source').replaceChildren(...rows);
}

/** Returns a frame for each projector's picture. */
export function listProjectors(projectors: { name: string; lens: { width: number; height: number } }[]): HTMLElement[] {
  const frames = projectors.map(({ name, lens }) => {
    const frame = make('li', '');
    frame.style.aspectRatio = `${lens.width} / ${lens.height}`;
    frame.append(make('span', name));
    return frame;
  });
  element('projectors').replaceChildren(...frames);
  return frames;
}

export function showGame(game: GameReplica, time: number, exactFields: DevStatus['exactFields'] = {}): void {
  const seconds = game.revision > 0 ? Math.max(0, time) : 0;
  // In a pause, each step of a tick shows.
  const digits = game.pausedAt === null ? 1 : 3;
  write('time', `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(3 + digits, '0')}`);
  const fields = Object.entries(game.state).map(
    ([name, value]) =>
      `${name}: ${Object.hasOwn(exactFields, name) ? exactFields[name] : JSON.stringify(value, rounded)}`,
  );
  write('state', fields.join('\n').slice(0, MOST_STATE_CHARACTERS) || 'None');
  const counts = new Map<string, number>();
  for (const { kind } of game.entities.values()) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  write('entities', [...counts].map(([kind, count]) => `${count} ${kind}`).join(', ') || 'None');
  const events = game.recentEvents.slice(-RECENT_EVENTS).reverse();
  write(
    'events',
    events.map(({ name, time: at }) => `${at.toFixed(1).padStart(6)} s  ${name}`).join('\n') || 'None yet',
  );
}

const rounded = (_: string, value: unknown): unknown => (typeof value === 'number' ? Number(value.toFixed(3)) : value);

let toastTimer: number | undefined;

export function toast(text: string): void {
  Object.assign(element('toast'), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => Object.assign(element('toast'), { hidden: true }), TOAST_MS);
}
