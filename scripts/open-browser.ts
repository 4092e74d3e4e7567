import { spawn } from 'node:child_process';

/** Does nothing on a computer without a desktop. */
export function openBrowser({ href }: URL): void {
  const openers: Record<string, string> = { darwin: 'open', win32: 'explorer' };
  const hasDesktop = process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const command = openers[process.platform] ?? (hasDesktop && 'xdg-open');
  if (command)
    spawn(command, [href], { stdio: 'ignore', detached: true })
      .on('error', () => {})
      .unref();
}
