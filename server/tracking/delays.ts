/** From a change in the game to its light on the wall: one frame to draw it, and a typical projector's own delay. */
export const DISPLAY_DELAY_SECONDS = 0.05;
