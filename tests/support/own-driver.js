// Somebody's own driver, for a sensor that faces a wall. Files in the folder that it is given make it misbehave.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkStreams, NewestFrame } from 'roomlight/drivers';

const depthLens = { width: 64, height: 48, fx: 58, fy: 58, cx: 31.5, cy: 23.5, k1: 0, k2: 0 };
const info = {
  product: 'Wall sensor',
  model: { depthLens, color: null },
  streams: ['depth'],
  exclusive: [],
  latency: 0.05,
};
const CORRUPTIONS = {
  short: () => new Uint16Array(100),
  scrambled: () => new Uint16Array(64 * 48).map((_, i) => (i * 7919 * i) % 65_536),
};

export default function open({ clock, argument: folder }) {
  const has = (name) => existsSync(join(folder, name));
  if (has('unplugged')) throw new Error('The wall sensor is not plugged in.');
  const frames = new NewestFrame();
  let count = 0;
  const timer = setInterval(() => {
    const time = clock.now();
    if (has('unplugged')) return;
    frames.offer(() => {
      const corruption = Object.keys(CORRUPTIONS).find(has);
      if (corruption) rmSync(join(folder, corruption));
      const isInMetres = has('metres');
      if (!has('frozen')) count++;
      const wall = new Uint16Array(64 * 48).map((_, i) => (isInMetres ? 2 : 1999 + ((i + count) % 3)));
      return { time, depthMm: CORRUPTIONS[corruption]?.() ?? wall };
    });
  }, 1000 / 30);
  return {
    info,
    async start(streams) {
      checkStreams(info, streams);
      frames.start();
    },
    read: () => frames.read(),
    async close() {
      clearInterval(timer);
      frames.stop();
    },
  };
}
