import type { FreeSpace } from '../mapping/free-space.js';
import type { PathFinder, Search } from '../mapping/terrain/paths.js';
import { addScaled, distance, lerp, scale, subtract, type Vec3 } from '../math/vec3.js';
import type { PlayerBody } from './definition.js';
import { Gait } from './gait.js';

const SPEED = 1.1;
const SHOULDER_DROP_M = 0.28;
const ARM_M = 0.75;
const SPHERE_SPACING_M = 0.07;
/** A longer search goes on by one slice in each step, so that in a large scan it does not pass for a game that hangs. */
const SLICES_AT_ONCE = 5;

/** A simulated player: a head and feet that walk over the free floor, and a body of proxy particles with one arm. */
export class StandIn {
  velocity: Vec3 = [0, 0, 0];
  /** Where its arm points, if it is out. */
  reaching: Vec3 | null = null;
  private way: Vec3[] = [];
  private search: Search | null = null;
  private readonly gait: Gait;

  constructor(
    readonly id: number,
    public head: Vec3,
    private readonly space: FreeSpace,
    private readonly paths: PathFinder = space.paths,
  ) {
    this.gait = new Gait(this.position, head[1] - space.floorY);
  }

  private get position(): Vec3 {
    return [this.head[0], this.space.floorY, this.head[2]];
  }

  get isWalking(): boolean {
    return this.way.length > 0 || this.search !== null;
  }

  get player(): PlayerBody {
    const { id, head, velocity, position, gait } = this;
    return { id, head: [...head], velocity: [...velocity], position, feet: gait.feet };
  }

  /** Sets out for the floor under a point, around the furniture, as far as it can get. */
  goTo(point: Vec3): void {
    const { space } = this;
    const [from, to] = [this.head, point].map((head) => space.footingAt({ head }));
    this.search = from && to ? this.paths.search(from, to, { on: 'floor' }) : null;
    this.way = this.search ? [] : [point];
    for (let slice = 0; slice < SLICES_AT_ONCE; slice++) this.searchOn();
  }

  private searchOn(): void {
    const result = this.search?.next();
    if (!result?.done) return;
    this.way = result.value.waypoints.map(({ centre }) => centre.toArray());
    this.search = null;
  }

  step(dt: number): void {
    this.searchOn();
    const before = this.head;
    const [next] = this.way;
    if (next) {
      const goal: Vec3 = [next[0], before[1], next[2]];
      const gap = distance(before, goal);
      this.head = gap > SPEED * dt ? lerp(before, goal, (SPEED * dt) / gap) : goal;
      if (this.head === goal) this.way.shift();
    }
    this.velocity = scale(subtract(this.head, before), 1 / dt);
    this.gait.follow(this.position);
  }

  /** Packed as a sensor sends them. */
  particles(): Float32Array {
    const { head, velocity, reaching } = this;
    const packed: number[] = [];
    const add = (point: Vec3): number => packed.push(packed.length, ...point, ...velocity);
    for (let y = head[1]; y > this.space.floorY; y -= SPHERE_SPACING_M) {
      const radius = head[1] - y < SHOULDER_DROP_M / 2 ? 0.05 : 0.11;
      for (let side = 0; side < 6; side++) {
        const angle = (side * Math.PI) / 3;
        add([head[0] + radius * Math.cos(angle), y, head[2] + radius * Math.sin(angle)]);
      }
    }
    const shoulder = addScaled(head, [0, -1, 0], SHOULDER_DROP_M);
    const gap = reaching ? distance(shoulder, reaching) : 0;
    for (let along = 0; reaching && along < Math.min(gap, ARM_M); along += SPHERE_SPACING_M)
      add(lerp(shoulder, reaching, along / gap));
    return Float32Array.from(packed);
  }
}
