import { maxBy } from '../../../shared/math/statistics.js';
import { distance, dot, length, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { Contact } from '../../../shared/protocol/observation.js';
import type { Body } from './bodies.js';
import type { Press } from './contacts.js';
import type { Foreground } from './foreground.js';
import type { Limb } from './limbs.js';

/** How far a contact can be from where it last was: a fixed part, and a part for sliding. */
const CONTINUES = { metres: 0.1, metresPerSecond: 0.5, atMost: 0.18 };
/** A contact is over once both have passed, so that noise does not lift it, unless frames are very slow. */
const LIFTED = { seconds: 0.1, frames: 2, atOnceAfter: 0.25 };
/** Noise can break one hand into pieces. Two hands are at least this large, and this far apart. */
const SECOND_HAND = { areaM2: 0.004, apartM: 0.09 };
const SAME_PLACE_M = 0.04;
/** The limb was this much higher a frame ago, within this far along the surface. */
const CAME_DOWN = { byM: 0.012, hangingByM: 0.035, withinM: 0.2, fromAtMostM: 0.6 };
/** Someone who taps what is close to them stands still. The fixed part is the jitter of a position. */
const STANDING = { metres: 0.03, metresPerSecond: 0.3, overSeconds: 0.25 };
/** `height` and `aside` are shares of the body's height, which is taken to be an adult's where the head does not show. */
const PASSING = { strideM: 0.15, height: 0.73, aside: 0.3, cosine: 0.75, tallestCutM: 1.7 };
/** What brushed a surface in passing is no touch when it stops there. */
const BRUSH_M = 0.15;
/** A hand that hangs against something comes and goes in the noise, so its place is remembered. */
const RESTING = { metres: 0.06, seconds: 5, most: 64 };
const HANDS = 2;
/** With no arm to show for it, a hand must be plain. */
const HIDDEN_HAND_AREA_M2 = 0.004;
/** What lies there this long with no limb is a thing, and stays one while a passer-by hides it. */
const THING = { afterSeconds: 0.25, rememberedSeconds: 10, sameHeightM: 0.012, most: 64 };
const MAX_LANDING_SPEED = 10;

export interface Frame {
  foreground: Foreground;
  bodies: Body[];
}

interface Pressed {
  press: Press;
  limb: Limb | null;
}

interface Followed {
  contact: Contact;
  seenAt: number;
  missedFrames: number;
}

interface Thing {
  press: Press;
  since: number;
  seenAt: number;
}

/** Decides which presses are contacts, and gives those an identity from frame to frame. */
export class ContactFollower {
  private followed: Followed[] = [];
  private earlier: Press[] = [];
  private brushes: Vec3[] = [];
  private resting: { position: Vec3; seenAt: number }[] = [];
  /** Where bodies have lately been, from the earliest. */
  private places: { time: number; places: Vec3[] }[] = [];
  private things: Thing[] = [];
  private nextId = 1;

  /** Returns every contact that is down now. */
  update(presses: Pressed[], now: Frame, before: Frame): Contact[] {
    const { time } = now.foreground;
    for (const each of this.followed) each.missedFrames++;
    for (const { press, limb } of presses.toSorted((a, b) => b.press.areaM2 - a.press.areaM2)) {
      const thing = this.things.find((each) => isSame(each.press, press));
      if (thing) thing.seenAt = time;
      if (!limb) {
        if (!thing) this.things.push({ press, since: time, seenAt: time });
        continue;
      }
      if (thing && thing.seenAt - thing.since > THING.afterSeconds) continue;
      if (thing) this.things.splice(this.things.indexOf(thing), 1);
      const { by, position, normal } = press;
      const person = now.bodies.indexOf(limb.body);
      const known = this.continuedBy(
        press,
        presses.map((each) => each.press),
        time,
      );
      if (known && known.missedFrames > 0) {
        const contact = { ...known.contact, position, normal, person };
        Object.assign(known, { contact, seenAt: time, missedFrames: 0 });
      } else if (!known && press.isFirm && !isLeaning(limb, presses) && this.hasLanded(press, limb, time, before)) {
        const speed = landingSpeed(press, time, before.foreground);
        const contact = { id: this.nextId++, by, position, normal, speed, person };
        this.followed.push({ contact, seenAt: time, missedFrames: 0 });
      }
    }
    this.remember(presses, now);
    this.things = this.things
      .filter(
        ({ since, seenAt }) => time - seenAt < (seenAt - since > THING.afterSeconds ? THING.rememberedSeconds : 0.1),
      )
      .slice(-THING.most);
    this.followed = this.followed.filter(
      ({ seenAt, missedFrames }) =>
        time - seenAt < (missedFrames < LIFTED.frames ? LIFTED.atOnceAfter : LIFTED.seconds),
    );
    return this.followed.map(({ contact, missedFrames }) =>
      missedFrames > 0 ? { ...contact, person: undefined } : contact,
    );
  }

  private remember(presses: Pressed[], { foreground: { time }, bodies }: Frame): void {
    this.brushes = presses.flatMap(({ press, limb }) =>
      limb && (this.isBrush(press, limb, time) || isLeaning(limb, presses)) ? [press.position] : [],
    );
    for (const { press, limb } of presses) {
      const known = this.restingAt(press);
      if (known) known.seenAt = time;
      else if (limb?.pose === 'hanging' || this.brushes.includes(press.position))
        this.resting.push({ position: press.position, seenAt: time });
    }
    this.resting = this.resting.filter(({ seenAt }) => time - seenAt < RESTING.seconds).slice(-RESTING.most);
    this.earlier = presses.map(({ press }) => press);
    this.places = this.places.filter((each) => time - each.time < STANDING.overSeconds);
    if (bodies.length > 0) this.places.push({ time, places: bodies.flatMap(placesOf) });
  }

  private restingAt(press: Press): { seenAt: number } | undefined {
    return this.resting.find(({ position }) => distance(position, press.position) < RESTING.metres);
  }

  private isBrush({ by, position }: Press, { body, pose }: Limb, time: number): boolean {
    const [then] = this.places;
    if (pose === 'reaching') return by === 'touch' && then !== undefined && isInPassing(position, body, then.places);
    const stride =
      then && STANDING.metres + STANDING.metresPerSecond * Math.min(time - then.time, 2 * STANDING.overSeconds);
    const stands = then?.places.some((earlier) => placesOf(body).some((place) => distance(earlier, place) < stride));
    return !stands || this.brushes.some((brush) => distance(brush, position) < BRUSH_M);
  }

  private continuedBy(press: Press, all: Press[], time: number): Followed | undefined {
    const gapTo = ({ contact }: Followed, { position } = press): number => distance(contact.position, position);
    const isOtherHand = (each: Followed): boolean =>
      press.by === 'touch' &&
      press.areaM2 > SECOND_HAND.areaM2 &&
      gapTo(each) > SECOND_HAND.apartM &&
      all.some((other) => other.areaM2 > SECOND_HAND.areaM2 && gapTo(each, other) < SECOND_HAND.apartM / 2);
    const near = this.followed.filter((each) => {
      const reach = CONTINUES.metres + CONTINUES.metresPerSecond * Math.max(time - each.seenAt, 1 / 30);
      return each.contact.by === press.by && gapTo(each) < Math.min(CONTINUES.atMost, reach) && !isOtherHand(each);
    });
    return maxBy(near, (each) => -gapTo(each));
  }

  /** A hand that came down counts at once. One that came along the surface counts when it stops, unless it only hangs. */
  private hasLanded(press: Press, limb: Limb, time: number, before: Frame): boolean {
    if (this.isBrush(press, limb, time)) return false;
    const isHanging = limb.pose === 'hanging';
    const isResting = press.by === 'touch' && this.restingAt(press) !== undefined;
    // Noise can look like a palm for one frame, but not twice in one place.
    const hasStayed = this.earlier.some(
      (each) => each.isFirm && distance(each.position, press.position) < SAME_PLACE_M,
    );
    if (!limb.isSeen && press.by === 'touch' && press.areaM2 < HIDDEN_HAND_AREA_M2) return false;
    if (!limb.isSeen && !press.isCertain) return hasStayed && !isHanging && !isResting;
    if (press.by === 'stomp') return true;
    const descent = lowestOver(press, before.foreground) - press.lowM;
    const hasDropped = limb.isSeen && descent > CAME_DOWN.hangingByM && descent < CAME_DOWN.fromAtMostM;
    if (isHanging) return hasDropped && press.normal[1] > 0.7;
    return isResting ? hasDropped : descent > CAME_DOWN.byM || hasStayed;
  }
}

/** Someone who presses against a plant or a sofa meets it in more places than they have hands. */
function isLeaning({ body, pose }: Limb, presses: Pressed[]): boolean {
  const isClose = ({ press, limb }: Pressed): boolean =>
    press.by === 'touch' && limb?.body === body && limb.pose !== 'reaching';
  return pose !== 'reaching' && presses.filter(isClose).length > HANDS;
}

/** A body that leans keeps its place by the one, and a body whose trunk is half hidden by the other. */
const placesOf = ({ sighting: { head, position } }: Body): Vec3[] => (position ? [head, position] : [head]);

/** Whether a place is low at the side of a body that walks by, which is where a swinging arm or a coat meets things. */
function isInPassing(place: Vec3, { sighting: { head, position, isWhole } }: Body, earlier: Vec3[]): boolean {
  const from = position && maxBy(earlier, (each) => -distance(each, position));
  if (!from) return false;
  const stature = isWhole ? head[1] : Math.max(head[1], PASSING.tallestCutM);
  const [stride, aside] = [subtract(position, from), subtract([place[0], 0, place[2]], position)];
  return (
    length(stride) > PASSING.strideM &&
    place[1] < PASSING.height * stature &&
    length(aside) < PASSING.aside * stature &&
    Math.abs(dot(stride, aside)) < PASSING.cosine * length(stride) * length(aside)
  );
}

const isSame = (a: Press, b: Press): boolean =>
  distance(a.position, b.position) < SAME_PLACE_M && Math.abs(a.lowM - b.lowM) < THING.sameHeightM;

/** How high the lowest of the foreground is over the surface round a press. Infinite if nothing is there. */
function lowestOver({ position, normal }: Press, foreground: Foreground): number {
  let lowest = Number.POSITIVE_INFINITY;
  for (const cell of foreground.cells) {
    if (!foreground.isNear(cell, position, CAME_DOWN.fromAtMostM)) continue;
    const offset = subtract(foreground.pointOf(cell), position);
    const height = dot(offset, normal);
    if (height > 0 && dot(offset, offset) - height ** 2 < CAME_DOWN.withinM ** 2) lowest = Math.min(lowest, height);
  }
  return lowest;
}

/** From how far away the limb was one frame earlier. It may have stopped within the frame, so this is a lower bound. */
function landingSpeed({ position, lowM }: Press, time: number, before: Foreground): number {
  const speed = (before.gapTo(before.cells, position) - lowM) / (time - before.time);
  return speed > 0 && speed < MAX_LANDING_SPEED ? speed : 0;
}
