import { maxBy } from '../../../shared/math/statistics.js';
import { distance, pointAt } from '../../../shared/math/vec3.js';
import type { Contact } from '../../../shared/protocol/observation.js';
import type { Press } from './contacts.js';
import type { Foreground } from './foreground.js';

/** How far a contact can be from where it last was: a fixed part, and a part for sliding. */
const CONTINUES = { metres: 0.1, metresPerSecond: 0.5, atMost: 0.18 };
/** A contact is over once both have passed, so that noise does not lift it, unless frames are very slow. */
const LIFTED = { seconds: 0.1, frames: 2, atOnceAfter: 0.25 };
const SAME_PLACE_M = 0.04;
const MAX_LANDING_SPEED = 10;

interface Followed {
  contact: Contact;
  seenAt: number;
  missedFrames: number;
}

/** Gives presses an identity from frame to frame. */
export class ContactFollower {
  private followed: Followed[] = [];
  private earlier: Press[] = [];
  private nextId = 1;

  /** Returns every contact that is down now. `before` is the previous frame's foreground. */
  update(presses: Press[], time: number, before: Foreground): Contact[] {
    for (const each of this.followed) each.missedFrames++;
    for (const press of presses.toSorted((a, b) => Number(b.isFirm) - Number(a.isFirm))) {
      const gapTo = ({ contact }: Followed): number => distance(contact.position, press.position);
      const known = maxBy(
        this.followed.filter((each) => {
          const reach = CONTINUES.metres + CONTINUES.metresPerSecond * (time - each.seenAt);
          return each.contact.by === press.by && gapTo(each) < Math.min(CONTINUES.atMost, reach);
        }),
        (each) => -gapTo(each),
      );
      const { by, position, normal } = press;
      if (known && known.missedFrames > 0) {
        Object.assign(known, { contact: { ...known.contact, position, normal }, seenAt: time, missedFrames: 0 });
      } else if (!known && press.isFirm && (press.isCertain || this.wasThere(press))) {
        const contact = { id: this.nextId++, by, position, normal, speed: landingSpeed(press, time, before) };
        this.followed.push({ contact, seenAt: time, missedFrames: 0 });
      }
    }
    this.earlier = presses;
    this.followed = this.followed.filter(
      ({ seenAt, missedFrames }) =>
        time - seenAt < (missedFrames < LIFTED.frames ? LIFTED.atOnceAfter : LIFTED.seconds),
    );
    return this.followed.map(({ contact }) => contact);
  }

  /** Noise can look like a palm for one frame, but not twice in one place. */
  private wasThere({ position }: Press): boolean {
    return this.earlier.some((press) => press.isFirm && distance(press.position, position) < SAME_PLACE_M);
  }
}

/** From how far away the limb was one frame earlier. It may have stopped within the frame, so this is a lower bound. */
function landingSpeed({ position, lowM }: Press, time: number, before: Foreground): number {
  let gap = Number.POSITIVE_INFINITY;
  for (const cell of before.cells) gap = Math.min(gap, distance(pointAt(before.points, cell), position));
  const speed = (gap - lowM) / (time - before.time);
  return speed > 0 && speed < MAX_LANDING_SPEED ? speed : 0;
}
