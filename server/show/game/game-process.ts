// A game's logic has a process of its own, so that it ticks steadily and cannot take the master down.
import { isDeepStrictEqual } from 'node:util';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import { DeltaEncoder } from '../../../shared/game/delta-encoder.js';
import type { GameInput } from '../../../shared/game/input.js';
import { GameRuntime } from '../../../shared/game/runtime.js';
import { DISPLAY_DELAY_SECONDS } from '../../tracking/delays.js';
import { exactFieldsOf } from './exact-fields.js';
import type { ControlChange, GameCommand, GameReport, GameStart } from './game-host.js';
import { type GameCode, loadGame } from './load-game.js';
import { faultOf } from './source-places.js';
import { LONGEST_START_SECONDS, LONGEST_TICK_SECONDS } from './supervision.js';
import { allowSeconds, startSupervised } from './under-supervision.js';

/** After a longer stall the game carries on from where it was, instead of racing to catch up. */
const MAX_CATCH_UP_SECONDS = 1;
const WARM_UP_TICKS = 5;

/** What came while the game was loading. */
const early: GameCommand[] = [];
let onCommand = (command: GameCommand): unknown => early.push(command);
let gameMap = '';
const { code, venue, seed, resumed, kept, isInspected } = await startSupervised<GameStart, GameCommand>(
  () => gameMap,
  (command) => onCommand(command),
);
const encoder = new DeltaEncoder();
let epoch = 0;
let isPaused = false;
/** A change to the room that is being prepared. */
let following: Generator<void> | null = null;
/** From an exception until the next reload. */
let isBroken = false;
let toldFields: object | null = null;

const report = (message: GameReport): unknown => process.send?.(message, () => {});
({ gameMap } = code);
allowSeconds(LONGEST_START_SECONDS);
const game = new GameRuntime(
  await loadGame(code),
  { ...venue, seed },
  {
    resumed,
    kept,
    onArranged: (arrangement) => report({ type: 'arranged', arrangement }),
    onSaved: (saved) => report({ type: 'saved', saved }),
    onProps: (props) => report({ type: 'facts', facts: { props } }),
  },
);
declare();
epoch = clock.now() - game.time;

const isFrozen = (): boolean => isPaused || isBroken;

function declare(): void {
  report({ type: 'facts', facts: { declaration: game.declaration, ...(game.props.length === 0 && { props: null }) } });
}

function inspect(): void {
  const exactFields = exactFieldsOf(game.state);
  if (!isDeepStrictEqual(exactFields, toldFields)) report({ type: 'facts', facts: { exactFields } });
  toldFields = exactFields;
}

function publish(): void {
  const delta = encoder.next(game, epoch, isFrozen() ? game.time : null);
  if (isInspected) inspect();
  report({ type: 'update', ticks: game.ticks, wantsParticles: game.wantsParticles, delta });
}

function breakWith(error: unknown): void {
  isBroken = true;
  report({ type: 'fault', fault: faultOf(error, gameMap) });
}

function guarded(work: () => void): void {
  // The first ticks build what the room's queries and the physics need.
  allowSeconds(game.ticks < WARM_UP_TICKS ? LONGEST_START_SECONDS : LONGEST_TICK_SECONDS);
  try {
    work();
  } catch (error) {
    breakWith(error);
  }
}

/** Time goes on from where it stood, and what hands and buttons did meanwhile is forgotten. */
function thaw(): void {
  if (isFrozen()) return;
  epoch = clock.now() - game.time;
  for (const controller of game.controllers) controller.endTick();
  for (const touch of game.touches) game.touch({ ...touch, phase: 'up' });
}

function take(input: GameInput, sensedAt: number): void {
  const isThrown = input.type === 'shot' || input.type === 'ball';
  if (input.type === 'touch' || isThrown) {
    // A hand that landed during a pause is not known to the game.
    const isStray =
      input.type === 'touch' && input.touch.phase !== 'down' && !game.touches.some(({ id }) => id === input.touch.id);
    if (isFrozen() || isStray) return;
  }
  game.input(input, epoch + game.time - sensedAt + DISPLAY_DELAY_SECONDS);
  // What a shot, a ball or a landing did is published at once, not with the next tick.
  if (isThrown || (input.type === 'touch' && input.touch.phase === 'down')) publish();
}

async function reload(newCode: GameCode): Promise<void> {
  ({ gameMap } = newCode);
  try {
    const definition = await loadGame(newCode);
    // Ticks went on meanwhile, with their shorter patience. Giving a room to the physics takes as long as a start.
    allowSeconds(LONGEST_START_SECONDS);
    game.redefine(definition);
    declare();
    const wasBroken = isBroken;
    isBroken = false;
    if (wasBroken) thaw();
    publish();
  } catch (error) {
    breakWith(error);
  }
  report({ type: 'reloaded' });
}

function control({ settings = {}, action }: ControlChange): void {
  guarded(() => {
    game.configure(settings);
    if (action !== undefined && !isBroken) game.act(action);
    publish();
  });
  report({ type: 'controlled' });
}

onCommand = (command): void => {
  if (command.type === 'reload') void reload(command.code);
  else if (command.type === 'input') guarded(() => take(command.input, command.time));
  else if (command.type === 'control') control(command);
  else if (command.type === 'saved') Object.assign(game.saved, command.saved);
  else if (command.type === 'step') guarded(() => void (isBroken || game.step()));
  else if (command.type === 'follow') following = game.follow(command.room, command.rig);
  else if (command.isPaused !== isPaused)
    guarded(() => {
      isPaused = command.isPaused;
      thaw();
      publish();
    });
};
for (const command of early.splice(0)) onCommand(command);

function catchUp(): void {
  const now = clock.now();
  if (!isFrozen() && now - epoch - game.time > MAX_CATCH_UP_SECONDS) epoch = now - game.time;
  // A game that is slower than real time must still publish and take input.
  while (!isFrozen() && epoch + game.time <= now && clock.now() - now < 4 * game.dt) game.step();
}

for (;;) {
  guarded(catchUp);
  try {
    publish();
  } catch (error) {
    if (!isBroken) breakWith(error);
  }
  if (following)
    guarded(() => {
      if (following?.next().done) following = null;
    });
  await clock.sleep(isFrozen() ? game.dt : epoch + game.time - clock.now());
}
