import { resolve } from 'node:path';
import { scaffold } from '../../server/dev/scaffold.js';
import { type OutputOptions, printResult } from '../terminal.js';

export async function create(dir: string, options: OutputOptions): Promise<void> {
  const folder = resolve(dir);
  const files = await scaffold(folder);
  const text = `Made ${folder}, with game.ts, view.ts and game.test.ts.\nGo there and run "roomlight dev ." to play it as you edit.`;
  printResult(options, { folder, files }, text);
}
