import { type Logger, levels, multistream, pino } from 'pino';
import { PinoPretty } from 'pino-pretty';
import { InputError } from '../shared/errors.js';
import { logTail } from '../shared/log-tail.js';

/** Logs go to standard error: readable on a terminal, and JSON lines otherwise. */
export function createLog(name: string, level = 'info'): Logger {
  const stream = process.stderr.isTTY
    ? PinoPretty({ destination: 2, sync: true, ignore: 'pid,hostname' })
    : process.stderr;
  const shown = process.env.ROOMLIGHT_LOG || level;
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(shown)) throw new InputError(`ROOMLIGHT_LOG is "${shown}". Choose from: ${known.join(', ')}.`);
  // A log that cannot be written, as on a full disk, must not stop the room.
  stream.on('error', () => {});
  const outputs = [{ level: 'info', stream: logTail }, ...(shown === 'silent' ? [] : [{ level: shown, stream }])];
  return pino({ name, level: 'trace' }, multistream(outputs));
}

const GRACE_MS = 5000;
const PARENT_CHECK_MS = 500;

/** Ends the process cleanly on Ctrl-C, on a service manager's request, or when the process that forked it is gone. */
export function closeOnExit(close: () => Promise<void>): void {
  let isClosing = false;
  const exit = (): void => {
    if (isClosing) return;
    isClosing = true;
    setTimeout(() => process.exit(1), GRACE_MS);
    void close().finally(() => process.exit(0));
  };
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, exit);
  if (process.send && !process.connected) exit();
  // npm passes a signal on to the shell that it started, and no further.
  const parent = process.ppid;
  if (process.env.npm_lifecycle_event === 'start')
    setInterval(() => process.ppid === parent || exit(), PARENT_CHECK_MS).unref();
}

/** Holds a stop that is asked for during the start until there is something to close. */
export function closedOnExit<Service extends { close(): Promise<void> }>(starting: Promise<Service>): Promise<Service> {
  closeOnExit(async () => (await starting).close());
  return starting;
}
