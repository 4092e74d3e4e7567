import { defineView, mural } from 'roomlight/view';
import type { ShowGame } from './logic.js';

/** A start so far off that a picture waits at its first frame. */
const NEVER = 1e12;

export default defineView<ShowGame>({
  kinds: {
    // A touch shows only through a shader that asks for it.
    touch() {},
    layer(root, { entity }) {
      const { on, media, inputs } = entity.data.layer;
      const picture = mural(on, media, { inputs, opacity: 0, volume: 0, start: entity.data.visit.start ?? NEVER });
      const { renderOrder } = picture;
      root.add(picture);
      return ({ data: { layer, visit, order } }, { state: { now }, time, all }) => {
        const arrived = now.fade > 0 ? Math.min(1, Math.max(0, (time - now.start) / now.fade)) : 1;
        const isOn = visit.number === now.number;
        const isLeaving = visit.number < now.number;
        // What is leaving lies under what arrives. It fades late, so that the two together do not dip.
        const shown = isOn ? arrived : isLeaving ? 1 - arrived ** 3 : 0;
        const heard = isOn ? arrived : isLeaving ? 1 - arrived : 0;
        picture.renderOrder = renderOrder + order + (isOn ? 100 : 0);
        picture.options = {
          ...layer,
          start: visit.start ?? NEVER,
          opacity: shown * (layer.opacity ?? 1),
          volume: Math.sqrt(heard) * (layer.volume ?? 1),
          loop: layer.loop ?? true,
          inputs: layer.inputs ?? {},
          touches: all('touch').map(({ position }) => position),
        };
      };
    },
  },
});
