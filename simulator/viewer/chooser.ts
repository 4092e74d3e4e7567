import { GUIDED } from './guides.js';

const list = document.getElementById('experiences') as HTMLFieldSetElement;

function addChoice(name: string): HTMLInputElement {
  const input = Object.assign(document.createElement('input'), { type: 'radio', name: 'experience', value: name });
  const label = document.createElement('label');
  label.append(input, name.replaceAll('-', ' '));
  list.append(label);
  return input;
}

const choices = GUIDED.map(addChoice);
let asked = 0;

/** Asks the master for whatever the visitor chooses. */
export function offerExperiences(onRefusal: (reason: string) => void): void {
  list.addEventListener('change', async ({ target }) => {
    const body = JSON.stringify({ experience: (target as HTMLInputElement).value });
    asked++;
    try {
      const reply = await fetch('/api/play', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
      if (!reply.ok) onRefusal((await reply.json()).error);
    } catch {
      onRefusal('The master did not answer.');
    } finally {
      asked--;
    }
  });
}

/** Null while nothing can be chosen. */
export function showChoice(playing: string | null): void {
  list.hidden = playing === null;
  if (asked === 0) for (const input of choices) input.checked = input.value === playing;
}
