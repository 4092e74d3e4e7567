import { BUTTONS } from '../../../shared/game/controller.js';
import { forwardControllers, type PluggedController } from '../controllers/forward.js';
import { followMaster } from '../viewer-uplink.js';

const REFRESH_MS = 80;

const { feed, uplink } = followMaster();
const plugged = forwardControllers(uplink);
const connection = document.getElementById('connection') as HTMLElement;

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
  const message = uplink.connected ? `Connected${playing}.` : 'No connection to the master. Trying again.';
  if (connection.textContent !== message) connection.textContent = message;
  const rows = [...plugged.values()].map((each) =>
    Object.assign(document.createElement('li'), { textContent: describe(each) }),
  );
  document.getElementById('controllers')?.replaceChildren(...rows);
}, REFRESH_MS);
