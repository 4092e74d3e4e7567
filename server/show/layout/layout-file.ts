import { InputError, messageOf } from '../../../shared/errors.js';
import { type LayoutItem, parseLayout } from '../../../shared/mapping/layout/items.js';
import { MEGABYTE, readText } from '../../formats/read-file.js';

/** The items in the text of a designer's layout file. */
export function parseLayoutText(text: string, source: string): LayoutItem[] {
  let layout: unknown;
  try {
    layout = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    const position = messageOf(error).match(/at position (\d+)/)?.[1];
    const line = position ? `, line ${text.slice(0, Number(position)).split('\n').length},` : '';
    throw new InputError(`${source}${line} is not JSON: ${messageOf(error)}`);
  }
  return parseLayout(layout, source);
}

export async function readLayoutFile(path: string): Promise<LayoutItem[]> {
  return parseLayoutText(await readText(path, MEGABYTE), path);
}
