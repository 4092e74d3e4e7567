import { copyOf, matchesCopy, unplainPart } from './plain-data.js';

/** As JSON. It is written to the disk whole at every change. */
export const MAX_SAVED_BYTES = 256 * 1024;

const utf8Length = (text: string): number => encodeURI(text).replace(/%../g, '.').length;

/** What was stored, over the declared starting values. JSON has no `Infinity`, so a field that starts there gets it back. */
export function restoredOver(starting: object, stored: object): object {
  const isInfinite = (field: string): boolean => Math.abs(Reflect.get(starting, field)) === Number.POSITIVE_INFINITY;
  const fields = Object.entries(stored).filter(([field, value]) => value !== null || !isInfinite(field));
  return { ...starting, ...Object.fromEntries(fields) };
}

/** Notices changes to a game's saved data, and refuses those that could not be stored. */
export class SavedWatch {
  private last: unknown;

  constructor(private readonly onChange?: (saved: object) => void) {}

  /** It allocates nothing while there is no change, since it runs in every tick. */
  look(saved: unknown): void {
    if (typeof saved !== 'object' || saved === null || Array.isArray(saved))
      throw new TypeError(`saved must be an object, and became ${Array.isArray(saved) ? 'an array' : String(saved)}.`);
    if (matchesCopy(saved, this.last)) return;
    const unplain = unplainPart(saved, 'saved');
    if (unplain) throw new TypeError(`${unplain}. Keep to numbers, text, booleans, arrays and objects.`);
    const text = JSON.stringify(saved);
    if (text.length > MAX_SAVED_BYTES || (3 * text.length > MAX_SAVED_BYTES && utf8Length(text) > MAX_SAVED_BYTES))
      throw new RangeError(
        `saved has grown past ${MAX_SAVED_BYTES / 1024} kB. Keep only the best or the newest entries.`,
      );
    this.last = JSON.parse(text);
    this.onChange?.(copyOf(saved));
  }
}
