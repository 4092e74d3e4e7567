import { defineGame } from 'roomlight/game';

/** For checking a calibration by eye. All of it is in the view. */
export default defineGame({ state: {}, kinds: {} });
