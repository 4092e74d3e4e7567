// Makes the pictures of docs/experiences.md with `roomlight render`: npm run screenshots. Arguments name some of them.
import { join } from 'node:path';
import sharp from 'sharp';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { buildExperience } from '../server/show/game/experience.js';
import { loadGame } from '../server/show/game/load-game.js';
import { Site } from '../server/site/site.js';
import { GameRuntime } from '../shared/game/runtime.js';
import { sampleVenue } from '../shared/game/testing.js';
import { vec } from '../shared/game/vectors.js';
import { maxBy } from '../shared/math/statistics.js';
import type { Vec3 } from '../shared/math/vec3.js';
import { inScratchFolder } from '../tests/harness/scratch.js';
import { render } from './commands/render.js';

const MOMENTS = {
  'whack-a-mole': 7,
  'floor-is-lava': 7.2,
  'robot-attack': 6.5,
  traps: 7.4,
  'setting-the-stage': 8,
  'escape-room': 2,
};
const SEED = 1;
const EYE_HEIGHT_M = 1.65;
const IN_FRAME = Math.cos(0.6);
const WIDTH = 640;
const wanted = process.argv.slice(2);

/** The place and the direction from which the most kinds of thing are seen. */
function bestView(game: GameRuntime): { eye: Vec3; lookAt: Vec3 } | undefined {
  const entities = game.entityStates();
  const eyes = Array.from({ length: 30 }, () =>
    game.room.findSpot({ on: 'floor', radius: 0.3, lit: false, free: false }),
  );
  const views = eyes.flatMap((spot) => {
    if (!spot) return [];
    const eye = vec.add(spot.position, [0, EYE_HEIGHT_M, 0]);
    const clear = entities.filter(({ position, quaternion }) => {
      const squareness = vec.dot(vec.direction(position, eye), vec.rotate([0, 1, 0], quaternion));
      return squareness > 0.45 && game.room.hasLineOfSight(eye, position);
    });
    return Array.from({ length: 24 }, (_, step) => {
      const ahead = vec.normalize([Math.sin((Math.PI * step) / 12), -0.35, Math.cos((Math.PI * step) / 12)]);
      const seen = clear.filter(({ position }) => vec.dot(vec.direction(eye, position), ahead) > IN_FRAME);
      const depth = Math.min(3, game.room.raycast(eye, ahead)?.distance ?? 0);
      return {
        eye,
        lookAt: vec.add(eye, ahead),
        worth: new Set(seen.map(({ kind }) => kind)).size + 0.1 * seen.length + 0.3 * depth,
      };
    });
  });
  return maxBy(views, ({ worth }) => worth);
}

await inScratchFolder(async (folder) => {
  const venue = sampleVenue('living-room');
  await new Site(folder).save({ room: venue.room });
  for (const [name, at] of Object.entries(MOMENTS)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const game = new GameRuntime(await loadGame(await buildExperience(name)), { ...venue, seed: SEED });
    while (game.time <= at) game.step();
    await render(name, { site: folder, out: folder, at, seed: SEED, ...bestView(game) });
    await sharp(join(folder, 'viewer.png'))
      .resize(WIDTH)
      .jpeg({ quality: 82 })
      .toFile(join(PACKAGE_ROOT, `docs/images/${name}.jpg`));
  }
});
