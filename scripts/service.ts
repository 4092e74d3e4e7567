import { type Logger, pino } from 'pino';
import { PinoPretty } from 'pino-pretty';

/** Logs go to standard error: readable on a terminal, and JSON lines otherwise. */
export function createLog(name: string, level = 'info'): Logger {
  const stream = process.stderr.isTTY
    ? PinoPretty({ destination: 2, sync: true, ignore: 'pid,hostname' })
    : process.stderr;
  return pino({ name, level: process.env.ROOMLIGHT_LOG ?? level }, stream);
}

const GRACE_MS = 5000;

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
}
