import { burst, decal, defineView, drawing, onSurface, type Playing, shadowless, text } from 'roomlight/view';
import { CircleGeometry, MathUtils, Mesh, MeshBasicMaterial, RingGeometry } from 'three';
import { blob, chance, TURN } from './brushes.js';
import type game from './game.js';
import { LOOKS, sweep } from './looks.js';
import { ORNAMENTS } from './ornaments.js';
import type { Theme } from './rules.js';
import * as sounds from './sounds.js';
import { Swarm } from './swarm.js';
import { Weather } from './weather.js';

const SWEEP_SPEED = 5;
const GROWING_SECONDS = 0.4;
const COLORS: Record<Theme, string> = { rainforest: '#1f8a4c', volcano: '#b8300e', reef: '#0f78c8', winter: '#4a4fb0' };
const DISC = new CircleGeometry(1, 28).rotateX(-Math.PI / 2);
const RING = new RingGeometry(0.85, 1, 32).rotateX(-Math.PI / 2);

const panel = drawing([512, 320], (brush) => {
  Object.assign(brush, { fillStyle: '#0a1020e8', strokeStyle: '#f3e6c4', lineWidth: 7 }).roundRect(6, 6, 500, 308, 40);
  brush.fill();
  brush.stroke();
});

const glow = drawing(64, (brush) => {
  for (let radius = 32; radius > 0; radius -= 2) blob(brush, '#ffffff10', 32, 32, radius);
});

const splat = drawing(128, (brush) => {
  blob(brush, 'white', 64, 64, 26);
  for (let i = 0; i < 12; i++) {
    const out = chance(24, 52);
    blob(brush, 'white', 64 + out * Math.cos((TURN * i) / 12), 64 + out * Math.sin((TURN * i) / 12), 16 - out / 4.5);
  }
});

const flat = (shape: CircleGeometry | RingGeometry, color: string): Mesh<typeof shape, MeshBasicMaterial> =>
  onSurface(new Mesh(shape, new MeshBasicMaterial({ color })));

export default defineView<typeof game>({
  surfaces: ({ label }, { state }) =>
    LOOKS[state.theme][label === 'floor' || label === 'wall' || label === 'table' ? label : 'other'],

  scene(root, { room, random, play }) {
    const [weather, swarm] = [new Weather(room, random), new Swarm()];
    root.add(weather, swarm);
    let heard: { theme: Theme; sound: Playing } | null = null;
    return (frame) => {
      const { theme, changedAt, changedFrom } = frame.state;
      sweep.origin.fromArray(changedFrom);
      sweep.reach.x = SWEEP_SPEED * (frame.time - changedAt);
      weather.show(theme, frame);
      swarm.show(theme, frame.all('insect'));
      if (heard?.theme === theme) return;
      heard?.sound.stop();
      heard = { theme, sound: play(sounds.AMBIENCE[theme], { loop: true, volume: 0.5 }) };
    };
  },

  kinds: {
    // The scene draws them all at once.
    insect() {},

    switchboard(root, { entity }) {
      root.add(decal(panel, { width: 1.75, height: 1 })).scale.setScalar(entity.radius);
      const name = text('', { size: 0.22, color: '#f3e6c4', weight: 900 });
      root.add(
        name.translateZ(-0.33),
        text('TOUCH OR SHOOT TO DECORATE', { size: 0.12, maxWidth: 1.7 }).translateZ(0.33),
      );
      return (_, { state }) => void name.set(state.theme.toUpperCase());
    },

    button(root, { entity: { radius, data } }) {
      const [disc, rim] = [flat(DISC, COLORS[data.theme]), flat(RING, 'white')];
      const emblem = shadowless(ORNAMENTS[data.theme][0].model.clone());
      emblem.scale.set(0.72, 0.3, 0.72);
      root.add(disc, rim, emblem);
      return (_, { state, time }) => {
        rim.visible = state.theme === data.theme;
        root.scale.setScalar(radius * (rim.visible ? 1.15 : 0.95));
        emblem.rotation.y = rim.visible ? time : 0;
      };
    },

    ornament(root, { entity: { radius, data } }) {
      const light = decal(glow, { width: 4, opacity: 0.4 });
      const model = ORNAMENTS.rainforest[0].model.clone();
      root.add(light, model);
      return ({ age }, { state, time }) => {
        const choices = ORNAMENTS[state.theme];
        const chosen = choices[data.thing % choices.length];
        const grown = MathUtils.smoothstep(Math.min(age, time - state.changedAt), 0, GROWING_SECONDS);
        model.geometry = chosen.model.geometry;
        light.material.color.set(chosen.color);
        model.rotation.y = data.thing + 2 * grown + 0.12 * Math.sin(time + data.thing);
        root.scale.setScalar(radius * (0.05 + grown + 0.5 * grown * (1 - grown)));
      };
    },
  },

  events: {
    change: (_, { play }) => void play(sounds.sweep),
    plant(root, { state, play, random }) {
      root.add(burst({ color: ORNAMENTS[state.theme].map(({ color }) => color), count: 20, size: 0.025, speed: 0.9 }));
      play(sounds.notes[Math.floor(random() * sounds.notes.length)]);
    },
    pick(root, { play }) {
      root.add(burst({ count: 16, size: 0.02, speed: 0.7 }));
      play(sounds.pluck);
    },
    ripple(root, { event, state, play }) {
      const rings = [0, 1].map(() => flat(RING, state.theme === 'volcano' ? '#ffc040' : '#dff6ff'));
      root.add(...rings);
      event.lifetime = 1.2;
      play(sounds.plop);
      return ({ progress }) =>
        rings.forEach((ring, i) => {
          ring.scale.setScalar(0.08 + (0.5 - 0.2 * i) * Math.sqrt(progress));
          ring.material.opacity = 0.8 * (1 - progress) ** 2;
        });
    },
    squash(root, { event, play }) {
      const mark = decal(splat, { width: 0.26, color: '#b6f03a' });
      root.add(mark);
      event.lifetime = 4;
      play(sounds.squelch);
      return ({ progress }) => {
        mark.material.opacity = 1 - progress ** 3;
      };
    },
  },
});
