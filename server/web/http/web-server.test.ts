import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { SILENT_SECONDS } from './limits.js';
import { startWebServer } from './web-server.js';

test('a phone that has vanished is dropped, and one that answers stays', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const accepted = [];
  const { url, close } = await startWebServer({
    host: '127.0.0.1',
    port: 0,
    identify: () => ({ role: 'player' }),
    respond: async () => null,
    sockets: { '/ws': (wire) => accepted.push(wire) },
  });
  onTestFinished(close);
  for (const autoPong of [true, false])
    await once(
      new WebSocket(`ws://${url.host}/ws`, { autoPong }).on('error', () => {}),
      'open',
    );
  const [present, vanished] = accepted;
  const dropped = once(vanished, 'close');
  for (let second = 0; second <= SILENT_SECONDS.player; second++) {
    expect(vanished.readyState).toBe(WebSocket.OPEN);
    vi.advanceTimersByTime(1000);
    await once(present, 'pong');
  }
  await dropped;
  expect(present.readyState).toBe(WebSocket.OPEN);
});
