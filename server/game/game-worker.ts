// A game's logic has a thread of its own, so that it ticks steadily and cannot take the master down.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { DeltaEncoder } from '../../shared/game/state.js';
import { loadGame } from './experience.js';
import type { GameInput, GameStart, GameUpdate } from './game-host.js';

/** After a longer pause the game carries on from where it was, instead of racing to catch up. */
const MAX_CATCH_UP_SECONDS = 1;

const port = parentPort as MessagePort;
const { experience, setting } = workerData as GameStart;
const game = new GameRuntime(await loadGame(experience), setting);
const encoder = new DeltaEncoder();
let epoch = clock.now();

function publish(): void {
  port.postMessage({
    ticks: game.ticks,
    delta: encoder.next(epoch, game.state, game.entityStates()),
  } satisfies GameUpdate);
}

port.on('message', (input: GameInput) => {
  if (input.type === 'players') game.players = input.players;
  // A hit is published at once, not with the next tick.
  else if (game.hit(input.hit, epoch + game.time - input.time)) publish();
});

for (;;) {
  if (clock.now() - epoch - game.time > MAX_CATCH_UP_SECONDS) epoch = clock.now() - game.time;
  while (epoch + game.time <= clock.now()) game.step();
  publish();
  await clock.sleep(epoch + game.time - clock.now());
}
