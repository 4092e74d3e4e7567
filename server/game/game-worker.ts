// A game's logic has a thread of its own, so that it ticks steadily and cannot take the master down.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { preparePhysics } from '../../shared/game/physics.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { DeltaEncoder } from '../../shared/game/state.js';
import { DISPLAY_DELAY_SECONDS } from './delays.js';
import { loadGame } from './experience.js';
import type { GameInput, GameStart, GameUpdate } from './game-host.js';

/** After a longer pause the game carries on from where it was, instead of racing to catch up. */
const MAX_CATCH_UP_SECONDS = 1;

const port = parentPort as MessagePort;
const { experience, setting } = workerData as GameStart;
const definition = await loadGame(experience);
await preparePhysics(definition);
const game = new GameRuntime(definition, setting);
const encoder = new DeltaEncoder();
let epoch = clock.now();

function publish(): void {
  port.postMessage({
    ticks: game.ticks,
    wantsParticles: game.wantsParticles,
    delta: encoder.next(epoch, game.state, game.entityStates(), game.events),
  } satisfies GameUpdate);
}

port.on('message', (input: GameInput) => {
  if (input.type === 'players') game.players = input.players;
  else if (input.type === 'particles') game.particles.set(input.sensor, input.particles, game.time);
  else if (input.type === 'controller') game.control(input.id, input.reading);
  else {
    const secondsAgo = epoch + game.time - input.time + DISPLAY_DELAY_SECONDS;
    // A hit is published at once, not with the next tick.
    if (input.type === 'shot' ? game.hit(input.shot, secondsAgo) : game.touch(input.touch, secondsAgo)) publish();
  }
});

for (;;) {
  if (clock.now() - epoch - game.time > MAX_CATCH_UP_SECONDS) epoch = clock.now() - game.time;
  while (epoch + game.time <= clock.now()) game.step();
  publish();
  await clock.sleep(epoch + game.time - clock.now());
}
