import { render } from 'preact';
import type { DevCommand, DevStatus } from '../../../shared/protocol/dev.js';
import { Actions, SettingFields } from '../controls/game-controls.js';
import { element } from './panels.js';

const MOST_SAVED_CHARACTERS = 1000;

/** The game's settings, actions and saved data, as staff will get them. */
export function showControls({ controls }: DevStatus, command: (command: DevCommand) => void): void {
  const send = (change: object): void => command({ do: 'control', ...change });
  const hasControls = controls.actions.length + Object.keys(controls.settings).length > 0;
  const saved = Object.entries(controls.saved).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  render(
    <>
      {hasControls && <h2>Controls</h2>}
      <Actions controls={controls} send={send} isRunning />
      <SettingFields controls={controls} send={send} />
      {saved.length > 0 && (
        <>
          <h2>Saved</h2>
          <pre>{saved.join('\n').slice(0, MOST_SAVED_CHARACTERS)}</pre>
          <button type="button" onClick={() => command({ do: 'forget' })}>
            Reset settings and saved data
          </button>
        </>
      )}
    </>,
    element('controls'),
  );
}
