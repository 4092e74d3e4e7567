import type { Room } from '../../../../shared/room/room.js';
import { sentenceCase } from '../words.js';

/** Every word that a layer or a touch can name a place by, with what to call it. */
export function placesOf({ surfaces, tags }: Room): Record<string, string> {
  return Object.fromEntries([
    ...surfaces.map(({ id, areaM2 }) => [id, `${id}, ${areaM2.toFixed(1)} m²`]),
    ...surfaces.map(({ label }) => [label, `Every ${label === 'other' ? 'other surface' : label}`]),
    ...tags.filter(({ label }) => !label).map(({ name }) => [name, `Tag: ${sentenceCase(name)}`]),
    ['all', 'Everything'],
  ]);
}
