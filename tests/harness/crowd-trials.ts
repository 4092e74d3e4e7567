import type { PlayerBody, Touch } from '../../shared/game/definition.js';
import { maxBy } from '../../shared/math/statistics.js';
import { distance, lerp, type Vec3 } from '../../shared/math/vec3.js';
import { Figures } from '../../simulator/optics/figures.js';
import { Crowd } from '../../simulator/people/crowd.js';
import type { Body, Capsule } from '../../simulator/scene/body.js';
import { GYM_PLAY_AREA } from './gym.js';
import type { OfflinePlay } from './offline-play.js';

const SAME_HEAD_M = 0.25;
const FOOT_WITHIN_M = 0.1;
const RANGE_M = 5;
const FPS = 30;
/** The runners appear all at once, as real ones do not, and the score starts when that is over. */
const ARRIVAL_FRAMES = 6;

/** What is really so in one frame. */
export interface Runner {
  head: Vec3;
  /** A foot is in view when a sensor in range sees half of its shoe. */
  feet: { sole: Vec3; isInView: boolean }[];
}

/** Finds out which feet the sensors can see. */
export class FeetInView {
  private readonly figures: Figures[];
  private readonly everyone: Figures[];

  private readonly sizes: { width: number; height: number }[];

  constructor(play: OfflinePlay) {
    // Half the resolution is enough, and four times as quick.
    const coarse = play.heads.map(
      ({
        depth: {
          sight: { optics },
        },
      }) => ({
        ...optics,
        width: optics.width / 2,
        height: optics.height / 2,
        focalX: optics.focalX / 2,
        focalY: optics.focalY / 2,
        centreX: optics.centreX / 2,
        centreY: optics.centreY / 2,
      }),
    );
    this.figures = coarse.map((optics) => new Figures(optics));
    this.everyone = coarse.map((optics) => new Figures(optics));
    this.sizes = coarse;
  }

  runnersOf(bodies: Body[]): Runner[] {
    for (const figures of this.everyone) figures.draw(bodies);
    return bodies.map((body) => ({
      head: body.head,
      feet: body.capsules
        .filter(({ part }) => part === 'shoe')
        .map((shoe) => {
          const [x, y, z] = lerp(shoe.from, shoe.to, 0.5);
          return {
            sole: [x, y - shoe.radius, z],
            isInView: this.figures.some((_, unit) => this.sees(unit, body, shoe)),
          };
        }),
    }));
  }

  private sees(unit: number, body: Body, shoe: Capsule): boolean {
    const alone = this.figures[unit];
    alone.draw([{ ...body, capsules: [shoe] }]);
    const all = this.everyone[unit].depths;
    const { width, height } = this.sizes[unit];
    const isCut = alone.pixels.some(
      (pixel) => (pixel + 1) % width < 2 || pixel < width || pixel >= width * (height - 1),
    );
    const shown = alone.pixels.filter((pixel) => all[pixel] === alone.depths[pixel] && all[pixel] < RANGE_M);
    return !isCut && shown.length > alone.pixels.length / 2;
  }
}

/** Compares the tracked players with the real ones, frame by frame. */
export class CrowdScore {
  idChanges = 0;
  feetInView = 0;
  feetFound = 0;
  mostFeetDown = 0;
  /** In player-frames. */
  missed = 0;
  extra = 0;
  balls = 0;
  stomps = 0;
  stompsOfOthers = 0;
  private readonly ids = new Map<number, number>();
  private readonly down = new Map<number, Touch>();

  add(runners: Runner[], players: PlayerBody[], touches: Touch[]): void {
    for (const [index, { head, feet }] of runners.entries()) {
      const nearest = maxBy(players, (each) => -distance(each.head, head));
      const player = nearest && distance(nearest.head, head) < SAME_HEAD_M ? nearest : undefined;
      for (const { sole } of feet.filter(({ isInView }) => isInView)) {
        this.feetInView++;
        if (player?.feet.some(({ position }) => distance(position, sole) < FOOT_WITHIN_M)) this.feetFound++;
      }
      if (!player) this.missed++;
      else {
        if ((this.ids.get(index) ?? player.id) !== player.id) this.idChanges++;
        this.ids.set(index, player.id);
      }
    }
    this.extra += Math.max(0, players.length - runners.length);
    for (const touch of touches.filter(({ by }) => by === 'stomp')) {
      if (touch.phase === 'up') this.down.delete(touch.id);
      else this.down.set(touch.id, touch);
      if (touch.phase !== 'down') continue;
      const gap = ({ feet }: Runner): number => Math.min(...feet.map(({ sole }) => distance(sole, touch.position)));
      this.stomps++;
      if (touch.player !== this.ids.get(runners.indexOf(maxBy(runners, (each) => -gap(each)) as Runner)))
        this.stompsOfOthers++;
    }
    for (const { id, feet } of players)
      this.mostFeetDown = Math.max(
        this.mostFeetDown,
        feet.length,
        [...this.down.values()].filter(({ player }) => player === id).length,
      );
  }
}

/** Adults and children run about the middle of the gym. */
export function runCrowd(play: OfflinePlay, count: number, seconds: number, seed = 1): CrowdScore {
  const crowd = new Crowd(play.world.installation.room, count, GYM_PLAY_AREA, seed);
  const [inView, score] = [new FeetInView(play), new CrowdScore()];
  play.streams = ['depth'];
  for (let frame = -ARRIVAL_FRAMES; frame < seconds * FPS; frame++) {
    const people = crowd.step(1 / FPS);
    const { touches, balls } = play.step(1 / FPS, () => people);
    if (frame < 0) continue;
    score.add(inView.runnersOf(people.map(({ body }) => body)), play.tracker.players.playersAt(play.time), touches);
    score.balls += balls.length;
  }
  return score;
}
