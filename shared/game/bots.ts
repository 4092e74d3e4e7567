import type { FreeSpace } from '../mapping/free-space.js';
import { SpotFinder } from '../mapping/spots.js';
import { PathFinder } from '../mapping/terrain/paths.js';
import { pick, type Random } from '../math/random.js';
import { maxBy } from '../math/statistics.js';
import { addScaled, distance, perpendicular, scale, UP, type Vec3 } from '../math/vec3.js';
import { BUTTONS, type Button } from './controller.js';
import type { Touch } from './definition.js';
import type { EntityState } from './entity-state.js';
import type { GameInput } from './input.js';
import { StandIn } from './stand-in.js';
import { vec } from './vectors.js';

/** What bots can see of a game, which is no more than a page can. */
export interface Seen {
  time: number;
  entities: ReadonlyMap<number, EntityState>;
  wantsParticles: boolean;
  wantsBalls: boolean;
}

/** Bots are numbered from here, clear of the players and touches that a tracker numbers. */
const FIRST_ID = 1001;
/** Adults and children take turns. */
const HEAD_HEIGHTS_M = [1.65, 1.3, 1.75, 1.05, 1.55, 1.2, 1.7, 1.4];
/** Unless a number of players is asked for, each round of this length has nobody, then one, then two, and then one again. */
const ROUND_SECONDS = 40;
const PRESENT: [from: number, to: number][] = [
  [0.5, 39.5],
  [12, 28],
];
const BALL_SPEEDS = [5, 15] as const;
const HIGHEST_TOUCH_M = 2;
const RESTING_M = 0.02;
const FIRE: Button[] = ['a', 'rightTrigger'];

interface Bot {
  body: StandIn;
  touch: { now: Touch; slide: Vec3; liftAt: number } | null;
  actsAt: number;
  walksAt: number;
  steersAt: number;
}

interface Aim {
  position: Vec3;
  normal: Vec3;
  isAfloat?: true;
}

/** Players who walk about, touch, stomp, shoot, throw and steer, mostly at whatever the game shows. The same seed plays the same. */
export class Bots {
  private readonly bots = new Map<number, Bot>();
  private readonly spots: SpotFinder;
  /** Their own, since what a game's finder has already learnt sets how soon its walkers set out. */
  private readonly paths: PathFinder;
  private readonly present: [from: number, to: number][];
  private touches = 0;
  private ticks = 0;

  constructor(
    private readonly space: FreeSpace,
    private readonly random: Random,
    count?: number,
  ) {
    this.present = count === undefined ? PRESENT : Array.from({ length: count }, () => [0, ROUND_SECONDS]);
    this.spots = new SpotFinder(space);
    this.paths = new PathFinder(space.terrain);
  }

  /** What they do in one tick. */
  step(seen: Seen, dt: number): GameInput[] {
    const inputs: GameInput[] = [];
    for (const [index, [from, to]] of this.present.entries()) {
      const moment = seen.time % ROUND_SECONDS;
      if (moment < from || moment >= to) {
        inputs.push(...this.dismiss(index));
        continue;
      }
      const bot = this.bots.get(index) ?? this.admit(index);
      this.walk(bot, seen, dt);
      inputs.push(...this.act(bot, seen, dt), ...this.steer(bot, index + 1, seen.time));
      // A sensor sends 30 frames a second.
      if (seen.wantsParticles && this.ticks % 2 === 0)
        inputs.push({ type: 'particles', sensor: `bot-${index}`, particles: bot.body.particles() });
    }
    this.ticks++;
    return [{ type: 'players', players: [...this.bots.values()].map(({ body }) => body.player) }, ...inputs];
  }

  /** Lifts every hand, and unplugs every controller. */
  leave(): GameInput[] {
    return [...this.present.flatMap((_, index) => this.dismiss(index)), { type: 'players', players: [] }];
  }

  private admit(index: number): Bot {
    const [x, , z] = this.freeFloor();
    const head: Vec3 = [x, this.space.floorY + HEAD_HEIGHTS_M[index % HEAD_HEIGHTS_M.length], z];
    const bot = {
      body: new StandIn(FIRST_ID + index, head, this.space, this.paths),
      touch: null,
      actsAt: 0,
      walksAt: 0,
      steersAt: 0,
    };
    this.bots.set(index, bot);
    return bot;
  }

  private dismiss(index: number): GameInput[] {
    const bot = this.bots.get(index);
    if (!bot) return [];
    this.bots.delete(index);
    const unplug: GameInput = { type: 'controller', id: index + 1, reading: null };
    return bot.touch ? [{ type: 'touch', touch: { ...bot.touch.now, phase: 'up' } }, unplug] : [unplug];
  }

  private walk(bot: Bot, { time, entities }: Seen, dt: number): void {
    bot.body.step(dt);
    if (bot.body.isWalking) bot.walksAt = time + this.between(0.2, 1.5);
    else if (time >= bot.walksAt) {
      const entity = this.random() < 0.7 ? this.oneOf([...entities.values()]) : undefined;
      bot.body.goTo(entity?.position ?? this.freeFloor());
      bot.walksAt = time + 0.5;
    }
  }

  private act(bot: Bot, { time, entities, wantsBalls }: Seen, dt: number): GameInput[] {
    if (bot.touch) {
      const { now, slide, liftAt } = bot.touch;
      const phase = time >= liftAt ? 'up' : 'move';
      if (phase === 'move' && vec.length(slide) === 0) return [];
      bot.touch.now = { ...now, phase, position: addScaled(now.position, slide, dt), speed: vec.length(slide) };
      const touch = bot.touch.now;
      if (phase === 'up') bot.touch = bot.body.reaching = null;
      return [{ type: 'touch', touch }];
    }
    if (time < bot.actsAt) return [];
    bot.actsAt = time + this.between(0.25, 0.9);
    const target = this.target(bot, [...entities.values()]);
    if (!target) return [];
    const { position, normal, isAfloat } = target;
    const player = this.random() < 0.9 ? bot.body.id : null;
    const height = position[1] - this.space.floorY;
    if (wantsBalls && !isAfloat && this.random() < 0.3)
      return [{ type: 'ball', ball: { by: 'ball', position, player, speed: this.between(...BALL_SPEEDS) } }];
    if (isAfloat || height > HIGHEST_TOUCH_M || this.random() < 0.35)
      return [{ type: 'shot', shot: { by: 'shot', position, player } }];
    const by = height < 0.1 ? 'stomp' : 'touch';
    const speed = this.between(0.2, 2.5);
    const now: Touch = { id: FIRST_ID + this.touches++, phase: 'down', by, position, normal, player, speed };
    const isHeld = this.random() < 0.2;
    const slide = scale(perpendicular(normal), isHeld && this.random() < 0.5 ? this.between(-0.3, 0.3) : 0);
    bot.touch = { now, slide, liftAt: time + (isHeld ? this.between(0.5, 2.5) : 0.1) };
    bot.body.reaching = position;
    return [{ type: 'touch', touch: now }];
  }

  /** Mostly something that can be hit, sometimes any entity, and sometimes the bare room. */
  private target({ body }: Bot, entities: EntityState[]): Aim | null {
    const roll = this.random();
    const choices = entities.filter(({ hittable }) => hittable || roll > 0.7);
    const drawn = roll < 0.85 && choices.length > 0 ? [this.oneOf(choices), this.oneOf(choices)] : [];
    const entity = maxBy(drawn, (each) => (each ? -distance(each.position, body.head) : 0));
    return entity ? this.aimAt(entity) : this.spots.search({ radius: 0.02 }, [], this.random).spot;
  }

  /** Hands and shots land only on the real room, so the aim is where a thing rests, or else its picture. */
  private aimAt({ position, quaternion, radius }: EntityState): Aim | null {
    if (!this.space.isAfloat(position))
      return { position: [...position], normal: vec.normalize(vec.rotate(UP, quaternion)) };
    const { solids } = this.space;
    const below = solids.raycast(position, [0, -1, 0], radius + RESTING_M);
    if (below) return below;
    const eye = this.space.eyeOf([...this.bots.values()].map(({ body }) => body));
    const picture = solids.raycast(eye, vec.direction(eye, position));
    return picture && { ...picture, isAfloat: true };
  }

  /** Draws a kind first, so that one door among a thousand raindrops is not neglected. */
  private oneOf(entities: EntityState[]): EntityState | undefined {
    const kind = pick(this.random, [...new Set(entities.map((entity) => entity.kind))]);
    return pick(
      this.random,
      entities.filter((entity) => entity.kind === kind),
    );
  }

  private steer(bot: Bot, id: number, time: number): GameInput[] {
    if (time < bot.steersAt) return [];
    bot.steersAt = time + this.between(0.2, 1.2);
    const stick = (): number[] => {
      const [angle, tilt] = [this.between(0, 2 * Math.PI), pick(this.random, [0, 0.5, 1, 1, 1])];
      return [tilt * Math.cos(angle), tilt * Math.sin(angle)];
    };
    const buttons = BUTTONS.map((button) => Number(this.random() < (FIRE.includes(button) ? 0.5 : 0.06)));
    return [{ type: 'controller', id, reading: { axes: [...stick(), ...stick()], buttons } }];
  }

  private freeFloor(): Vec3 {
    const others = [...this.bots.values()].map(({ body }) => ({ position: body.player.position, radius: 0.2 }));
    const { spot } = this.spots.search({ on: 'floor', radius: 0.2, lit: false }, others, this.random);
    return spot?.position ?? this.space.grid.openCentre ?? [0, this.space.floorY, 0];
  }

  private between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }
}
