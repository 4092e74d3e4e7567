import {
  coverTheHero,
  hitTheNewest,
  keepOutOfTheLava,
  raidTheTemple,
  redecorate,
  type Strategy,
  solveThePuzzles,
} from './autoplay.js';

/** How an experience is played from this page. */
export interface Guide {
  howTo: string;
  /** What a click does at first. */
  click: 'touch' | 'shoot' | 'walk';
  strategy: Strategy;
  /** The kind of entity that the keyboard steers, and that the player's eye follows. */
  steered?: string;
}

const GUIDES: Record<string, Guide> = {
  'whack-a-mole': {
    howTo: 'Click a mole to start a one-minute round. A hand or a foot scores double, but the gun is quicker.',
    click: 'touch',
    strategy: hitTheNewest,
  },
  'floor-is-lava': {
    howTo:
      'Click the blue or the green island to start. Then keep to the islands, and click the targets of your colour.',
    click: 'touch',
    strategy: keepOutOfTheLava,
  },
  'robot-attack': {
    howTo: 'Space takes over and fires. W A S D run, up the walls too, and the arrows aim. Click to shoot a robot.',
    click: 'shoot',
    strategy: coverTheHero,
    steered: 'hero',
  },
  traps: {
    howTo: 'Click each gem to fetch it, and walk around the skulls. When a beam turns red, walk out of its circle.',
    click: 'touch',
    strategy: raidTheTemple,
  },
  'setting-the-stage': {
    howTo: 'Click a button on the sign to change the room. Click anywhere else to add an ornament or take one away.',
    click: 'shoot',
    strategy: redecorate,
  },
  'escape-room': {
    howTo:
      'Read the scroll, and click things to try them. Start with the candles. Rings show the way if you are stuck.',
    click: 'touch',
    strategy: solveThePuzzles,
  },
};

const FOR_ANY_GAME: Guide = {
  howTo: 'Click a target. The keyboard is a controller: W A S D, the arrows and Space.',
  click: 'touch',
  strategy: hitTheNewest,
};

export const GUIDED = Object.keys(GUIDES);

export const guideTo = (experience: string | null | undefined): Guide =>
  experience && Object.hasOwn(GUIDES, experience) ? GUIDES[experience] : FOR_ANY_GAME;
