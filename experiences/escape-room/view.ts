import { burst, decal, defineView, popup } from 'roomlight/view';
import { Color, Group } from 'three';
import type game from './game.js';
import { key } from './models.js';
import { GLYPHS, lighting, looks, ring } from './paintings.js';
import * as props from './props.js';
import { CANDLES } from './rules.js';
import * as sounds from './sounds.js';

/** After this long without progress, rings and a chime show what to try. */
const HINT_SECONDS = 20;
const HINT_INTERVAL_SECONDS = 5;
const LIGHT = {
  moon: new Color(0.62, 0.8, 1.05),
  candles: new Color(1.05, 0.92, 0.8),
  day: new Color(1.5, 1.45, 1.2),
  doom: new Color(1.1, 0.15, 0.18),
};
const SPARKS = ['#ffe08a', '#5cf0ff', 'white'];

export default defineView<typeof game>({
  surfaces: looks,
  kinds: { ...props },

  scene(root, { play }) {
    const [music, ticking] = [
      play(sounds.musicBox, { loop: true, volume: 0.2 }),
      play(sounds.ticking, { loop: true, volume: 0 }),
    ];
    const beacon = Object.assign(decal(ring, { color: '#fff3b0' }), { renderOrder: 1 });
    const hint = new Group().add(beacon);
    root.add(hint);
    let chimes = 0;
    return ({ state, time, all }) => {
      const { step, stepBeganAt, progressAt, startedAt, secondsLeft } = state;
      const isOver = step === 'escaped' || step === 'trapped';
      let warmth = 0;
      all('candle').forEach(({ position, data: { litAt } }, i) => {
        const strength = litAt === null || step === 'trapped' ? 0 : Math.min(1, 2 * (time - litAt));
        lighting.candles[i].fromArray(position);
        lighting.flames.setComponent(i, strength * (1 + 0.05 * Math.sin(9 * time + i)));
        warmth += strength / CANDLES;
      });
      lighting.ambient.lerpColors(LIGHT.moon, LIGHT.candles, warmth);
      if (isOver) lighting.ambient.lerp(step === 'escaped' ? LIGHT.day : LIGHT.doom, Math.min(1, time - stepBeganAt));
      music.volume = isOver ? 0 : 0.2;
      ticking.volume = !isOver && secondsLeft <= 30 ? 0.8 : 0;

      const wanted = (['candle', 'rune', 'seal', 'chest', 'door'] as const)
        .flatMap((kind) => [...all(kind)])
        .find(({ id }) => id === state.wanted);
      hint.visible = wanted !== undefined && (startedAt === null || time - progressAt > HINT_SECONDS);
      if (!wanted || !hint.visible) return;
      hint.position.fromArray(wanted.position);
      hint.quaternion.fromArray(wanted.quaternion);
      beacon.scale.setScalar(2 * wanted.radius + 0.9 * (1 - (time % 1.5) / 1.5));
      beacon.material.opacity = (time % 1.5) / 1.5;
      const beat = Math.floor(time / HINT_INTERVAL_SECONDS);
      if (beat !== chimes && startedAt !== null) play(sounds.hint, { at: wanted.position });
      chimes = beat;
    };
  },

  events: {
    kindle(root, { play }) {
      root.add(burst({ color: ['#ffd24a', '#ff8a2a'], count: 20, size: 0.02, speed: 0.6, gravity: -0.15 }));
      play(sounds.strike);
    },
    press(root, { event, play }) {
      root.add(burst({ color: GLYPHS[event.data].color, count: 24, speed: 0.9 }));
      play(sounds.glyphs[event.data]);
    },
    refuse(root, { event, play }) {
      root.add(popup(event.data, { size: 0.13, color: '#ff9d8a', seconds: 1.5 }));
      play(sounds.rattle);
    },
    // This sounds where the next puzzle is, to turn the players towards it.
    solved(root, { play }) {
      root.add(burst({ color: SPARKS, count: 80, speed: 0.9, seconds: 1.8, gravity: -0.03 }));
      play(sounds.solved);
    },
    take(root, { event }) {
      const prize = key.clone();
      root.add(prize);
      event.lifetime = 0.8;
      return ({ progress }) => {
        prize.position.y = 0.35 + 0.4 * progress;
        prize.rotation.y = 12 * progress;
        prize.scale.setScalar(0.25 * (1 - progress ** 2));
      };
    },
    escaped(root, { event, play }) {
      root.add(burst({ color: [...SPARKS, '#ff8fb8'], count: 220, size: 0.035, seconds: 4, gravity: 0.04 }));
      event.lifetime = 4;
      play(sounds.creak);
      play(sounds.freedom, { at: null });
    },
    trapped: (_, { play }) => void play(sounds.knell, { at: null }),
  },
});
