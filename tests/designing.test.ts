import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkGame, testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import { scaffold } from '../server/dev/scaffold.js';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { buildExperience } from '../server/show/game/experience.js';
import { loadGame } from '../server/show/game/load-game.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const read = (path) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');
const [firstGame, firstView, catAndMouse, , ownTests] = [
  ...read('docs/designing.md').matchAll(/```ts\n(.*?)```/gs),
].map(([, code]) => code);

test('the first game is under 30 lines, is the one that `new` writes, and passes the page’s tests', async () => {
  const folder = scratch();
  await scaffold(folder);
  expect(firstGame.split('\n').length).toBeLessThan(30);
  expect(['game.ts', 'view.ts'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
    firstGame,
    firstView,
  ]);
  writeFileSync(join(folder, 'game.test.ts'), ownTests);
  expect(await roomlight('test', folder)).toMatchObject({ status: 0, stdout: expect.stringContaining('pass 2') });
});

test('the cat, the mouse and the plate do as the page says', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'game.ts'), catAndMouse);
  const definition = await loadGame(await buildExperience(folder));
  const { game, advance, setPlayers } = testGame(definition);
  const standOn = (kind) => setPlayers([{ id: 1, head: game.all(kind)[0].position.with(1, 1.7) }]);
  standOn('plate');
  advance(0.1);
  expect(game.all('ball')).toHaveLength(1);
  standOn('cat');
  advance(15);
  expect(game.state.caught).toBeGreaterThan(0);
  expect(checkGame(definition, { rooms: ['tiny-bedroom'], seconds: 5 }).verdict).toBe('pass');
});

test('the reference names every export, and every member of a game, its definition and its room', () => {
  const exported = ['api/game.ts', 'api/game-room.ts', 'api/testing.ts'].flatMap((file) =>
    [...read(file).matchAll(/export (?:type )?\{(.*?)\}/gs)].flatMap(([, names]) => names.match(/\b(?!type\b)\w+/g)),
  );
  const membersOf = (file, name) => {
    const [body] = read(file).match(new RegExp(`^export interface ${name}\\b.*?^}`, 'ms'));
    return [...body.matchAll(/^ {2}(?:readonly )?(\w+)[?:(<]/gm)].map(([, member]) => member);
  };
  const members = [
    ...['Game', 'GameDefinition', 'Entity', 'PhysicalBody'].flatMap((name) =>
      membersOf('shared/game/definition.ts', name),
    ),
    ...membersOf('shared/mapping/game-room.ts', 'GameRoom'),
    ...membersOf('shared/game/testing.ts', 'TestGame'),
  ];
  const reference = read('docs/api.md');
  expect([exported, members]).toEqual([
    expect.arrayContaining(['defineGame', 'Spot']),
    expect.arrayContaining(['walkTo']),
  ]);
  expect([...exported, ...members].filter((name) => !new RegExp(`\`${name}\\b`).test(reference))).toEqual([]);
});
