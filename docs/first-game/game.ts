import { defineGame } from 'roomlight/game';

export default defineGame({
  state: { score: 0 },
  kinds: { bubble: { points: 1 }, sign: {} },
  start(game) {
    const spot = game.room.findSignSpot(0.3);
    if (spot) game.spawn('sign', spot);
  },
  tick(game) {
    if (!game.every(1.5)) return;
    const spot = game.room.findSpot({ on: ['floor', 'wall', 'table'], radius: 0.15, reachable: true });
    if (spot) game.spawn('bubble', spot, { lifetime: 8 });
  },
  onHit: {
    bubble(game, bubble) {
      game.state.score += bubble.data.points;
      game.emit('pop', bubble.position);
      game.remove(bubble);
    },
  },
});
