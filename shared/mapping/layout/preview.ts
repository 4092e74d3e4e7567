import type { PlacedItem } from './layout.js';

/** What the master tells the console after every change. */
export interface PreviewState {
  items: PlacedItem[];
  seed: number;
  /** Whether this is exactly the layout that is stored with the site. */
  isConfirmed: boolean;
  /** Whether there is a stored one to go back to. */
  hasConfirmed: boolean;
  isProjected: boolean;
  /** The chosen game, if it has props, and their names. The layout is then that game's. */
  props: { experience: string; names: string[] } | null;
}
