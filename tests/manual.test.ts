import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import { PROBLEM_CODES } from '../calibration/quality/problems.js';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { buildExperience } from '../server/show/game/experience.js';
import { loadGame } from '../server/show/game/load-game.js';
import { scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const read = (page) => readFileSync(join(PACKAGE_ROOT, page), 'utf8');
const firstExample = (page) => read(page).match(/```ts\n(.*?)```/s)[1];

test('the README’s game builds outside the repository, and scores', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'game.ts'), firstExample('README.md'));
  const { game, advance, hit } = testGame(await loadGame(await buildExperience(folder)));
  advance(3);
  hit({ by: 'touch', position: game.all('bubble')[0].position });
  expect(game.state.score).toBe(1);
});

test('every link and picture in the manual exists', () => {
  const pages = [
    'README.md',
    ...readdirSync(join(PACKAGE_ROOT, 'docs'), { recursive: true })
      .filter((file) => file.endsWith('.md'))
      .map((file) => `docs/${file}`),
  ];
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]+(?=[)#]))/g)].map(([, path]) => join(dirname(page), path)),
  );
  expect(links.filter((path) => !existsSync(join(PACKAGE_ROOT, path)))).toEqual([]);
});

test('the manual explains every problem code', () => {
  expect(PROBLEM_CODES.filter((code) => !read('docs/calibration.md').includes(`| \`${code}\``))).toEqual([]);
});
