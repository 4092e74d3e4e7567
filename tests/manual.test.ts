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

const pages = [
  'README.md',
  ...readdirSync(join(PACKAGE_ROOT, 'docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link and picture in the manual exists, and so does the heading that a link names', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const isThere = existsSync(join(PACKAGE_ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the manual explains every problem code', () => {
  expect(PROBLEM_CODES.filter((code) => !read('docs/calibration.md').includes(`| \`${code}\``))).toEqual([]);
});
