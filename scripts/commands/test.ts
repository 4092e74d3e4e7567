import { runTests } from '../../server/dev/run-tests.js';
import { folderOf } from '../../server/show/game/experience.js';

export async function test(path: string): Promise<void> {
  if (!(await runTests(folderOf(path)))) process.exitCode = 1;
}
