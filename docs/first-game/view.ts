import { burst, defineView, synth, text } from 'roomlight/view';
import { Mesh, MeshStandardMaterial, SphereGeometry } from 'three';
import type game from './game.js';

const pop = synth(0.2, (time) => Math.sin(5000 * time) * Math.exp(-25 * time));

export default defineView<typeof game>({
  surfaces: { all: 'steelblue', floor: 'teal' },
  kinds: {
    bubble(root) {
      const ball = new Mesh(new SphereGeometry(0.15), new MeshStandardMaterial({ color: 'hotpink' }));
      root.add(ball);
      return (bubble) => {
        ball.position.y = 0.15 * Math.min(2 * bubble.age - 1, 0);
      };
    },
    sign(root) {
      const score = text('', { size: 0.5 });
      root.add(score);
      return (_, { state }) => score.set(state.score);
    },
  },
  events: {
    pop(root, { play }) {
      root.add(burst({ color: 'hotpink' }));
      play(pop);
    },
  },
});
