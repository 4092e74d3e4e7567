import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolders } from '../../../tests/support/cli.js';
import { buildExperience, builtInExperiences } from './experience.js';

const scratch = scratchFolders();

function buildView(text) {
  const folder = scratch();
  writeFileSync(join(folder, 'game.ts'), 'export default {};');
  writeFileSync(join(folder, 'view.ts'), `// A view.\n${text}\nexport default { it };`);
  return buildExperience(folder);
}

test.each([
  ["import { brust as it } from 'roomlight/view';", 'brust'],
  ["import {\n  Mesh,\n  Msh as it,\n} from 'three'; new Mesh();", 'Msh'],
  ["import it from 'three';", 'default'],
])('a view that imports what no page has does not build: %s', async (text, name) => {
  await expect(buildView(text)).rejects.toThrow(new RegExp(`view.ts:2: .* has no export "${name}"`));
});

test('types, whole modules, addons and the built-in views still build', async () => {
  const text = `import * as three from 'three';
    import { Paint, burst } from 'roomlight/view';
    import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
    const it: Paint = [three, burst, RoundedBoxGeometry];`;
  const built = await Promise.all([buildView(text), ...builtInExperiences().map(buildExperience)]);
  for (const { viewCode } of built) expect(viewCode).toContain('as default');
});
