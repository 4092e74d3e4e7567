import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const canRunDesktop = ['Xvfb', 'xrandr', 'xrdb', 'xset', 'openbox'].every(
  (command) => spawnSync('sh', ['-c', 'command -v "$0"', command]).status === 0,
);

/** A desktop of its own, with no window manager until one is started. */
export async function startDesktop(width, height, folder) {
  const flags = ['-displayfd', '3', '-screen', '0', `${width}x${height}x24`, '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', [...flags, '-nocursor', '-fbdir', folder], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const name = `:${String(await once(server.stdio[3], 'data')).trim()}`;
  const env = { ...process.env, DISPLAY: name };
  const run = (command, args, input) => execFileSync(command, args, { env, input, maxBuffer: 2 ** 26 });
  let manager = null;
  return {
    name,
    run,
    startManager() {
      manager ??= spawn('openbox', ['--sm-disable'], { env, stdio: 'ignore' });
    },
    /** A rectangle of the screen, as RGB. */
    pixels({ x, y, width, height }) {
      // The server's own framebuffer, in the format of xwd, which itself fails when a window closes under it.
      const dump = readFileSync(join(folder, 'Xvfb_screen0'));
      const [start, stride] = [dump.readUInt32BE(0) + 12 * dump.readUInt32BE(76), dump.readUInt32BE(48)];
      const rgb = Buffer.alloc(3 * width * height);
      for (let i = 0; i < width * height; i++) {
        const at = start + (y + Math.floor(i / width)) * stride + 4 * (x + (i % width));
        for (let channel = 0; channel < 3; channel++) rgb[3 * i + channel] = dump[at + 2 - channel];
      }
      return rgb;
    },
    async close() {
      manager?.kill();
      server.kill();
      await once(server, 'exit');
    },
  };
}
