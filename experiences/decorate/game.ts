import { defineGame, type Vec3 } from 'roomlight/game';

const GARDEN = 'garden';
const FLOWER_RADIUS_M = 0.12;
/** A hand that slides less than this has tapped. */
const TAP_M = 0.06;

export interface Grip {
  thing: number;
  from: Vec3;
  /** Whether lifting the hand now would pick the flower. */
  isTap: boolean;
}

/** Touch or shoot to plant a flower, slide it to move it, and tap or shoot it to pick it. The site remembers them. */
export default defineGame({
  state: { grips: {} as Record<number, Grip> },
  kinds: { flower: { thing: 0 } },

  tick(game) {
    const missing = new Map(game.room.arrangement(GARDEN).things.map((thing) => [thing.id, thing]));
    for (const flower of game.all('flower')) {
      const thing = missing.get(flower.data.thing);
      if (thing) Object.assign(flower, { position: thing.position, quaternion: thing.quaternion });
      else game.remove(flower);
      missing.delete(flower.data.thing);
    }
    for (const thing of missing.values()) game.spawn('flower', thing, { data: { thing: thing.id } });
  },

  onTouch({ room, state: { grips } }, touch) {
    // Feet only walk here.
    if (touch.by !== 'touch') return;
    const garden = room.arrangement(GARDEN);
    if (touch.phase === 'down') {
      const found = garden.thingAt(touch);
      const thing = found ?? garden.add('flower', touch, FLOWER_RADIUS_M);
      if (thing) grips[touch.id] = { thing: thing.id, from: touch.position, isTap: found !== null };
      return;
    }
    const grip = grips[touch.id];
    if (!grip) return;
    if (Math.hypot(...touch.position.map((value, axis) => value - grip.from[axis])) > TAP_M) grip.isTap = false;
    if (!grip.isTap) garden.move(grip.thing, touch);
    if (touch.phase !== 'up') return;
    if (grip.isTap) garden.remove(grip.thing);
    delete grips[touch.id];
  },

  onShot({ room }, shot) {
    const garden = room.arrangement(GARDEN);
    const thing = garden.thingAt(shot);
    if (thing) garden.remove(thing.id);
    else garden.add('flower', shot, FLOWER_RADIUS_M);
  },
});
