import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { expect, onTestFinished, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { serveStudio } from '../../server/dev/serve-studio.js';
import { sampleVenue } from '../../shared/game/testing.js';
import { reloadRepeatedly } from '../harness/reloading.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();

/** The given line is the third of the file. */
const gameWith = (line) => `import { defineGame } from 'roomlight/game';
export default defineGame({ state: { ticks: 0, starts: 0, by: '' }, kinds: { post: {} }, tick(game) {
  ${line}
  game.state.ticks++;
}, start(game) { game.state.starts++; game.spawn('post', { position: [0, 0, 0] }); },
onTouch(game, { by }) { game.state.by = by; } });`;

async function open(files) {
  const folder = scratch();
  const save = (name, text) => writeFileSync(join(folder, name), text);
  for (const [name, text] of Object.entries(files)) save(name, text);
  const { room, rig } = sampleVenue('bare-box');
  const venue = () => ({ room, rig: { ...rig, projectors: rig.projectors.slice(0, 1) } });
  const rooms = new Map(['box', 'another box'].map((name) => [name, venue]));
  const served = await serveStudio({ nameOrPath: folder, rooms, seed: 1, port: 0, onStatus() {} });
  onTestFinished(served.close);
  return { ...served, save, game: served.studio.feed.game };
}

test('a game outlives a build error, an exception and an endless loop, each shown by its line', async () => {
  const { studio, save, game } = await open({ 'game.ts': gameWith('const = ;') });
  const place = { file: expect.stringMatching(/game\.ts$/), line: 3 };
  expect(studio.status.fault).toMatchObject({ source: 'build', ...place });
  save('game.ts', gameWith(''));
  await until(() => game.state.ticks > 30);

  const faults = [
    ['const = ;', /Expected/],
    ['game.state.not.there++;', /TypeError/],
    ['for (;;);', /endless loop/],
  ];
  for (const [version, [line, message]] of faults.entries()) {
    const { ticks } = game.state;
    save('game.ts', gameWith(line));
    const fault = await until(() => studio.status.fault);
    expect(fault).toMatchObject({ message: expect.stringMatching(message), ...place });
    expect(fault.excerpt).toContainEqual({ line: 3, text: `  ${line}` });
    save(
      'game.ts',
      gameWith(
        `game.state.version ??= -1; if (game.state.version < ${version}) game.state.seen = game.state.ticks; game.state.version = ${version};`,
      ),
    );
    await until(() => game.state.version === version);
    expect(studio.status.fault).toBeNull();
    expect(game.state.seen).toBeGreaterThanOrEqual(ticks);
    expect([game.state.starts, game.entities.size, game.pausedAt]).toEqual([1, 1, null]);
  }
});

test('a pause stops game time and ignores touches, and the game goes on from there', async () => {
  const { studio, game } = await open({ 'game.ts': gameWith('') });
  const stomp = { do: 'touch', phase: 'down', position: [0, 0, 0], normal: [0, 1, 0] };
  studio.game.setPaused(true);
  const pausedAt = await until(() => game.pausedAt);
  const { epoch } = game;
  studio.obey(stomp);
  await studio.rebuild();
  expect([game.timeAt(1e12), game.state.ticks]).toEqual([pausedAt, Math.round(60 * pausedAt)]);
  studio.game.setPaused(false);
  await until(() => game.state.ticks > 60 * pausedAt + 5);
  expect(game.epoch).toBeGreaterThan(epoch);
  expect(game.state.by).toBe('');
});

test('reloading keeps none of the builds, which hold 1 MB each', async () => {
  const {
    memory: [before, after],
  } = await reloadRepeatedly(5, 25);
  expect(after.gameMb - before.gameMb).toBeLessThan(3);
  expect(after.mainMb - before.mainMb).toBeLessThan(3);
});

function triangleGlb() {
  const document = new Document();
  const corners = document.createAccessor().setType('VEC3').setBuffer(document.createBuffer());
  corners.setArray(Float32Array.of(0, 0, 0, 40, 0, 0, 0, 40, 0));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', corners));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  return new NodeIO().writeBinary(document);
}

test('the page stomps by a click, tries a dropped model, and shows the line at which a view fails', async () => {
  const { url, save, game } = await open({ 'game.ts': gameWith('') });
  const browser = await launchHeadless();
  onTestFinished(() => browser.close());
  const page = await newPage(browser, { viewport: { width: 1024, height: 640 } });
  await page.goto(`${url}?detail=0.1`);
  await page.getByText('1 post').waitFor();
  const { x, y, width, height } = await page.locator('#view').boundingBox();
  const onFloor = { clientX: x + width / 2, clientY: y + 0.62 * height };
  await page.mouse.click(onFloor.clientX, onFloor.clientY);
  await until(() => game.state.by === 'stomp');

  await page.evaluate(
    ([bytes, where]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'sail.glb'));
      dispatchEvent(new DragEvent('drop', { dataTransfer, ...where }));
    },
    [[...(await triangleGlb())], onFloor],
  );
  await page.locator('#clear').waitFor();
  expect(await page.locator('#toast').textContent()).toContain('sail.glb is 40 m long, and is shown at 0.5 m');

  const mural = "root.add(mural('wall-99', drawing(8, () => {})))";
  save('view.ts', `import { drawing, mural } from 'roomlight/view'; export default { scene(root) { ${mural}; } };`);
  await page.locator('#toast').getByText('Nothing in this room is called "wall-99"').waitFor();
  expect(await page.locator('#fault').isHidden()).toBe(true);

  save('view.ts', "export default { kinds: {\n  post() {\n    throw new Error('<b>no paint</b>');\n  },\n} };");
  await page.getByText('<b>no paint</b> (in kinds.post)').waitFor();
  expect(await page.locator('#fault-place').textContent()).toMatch(/view\.ts:3$/);
});

test('on a tablet the page opens on the sign, steps by a tick, shows NaN, adds a player, and keeps arrows from the rooms', async () => {
  const game = `export default { state: { ticks: 0, speed: [0, 1], balls: '' }, kinds: { sign: {} }, inputs: ['ball'],
    start(game) { game.spawn('sign', game.room.findSpot({ on: 'wall', radius: 0.5, lit: false, score: ({ normal }) => -normal[2] })); },
    tick({ state, players }) { state.ticks++; state.speed[0] = 0 / 0; state.players = players.length; },
    onBall({ state }, { player, position }) { state.balls += player; state.z = position[2]; } };`;
  const { url, studio, game: replica } = await open({ 'game.ts': game });
  const browser = await launchHeadless();
  onTestFinished(() => browser.close());
  const page = await newPage(browser, { viewport: { width: 1024, height: 768 } });
  await page.goto(`${url}?detail=0.1`);
  await page.getByText('speed: [ NaN, 1 ]').waitFor();
  await page.getByText('1 sign').waitFor();

  await page.getByRole('button', { name: 'Add a player' }).click();
  await page.getByText('players: 2').waitFor();
  await page.getByText('Throw').click();
  const { x, y, width, height } = await page.locator('#view').boundingBox();
  await page.mouse.click(x + width / 2, y + 0.4 * height);
  await until(() => replica.state.balls === '2');
  expect(replica.state.z).toBeCloseTo([...replica.entities.values()][0].position[2], 2);

  await page.getByRole('button', { name: 'Pause' }).click();
  await until(() => replica.pausedAt !== null);
  const { ticks } = replica.state;
  await page.getByRole('button', { name: 'Step' }).click();
  await page.getByText(`ticks: ${ticks + 1}\n`).waitFor();

  await page.getByLabel('Room', { exact: true }).focus();
  await page.keyboard.press('ArrowDown');
  expect([await page.getByLabel('Room', { exact: true }).inputValue(), studio.status.room]).toEqual(['box', 'box']);
  expect(replica.state.ticks).toBe(ticks + 1);
});
