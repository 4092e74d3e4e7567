import { defineView } from 'roomlight/view';
import { BoxGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial } from 'three';
import type game from './game.js';

const COLORS = { reach: '#3d8bff', see: '#2fc76a', invalid: '#ff3b30' };
const BLINKS_PER_SECOND = 1;

export default defineView<typeof game>({
  kinds: {
    box(root) {
      const geometry = new BoxGeometry();
      const material = new MeshBasicMaterial({ transparent: true });
      const box = new Mesh(geometry, material);
      box.add(new LineSegments(new EdgesGeometry(geometry), new LineBasicMaterial({ color: 'white' })));
      root.add(box);
      return ({ data }, { time }) => {
        box.scale.fromArray(data.size);
        material.color.set(COLORS[data.look]);
        // Red also pulses, for those who cannot tell it from green.
        material.opacity =
          data.look === 'invalid' ? 0.75 + 0.25 * Math.cos(2 * Math.PI * BLINKS_PER_SECOND * time) : 0.75;
      };
    },
  },
});
