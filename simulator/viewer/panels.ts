import type { Feed } from '../../shared/protocol/feed.js';
import type { Status } from '../../shared/protocol/messages.js';
import type { Gesture } from '../people/person.js';
import { showChoice } from './chooser.js';
import { guideTo } from './guides.js';

const element = <E extends HTMLElement>(id: string): E => document.getElementById(id) as E;

function make(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function describe(status: Status | null): [headline: string, detail: string] {
  if (!status) return ['The demo has stopped', 'This page will carry on when it is started again.'];
  if (status.progress) {
    const doing = status.mode === 'calibrating' ? 'Calibrating the room' : 'Looking at the room';
    const how = 'The projectors show stripes while the sensors watch, and nobody helps.';
    return [`${doing}. A game starts afterwards`, `${status.progress.message}. ${how}`];
  }
  if (status.error) return ['Something went wrong', status.error];
  if (status.mode === 'idle' && status.calibration) return ['No game is playing', 'Choose one.'];
  if (status.mode === 'idle' && status.units.some(({ connected }) => connected))
    return [
      'Waiting to calibrate',
      'That starts once every unit has joined. In a rehearsal, start it from the Console.',
    ];
  if (status.mode !== 'playing')
    return [
      'Starting the units',
      'Each is a simulated projector and depth camera. They calibrate, and then a game starts.',
    ];
  const accuracy =
    status.calibration?.medianMm == null
      ? ''
      : `Calibrated to ${status.calibration.medianMm.toFixed(1)} mm (simulated). `;
  return [`Playing ${status.experience}`, `${accuracy}A click moves the player, and the sensors decide.`];
}

/** The page's text: what the master is doing, and the numbers in the game's state. */
export function showStatus({ status, game }: Feed, connected: boolean): void {
  [element('headline').textContent, element('detail').textContent] = describe(connected ? status : null);
  Object.assign(element<HTMLProgressElement>('progress'), {
    hidden: !status?.progress,
    value: status?.progress?.fraction ?? 0,
  });
  const playing = connected && status?.mode === 'playing' ? status.experience : null;
  showChoice(playing, !connected || Boolean(status?.progress));
  element('how-to').textContent = playing && guideTo(playing).howTo;
  // A name such as `hurtAt` holds a moment, which means nothing to a visitor.
  const numbers = Object.entries(game.state).filter(
    ([name, value]) => typeof value === 'number' && !name.endsWith('At'),
  );
  element('state').replaceChildren(
    ...numbers.slice(0, 3).map(([name, value]) => {
      const pair = document.createElement('div');
      pair.append(make('dt', name.replace(/[A-Z]/g, ' $&')), make('dd', String(Math.round(value))));
      return pair;
    }),
  );
  for (const item of element('units').children)
    item.classList.toggle(
      'away',
      status?.units.some(({ name, connected: isThere }) => name === item.textContent && !isThere) ?? false,
    );
}

const REFUSALS: Record<Gesture['do'], string> = {
  touch: 'The player cannot reach that. Choose Shoot to hit it from afar.',
  shoot: 'The player cannot see that from anywhere.',
  walk: 'The player finds no way there.',
};
const REFUSAL_MS = 5000;
let refusalTimer: number | undefined;

/** Says for a while why a click has done nothing. Null takes that away. */
export function showRefusal(action: Gesture['do'] | null): void {
  element('refusal').textContent = action && REFUSALS[action];
  clearTimeout(refusalTimer);
  if (action) refusalTimer = window.setTimeout(showRefusal, REFUSAL_MS, null);
}

/** Returns the box that each unit's thumbnail goes in. */
export function listUnits(names: string[]): HTMLElement[] {
  const items = names.map((name) => make('li', name));
  element('units').replaceChildren(...items);
  return items;
}

export const controls = element<HTMLFormElement>('controls').elements as HTMLFormControlsCollection & {
  view: RadioNodeList;
  click: RadioNodeList;
  autoplay: HTMLInputElement;
  lights: HTMLInputElement;
  mute: HTMLInputElement;
};

// A control that kept the focus after a click would take the controller's keys.
addEventListener('click', ({ target }) => {
  if (target instanceof HTMLLabelElement) setTimeout(() => target.control?.blur());
});
