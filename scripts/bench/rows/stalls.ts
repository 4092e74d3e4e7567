import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { exportAs } from '../../../server/formats/export/export-site.js';
import { Site } from '../../../server/site/site.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { hall } from '../../../tests/harness/hall.js';
import { startMaster } from '../../../tests/harness/live-room.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

/** It changes in every tick, places things and walks them, so it needs all that mapping prepares. */
const GAME = `import { defineGame } from 'roomlight/game';
export default defineGame({ state: { ticks: 0 }, kinds: { bug: {} }, tick(game) {
  const spot = game.state.ticks++ % 10 === 0 && game.room.findSpot({ radius: 0.1, reachable: true });
  if (spot) game.spawn('bug', spot, { lifetime: 3 });
  for (const bug of game.all('bug')) game.walk(bug);
} });`;
const CRATES = JSON.stringify({
  items: Array.from({ length: 5 }, (_, i) => ({ name: `crate ${i}`, on: 'floor', size: [0.4, 0.4, 0.4], count: 100 })),
});
const BOX = { centre: [1, 0.5, 1.5], size: [1, 1, 1] };
const SETTLING_MS = 700;

/** The longest gap in a game's updates during each kind of request, in a hall of 30 by 20 m. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const [site, experience, room] = [new Site(join(folder, 'site')), join(folder, 'game'), hall()];
    const rig = virtualRig(room);
    await site.save({ room, rig });
    await mkdir(experience);
    await writeFile(join(experience, 'game.ts'), GAME);
    const [obj, xml] = [
      Buffer.from(await exportAs('obj', { room, rig })),
      Buffer.from(await exportAs('toolkit', { room: null, rig })),
    ];
    const requests: [path: string, body?: object][] = [
      ...['status', 'overview', 'room', 'room/model', 'history', 'players', 'support?images=true'].map(
        (path): [string] => [`/api/${path}`],
      ),
      ...['glb', 'obj', 'toolkit'].map((format): [string] => [`/api/export?format=${format}`]),
      ['/metrics'],
      ['/api/output', { brightness: 0.9 }],
      ['/api/room/tag', { name: 'keep-out', ...BOX }],
      ['/api/room/tag', { name: 'altar', surface: 'table-1', label: 'seat' }],
      ['/api/room/untag', { name: 'keep-out' }],
      ['/api/room/undo', {}],
      ['/api/layout/propose', { file: { name: 'crates.json', text: CRATES } }],
      ['/api/layout/move', { index: 0, point: [0, 0, 1.5] }],
      ['/api/layout/confirm', { despiteRed: true }],
      ['/api/import?name=rig.xml', xml],
      ['/api/room/level', { up: [0.01, 1, 0] }],
      ['/api/import?name=hall.obj', obj],
      ['/api/rollback', {}],
      ['/api/play', {}],
    ];
    const { master, url, close } = await startMaster(site.folder, { experience });
    const apply = master.feed.apply.bind(master.feed);
    let [last, longest] = [0, 0];
    master.feed.apply = (message) => {
      if (message.type === 'delta') [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
      return apply(message);
    };
    const figures: Figure[] = [
      {
        name: 'The hall',
        value: room.mesh.surfaceOfTriangle.length,
        unit: 'triangles',
        note: `${rig.projectors.length} units`,
      },
    ];
    try {
      // The first request loads this process's own HTTP client.
      await fetch(new URL('/healthz', url));
      await delay(4 * SETTLING_MS);
      for (const [path, body] of requests) {
        const start = performance.now();
        longest = 0;
        const response = await fetch(
          new URL(path, url),
          body && { method: 'POST', body: body instanceof Buffer ? body : JSON.stringify(body) },
        );
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        await response.body?.pipeTo(new WritableStream());
        const note = `answered in ${(performance.now() - start).toFixed(0)} ms; goal under 100`;
        do await delay(SETTLING_MS);
        while (master.show.state === 'starting');
        figures.push({ name: path, value: Math.max(longest, performance.now() - last), unit: 'ms', note });
      }
      return figures;
    } finally {
      await close();
    }
  });
}
