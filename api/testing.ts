import { preparePhysics } from '../shared/game/physics.js';

export { type CheckOptions, checkGame } from '../server/show/game/check-game.js';
export type { CheckProblem, CheckReport, RoomCheck } from '../shared/game/check.js';
export { type TestGame, type TestOptions, testGame } from '../shared/game/testing.js';

// Loading the engine here is what lets testGame return at once.
await preparePhysics();
