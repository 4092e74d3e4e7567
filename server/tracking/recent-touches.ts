import type { Touch } from '../../shared/game/definition.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import type { RecentTouch } from '../../shared/protocol/overview.js';

const KEPT = { count: 32, seconds: 2 };

/** Where players have just touched, stomped and shot, for an installer who checks the sensing. */
export class RecentTouches {
  private seen: { position: Vec3; by: string; time: number }[] = [];

  add(touches: Touch[], shots: { position: Vec3; by: string }[], time: number): void {
    if (touches.length + shots.length === 0) return;
    const landed = [...touches.filter(({ phase }) => phase === 'down'), ...shots];
    this.seen = [...this.seen, ...landed.map(({ position, by }) => ({ position, by, time }))].slice(-KEPT.count);
  }

  at(now: number): RecentTouch[] {
    return this.seen
      .map(({ time, ...touch }) => ({ ...touch, age: now - time }))
      .filter(({ age }) => age < KEPT.seconds);
  }
}
