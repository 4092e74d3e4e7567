import { type DevCommand, type DevStatus, LOOP_GUARD } from '../../../shared/protocol/dev.js';
import { socketUrl } from '../live-stage.js';

const RETRY_MS = 1000;
/** A view may take a while to paint its textures on a slow computer. */
const LONGEST_LOOP_MS = 5000;
const TURNS_PER_LOOK = 256;

/** Keeps a socket to the server of `roomlight dev`. The status is null while there is none. Returns the way to send. */
export function linkToStudio(onStatus: (status: DevStatus | null) => void): (command: DevCommand) => void {
  let socket: WebSocket;
  const unsent: string[] = [];
  const connect = (): void => {
    socket = new WebSocket(socketUrl('/dev'));
    socket.addEventListener('open', () => {
      for (const text of unsent.splice(0)) socket.send(text);
    });
    socket.addEventListener('message', ({ data }) => onStatus(JSON.parse(data)));
    socket.addEventListener('close', () => {
      unsent.length = 0;
      onStatus(null);
      setTimeout(connect, RETRY_MS);
    });
  };
  connect();
  return (command) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
    else unsent.push(JSON.stringify(command));
  };
}

/** Ends a loop of the view that holds the page too long. Every loop then throws, until the page has had a turn. */
export function installLoopGuard(): void {
  let turns = 0;
  let since = 0;
  Reflect.set(globalThis, LOOP_GUARD, () => {
    if (++turns % TURNS_PER_LOOK !== 0) return true;
    if (since === 0) {
      since = performance.now();
      queueMicrotask(() => {
        since = 0;
      });
    }
    if (performance.now() - since < LONGEST_LOOP_MS) return true;
    throw new Error(`The view was still here after ${LONGEST_LOOP_MS / 1000} s, so this is probably an endless loop.`);
  });
}
