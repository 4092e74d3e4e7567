import { findChromium } from '../client/node/pages/chromium.js';
import { guardLoops } from '../server/dev/guard-loops.js';
import { type Experience, isShow } from '../server/show/game/experience.js';
import { mediaOf, mediaPath, readShow, requireShowable } from '../server/show/game/show-folder.js';
import { withUnits } from '../server/show/game/venue.js';
import { messageOf } from '../shared/errors.js';
import type { CheckProblem } from '../shared/game/check.js';
import type { GameMoment } from '../shared/game/moments.js';
import { resizeLens } from '../shared/geometry/lens.js';
import type { Venue } from '../shared/mapping/game-room.js';
import { Feed } from '../shared/protocol/feed.js';
import type { Rig } from '../shared/rig/rig.js';
import { mediaKindOf } from '../shared/shows/media.js';
import { offstage, problemOf } from './offstage.js';

const PICTURE_WIDTH = 160;
/** About a hand's worth of a wall. */
const LEAST_SEEN_SHARE = 0.0005;

export interface Play {
  venue: Venue;
  moments: GameMoment[];
}

const warning = (code: CheckProblem['code'], message: string): CheckProblem => ({
  severity: 'warn',
  code,
  message,
  time: 0,
});

/** Runs an experience's view through each play, and draws it in the first. Returns the problems of each. */
export async function checkView(experience: Experience, plays: Play[]): Promise<CheckProblem[][]> {
  const problems: CheckProblem[][] = plays.map(() => []);
  const first = plays.findIndex(({ moments }) => moments.length > 0);
  if (first < 0 || !experience.viewMap) return problems;
  const unplayable = await unplayableIn(experience);
  problems[first].push(...unplayable.values());
  if (!(await findChromium())) {
    const remedy = 'Install Chrome or Chromium, or set ROOMLIGHT_CHROMIUM to its path.';
    problems[first].push(warning('view-not-run', `The view was not run, since no browser was found. ${remedy}`));
    return problems;
  }
  const feed = new Feed();
  await offstage(
    { ...experience, viewCode: guardLoops(experience.viewCode, experience.viewMap) },
    feed,
    async (page) => {
      for (const [i, { venue, moments }] of plays.entries()) {
        if (moments.length === 0) continue;
        const { room, rig } = withUnits(venue);
        const path = `/experience/room-${i}/`;
        feed.apply({ type: 'stage', stage: { room, rig: shrunk(rig), experience: { name: experience.name, path } } });
        const job = { path, moments: JSON.stringify(moments), draws: i === first };
        const { errors, seenShare } = await page.evaluate((asked) => window.rehearse(asked), job);
        const isTold = ({ message }: { message: string }): boolean =>
          [...unplayable.keys()].some((file) => message.startsWith(`"${file}"`));
        const found = errors
          .filter((error) => !isTold(error))
          .map((error) => ({ ...problemOf(error, experience), time: error.time }));
        problems[i].push(...found);
        if (i !== first || problems[i].length > 0 || seenShare >= LEAST_SEEN_SHARE) continue;
        const dim = 'Nothing in the view takes a tenth of a projector’s light, so it would not be seen in a lit room.';
        problems[i].push(warning('too-dim', `${dim} Use brighter colours, and look at it with "render --lights-on".`));
      }
    },
  );
  return problems;
}

/** This computer's browser may play what a unit's does not. */
async function unplayableIn({ folder }: Experience): Promise<Map<string, CheckProblem>> {
  const found = new Map<string, CheckProblem>();
  for (const file of isShow(folder) ? mediaOf(await readShow(folder)) : []) {
    if (mediaKindOf(file) === 'shader') continue;
    await requireShowable(mediaPath(folder, file), file).catch((error: unknown) =>
      found.set(file, { severity: 'fail', code: 'bad-asset', message: messageOf(error), time: 0 }),
    );
  }
  return found;
}

/** Small pictures, without what calibration measured, so that a pixel's signal is the view's own colour. */
function shrunk(rig: Rig): Rig {
  const projectors = rig.projectors.map(({ name, unit, lens, worldFromProjector }) => {
    const height = Math.max(2, Math.round((PICTURE_WIDTH * lens.height) / lens.width));
    return { name, unit, worldFromProjector, lens: resizeLens(lens, PICTURE_WIDTH, height) };
  });
  return { ...rig, projectors };
}
