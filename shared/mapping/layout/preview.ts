import type { PlacedItem } from './layout.js';

/** What the master tells the console after every change. */
export interface PreviewState {
  items: PlacedItem[];
  seed: number;
  /** Whether this is exactly the layout that is stored with the site. */
  isConfirmed: boolean;
  isProjected: boolean;
}
