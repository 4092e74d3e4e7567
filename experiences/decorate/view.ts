import { defineView } from 'roomlight/view';
import { Group, Mesh, MeshStandardMaterial, SphereGeometry } from 'three';
import type game from './game.js';

const PETALS = 6;
const GROWING_SECONDS = 0.3;
/** Steps of the golden ratio keep neighbouring flowers' hues apart. */
const HUE_STEP = 0.618;

export default defineView<typeof game>({
  surfaces: { floor: { color: '#16351c' }, wall: { color: '#14233a' } },
  kinds: {
    flower(root) {
      const paint = new MeshStandardMaterial();
      const blossom = new Group().add(new Mesh(new SphereGeometry(0.035), new MeshStandardMaterial({ color: 'gold' })));
      for (let i = 0; i < PETALS; i++) {
        const petal = new Mesh(new SphereGeometry(0.05).scale(1, 0.25, 0.6).translate(0.07, 0.01, 0), paint);
        blossom.add(petal.rotateY((2 * Math.PI * i) / PETALS));
      }
      root.add(blossom);
      return ({ age, data }) => {
        paint.color.setHSL((HUE_STEP * data.thing) % 1, 0.85, 0.65);
        blossom.scale.setScalar(Math.min(1, 0.1 + age / GROWING_SECONDS));
      };
    },
  },
});
