import { signal } from '@preact/signals';
import { render, type VNode } from 'preact';
import { BUTTONS } from '../../../shared/game/controller.js';
import { forwardControllers, type PluggedController } from '../controllers/forward.js';
import { TouchPad } from '../controllers/touch-pad.js';
import { followMaster } from '../viewer-uplink.js';

const REFRESH_MS = 80;
const KEYS = {
  'Left stick': 'W A S D',
  'Right stick': 'Arrows',
  'A, B, X, Y': 'Space, B, X, Y',
  Pad: 'I J K L',
  Bumpers: 'Q, E',
  Triggers: 'R, F',
  Start: 'Enter',
  Back: 'Backspace',
};

const { feed, uplink } = followMaster();
const { plugged, touch } = forwardControllers(uplink);
const connection = signal('Connecting.');
const readings = signal('');

function describe({ name, reading }: PluggedController): string {
  if (!reading) return `${name}: this browser does not know its layout. Try its XInput mode, or another gamepad.`;
  const [leftX, leftY, rightX, rightY] = reading.axes.map((value, axis) =>
    ((axis % 2 ? -value : value) + 0).toFixed(1),
  );
  const held = BUTTONS.filter((_, i) => reading.buttons[i] > 0);
  return [`${name}: left ${leftX}, ${leftY}`, `right ${rightX}, ${rightY}`, ...held].join(' · ');
}

setInterval(() => {
  const playing = feed.status?.mode === 'playing' ? `, playing ${feed.status.experience}` : '';
  connection.value = uplink.connected
    ? `Connected${playing}.`
    : 'No connection to the master. Trying again. If this lasts, scan the code again.';
  readings.value = [...plugged.values()].map(describe).join('\n');
}, REFRESH_MS);

function Controller(): VNode {
  return (
    <main>
      <header>
        <h1 class="brand">
          Room<span>light</span>
        </h1>
        <p role="status">{connection}</p>
      </header>
      <TouchPad onChange={touch} />
      <footer>
        <p>Or plug in a gamepad and press a button, or use the keyboard. Keep this page in front while you play.</p>
        <dl>
          {Object.entries(KEYS).map(([control, keys]) => (
            <div key={control}>
              <dt>{control}</dt>
              <dd>{keys}</dd>
            </div>
          ))}
        </dl>
        <p class="readings">{readings}</p>
      </footer>
    </main>
  );
}

render(<Controller />, document.body);
