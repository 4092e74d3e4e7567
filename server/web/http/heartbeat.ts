import type { WebSocket } from 'ws';

const BEAT_MS = 1000;

/**
 * Ends a socket whose peer has gone without a word, as a phone does that leaves the network. The system would take
 * a quarter of an hour. Counting beats keeps a pause of this process from looking like that.
 */
export function endWhenSilent(wire: WebSocket, seconds: number): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (++unanswered * BEAT_MS > 1000 * seconds) wire.terminate();
    else wire.ping();
  }, BEAT_MS).unref();
  wire.on('pong', () => (unanswered = 0)).on('close', () => clearInterval(timer));
}
