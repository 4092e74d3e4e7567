import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../package-paths.js';

export const DEFAULT_EXPERIENCE = 'whack-a-mole';

/** The built-in experiences that are offered to players, in this order. The others are the installer's tools. */
export const SUMMARIES: Record<string, string> = {
  'whack-a-mole': 'Moles come out of the floor and the walls. Touch, stomp, shoot or throw balls at them for a minute.',
  'floor-is-lava': 'Two teams keep to drifting islands, and hit targets on the walls by hand or ball.',
  'robot-attack': 'Steer a soldier over the furniture against waves of robots. Needs a controller or a phone.',
  traps: 'Fetch every gem from a temple whose walls shoot darts.',
  'setting-the-stage': 'Turn the room into another place, and decorate it by hand or gun.',
  'escape-room': 'A chain of puzzles, hidden among your own furniture.',
};

export const picturePath = (name: string): string => join(PACKAGE_ROOT, `docs/images/${name}.jpg`);
