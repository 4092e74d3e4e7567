import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Site } from '../../server/site/site.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';
import { roomlight, scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();
const room = boxRoom([4, 2, 4]);

test('check and render fail on a view that throws or lacks a file, and check warns of one that is too dim', async () => {
  const [game, roomFile] = [scratch(), join(scratch(), 'room.obj')];
  const { positions, indices } = room.mesh;
  const rows = (tag, numbers) =>
    [...numbers].map((number, i) => (i % 3 ? ` ${number}` : `\n${tag} ${number}`)).join('');
  writeFileSync(
    roomFile,
    rows('v', positions) +
      rows(
        'f',
        indices.map((index) => index + 1),
      ),
  );
  writeFileSync(
    join(game, 'game.ts'),
    "export default { state: {}, kinds: {}, tick(game) { if (game.time === 1) game.emit('ring'); } };",
  );
  const run = (view, ...command) => {
    writeFileSync(join(game, 'view.ts'), `export default {\n${view}\n};`);
    return roomlight(...command, game, '--json');
  };
  const problemsOf = ({ status, stdout }) => [status, ...JSON.parse(stdout).rooms[0].problems];
  const broken = "events: { ring(root, { play }) { play('bell.ogg');\nroot.nothing(); } },";
  expect(problemsOf(await run(broken, 'check', '--room', roomFile, '--seconds', '2'))).toMatchObject([
    1,
    { code: 'view-failed', line: 3, time: 1.25 },
    { code: 'bad-asset', message: expect.stringContaining('bell.ogg') },
  ]);
  expect(
    problemsOf(await run("surfaces: { all: '#303030' }", 'check', '--room', roomFile, '--seconds', '1')),
  ).toMatchObject([0, { code: 'too-dim' }]);
  const site = new Site(scratch());
  await site.save({ room, rig: { sensors: [], projectors: virtualRig(room).projectors.slice(0, 1) } });
  const { status, stdout } = await run(
    "surfaces: { all: { texture: 'gone.png' } }",
    'render',
    '--site',
    site.folder,
    '--at',
    '0',
    '--out',
    scratch(),
  );
  expect([status, JSON.parse(stdout).files.length]).toEqual([1, 2]);
});
