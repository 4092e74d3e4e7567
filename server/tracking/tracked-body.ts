import type { Foot } from '../../shared/game/definition.js';
import { forEachMarked, markOutline, OUTLINE_BYTES } from '../../shared/game/outline.js';
import { maxBy, sum } from '../../shared/math/statistics.js';
import { apartOnFloor, distance, lerp, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { SeenFoot, Sighting } from '../../shared/protocol/observation.js';

/** What a sensor saw is merged with the others' newer frames for this long. */
const CURRENT_SECONDS = 0.045;
/** Two sensors see different sides of one shoe. */
export const SAME_FOOT_M = 0.19;
const LEAN_SMOOTHING = 0.3;

type View = Sighting & { time: number };

/** What is below a player's head, from each sensor's last sight of it. */
export class TrackedBody {
  private readonly views = new Map<string, View>();
  /** From the head to where the body stands, along the floor. */
  private lean: Vec3 = [0, 0, 0];
  private lastFeet: Foot[] = [];

  add(sensor: string, sighting: Sighting, time: number): void {
    this.views.set(sensor, { ...sighting, time });
    const { isWhole, head, position } = sighting;
    if (isWhole && position) this.lean = lerp(this.lean, subtract(position, head), LEAN_SMOOTHING);
  }

  positionUnder([x, , z]: Vec3): Vec3 {
    return [x + this.lean[0], 0, z + this.lean[2]];
  }

  /** The two that are best seen. Each keeps its place in the list from call to call, as far as can be told. */
  feet(): Foot[] {
    const groups: { feet: SeenFoot[]; views: View[] }[] = [];
    const seen = this.current().flatMap((view) => (view.feet ?? []).map((foot) => ({ foot, view })));
    for (const { foot, view } of seen.sort((a, b) => b.foot.weight - a.foot.weight)) {
      const gap = ({ feet }: (typeof groups)[number]): number => distance(feet[0].position, foot.position);
      const others = groups.filter((group) => !group.views.includes(view) && gap(group) < SAME_FOOT_M);
      const group = maxBy(others, (each) => -gap(each)) ?? groups[groups.push({ feet: [], views: [] }) - 1];
      group.feet.push(foot);
      group.views.push(view);
    }
    const feet = groups
      .map(({ feet: same }) => merged(same))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, 2)
      .map(({ position, isDown }) => ({ position, isDown }));
    const moved = (order: Foot[]): number =>
      sum(order.map(({ position }, i) => apartOnFloor(position, this.lastFeet[i]?.position ?? position)));
    this.lastFeet = moved(feet.toReversed()) < moved(feet) ? feet.toReversed() : feet;
    return this.lastFeet;
  }

  /** Each sensor sees one side of the body, so their outlines add up. */
  outline(): Uint8Array | undefined {
    const views = this.current();
    const around = (views.find(({ isWhole }) => isWhole) ?? views[0])?.position;
    if (!around || views.length === 1) return views[0]?.outline;
    const all = new Uint8Array(OUTLINE_BYTES);
    for (const { outline, position } of views)
      if (outline && position) forEachMarked(outline, position, (x, z) => markOutline(all, around, x, z));
    return all;
  }

  private current(): View[] {
    const views = [...this.views.values()];
    const latest = Math.max(...views.map(({ time }) => time));
    return views.filter(({ time }) => latest - time < CURRENT_SECONDS);
  }
}

function merged(feet: SeenFoot[]): SeenFoot {
  const weight = sum(feet.map((foot) => foot.weight));
  const mean = (axis: number): number => sum(feet.map((foot) => foot.weight * foot.position[axis])) / (weight || 1);
  // A sensor that sees the sole on the floor outweighs one that sees only down to the ankle.
  const isDown = feet.some((foot) => foot.isDown);
  return { position: [mean(0), isDown ? 0 : mean(1), mean(2)], isDown, weight };
}
