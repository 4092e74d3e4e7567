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

/** Asks the master for whatever the visitor chooses. A refusal shows beside the choice. */
export function offerExperiences(): void {
  list.addEventListener('change', async ({ target }) => {
    const input = target as HTMLInputElement;
    const body = JSON.stringify({ experience: input.value });
    asked++;
    try {
      const reply = await fetch('/api/play', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
      input.setCustomValidity(reply.ok ? '' : (await reply.json()).error);
    } catch {
      input.setCustomValidity('The master did not answer.');
    } finally {
      asked--;
      if (input.validity.customError) input.reportValidity();
    }
  });
}

/** Between two games nothing plays for a moment. The list stays then, or it would lose the keyboard's focus. */
export function showChoice(playing: string | null, isBusy: boolean): void {
  if (playing !== null || isBusy) list.hidden = isBusy;
  if (asked === 0) for (const input of choices) input.checked = input.value === playing;
}
