import { type Hit, type Thing, type Touch, vec } from 'roomlight/game';
import type { Stage } from './rules.js';

const ARRANGEMENT = 'ornaments';
const RADII_M = [0.14, 0.07];
/** Beyond this many, the oldest makes way. */
const MOST_ORNAMENTS = 60;
/** A hand that slides less than this has tapped. */
const TAP_M = 0.06;
const INSECT_REACH_M = 0.1;

/** The site remembers the ornaments, and their entities follow what it has. */
export function showOrnaments(game: Stage): void {
  const missing = new Map(game.room.arrangement(ARRANGEMENT).things.map((thing) => [thing.id, thing]));
  game.state.ornaments = missing.size;
  for (const ornament of game.all('ornament')) {
    const thing = missing.get(ornament.data.thing);
    if (thing) Object.assign(ornament, { position: thing.position, quaternion: thing.quaternion });
    else {
      game.emit('pick', ornament.position);
      game.remove(ornament);
    }
    missing.delete(ornament.data.thing);
  }
  for (const thing of missing.values()) game.spawn('ornament', thing, { data: { thing: thing.id } });
}

/** Whether a place is on the sign, or within `margin` of it. A hit there is for its buttons alone. */
const isOnBoard = (game: Stage, { position }: Hit, margin = 0): boolean =>
  game.all('switchboard').some((board) => vec.distance(board.position, position) < board.radius + margin);

function plant(game: Stage, hit: Hit): Thing | null {
  if (isOnBoard(game, hit, RADII_M[0]) || game.nearest('insect', hit, INSECT_REACH_M)) return null;
  const ornaments = game.room.arrangement(ARRANGEMENT);
  const thing = RADII_M.reduce<Thing | null>((added, radius) => added ?? ornaments.add('ornament', hit, radius), null);
  if (ornaments.things.length > MOST_ORNAMENTS) ornaments.remove(ornaments.things[0].id);
  game.emit(thing ? 'plant' : 'ripple', hit.position);
  return thing;
}

/** A touch plants an ornament, a slide moves it, and a tap takes it away. */
export function decorateByHand(game: Stage, touch: Touch): void {
  const { grips } = game.state;
  const ornaments = game.room.arrangement(ARRANGEMENT);
  if (touch.phase === 'down') {
    if (isOnBoard(game, touch)) return;
    const found = ornaments.thingAt(touch);
    const thing = found ?? plant(game, touch);
    if (thing) grips[touch.id] = { thing: thing.id, from: touch.position, isTap: found !== null };
    return;
  }
  const grip = grips[touch.id];
  if (!grip) return;
  if (vec.distance(touch.position, grip.from) > TAP_M) grip.isTap = false;
  if (!grip.isTap && !isOnBoard(game, touch, RADII_M[0])) ornaments.move(grip.thing, touch);
  if (touch.phase !== 'up') return;
  if (grip.isTap) ornaments.remove(grip.thing);
  delete grips[touch.id];
}

export function decorateByGun(game: Stage, shot: Hit): void {
  if (isOnBoard(game, shot)) return;
  const ornaments = game.room.arrangement(ARRANGEMENT);
  const thing = ornaments.thingAt(shot);
  if (thing) ornaments.remove(thing.id);
  else plant(game, shot);
}
