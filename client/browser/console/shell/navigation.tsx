import type { VNode } from 'preact';
import { STEP_IDS, STEPS, type StepId, type StepState } from '../steps.js';
import { Icon, type IconName } from '../ui/icon.js';
import { sentenceCase } from '../words.js';

const TOOLS = {
  show: 'film',
  plan: 'ruler',
  library: 'shelf',
  schedule: 'clock',
  layout: 'layout',
  clips: 'figure',
  support: 'help',
} satisfies Record<string, IconName>;
const STATE_WORDS: Record<StepState['state'], string> = {
  todo: 'to do',
  pass: 'done',
  warn: 'warning',
  fail: 'failed',
};

export type ScreenId = StepId | keyof typeof TOOLS;

/** The steps of the set-up are also the way around the console. */
export function Navigation({ current }: { current: ScreenId }): VNode {
  const link = (id: string): object => ({ href: `#${id}`, 'aria-current': id === current ? 'page' : undefined });
  return (
    <nav aria-label="Console" style={{ '--entries': STEP_IDS.length + Object.keys(TOOLS).length }}>
      <p class="brand">
        <svg viewBox="0 0 32 32" aria-hidden="true">
          <path d="M16 7L29 21.5L16 29L3 21.5z" opacity="0.35" />
          <path d="M16 15l13 6.5L16 29L3 21.5z" />
          <circle cx="16" cy="6" r="3.5" />
        </svg>
        <span class="word">
          Room<span>light</span>
        </span>
      </p>
      <ol class="steps">
        {STEP_IDS.map((id, i) => {
          const { state, note } = STEPS[id]();
          return (
            <li key={id}>
              <a {...link(id)}>
                <span class={`mark ${state}`} aria-hidden="true">
                  {state === 'todo' ? i + 1 : <Icon name={state === 'pass' ? 'tick' : state} />}
                </span>
                <span class="what">
                  {sentenceCase(id)}
                  <span class="unseen">, {STATE_WORDS[state]}: </span>
                  <small>{note}</small>
                </span>
              </a>
            </li>
          );
        })}
      </ol>
      <ul class="tools">
        {Object.entries(TOOLS).map(([id, icon]) => (
          <li key={id}>
            <a {...link(id)}>
              <span class="mark plain">
                <Icon name={icon} />
              </span>
              <span class="what">{sentenceCase(id)}</span>
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}
