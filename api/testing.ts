export { type TestGame, type TestOptions, testGame } from '../shared/game/testing.js';
