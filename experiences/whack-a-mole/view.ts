import { burst, decal, defineView, hole, onSurface, popup, shadowless, type Text, text } from 'roomlight/view';
import { Group, MathUtils, Mesh, MeshBasicMaterial, RingGeometry } from 'three';
import type game from './game.js';
import { clods, helmet, moleModel, star } from './mole-model.js';
import { cracks, earth, grass, hedge, meadow, picnicCloth, planks } from './paintings.js';
import { type Breed, CRACK_SECONDS, multiplierOf, ROUND_SECONDS } from './rules.js';
import * as sounds from './sounds.js';

const RISE_SECONDS = 0.3;
const DIAL_STEPS = 40;
const INK = '#2b1608';
const DIRT = ['#7a4c26', '#b47d44', '#d9a866'];
const CONFETTI = ['#ff5f7e', '#ffe94a', '#5fd4ff', '#ffffff', '#b58cff'];

/** From 0 to 1 with a little overshoot, like a spring. */
const spring = (share: number): number => 1 + 2.7 * (Math.min(1, share) - 1) ** 3 + 1.7 * (Math.min(1, share) - 1) ** 2;

const burrow = (): Group =>
  new Group().add(
    decal(earth, { width: 2.3 }),
    hole({ radius: 0.68, depth: 1.6, lining: '#4a2c14' }),
    shadowless(clods.clone()),
  );

function line(root: Group, z: number, size: number, color: string): Text {
  const words = text('', { size, color, outline: INK, weight: 900 });
  root.add(words.translateZ(z));
  return words;
}

export default defineView<typeof game>({
  surfaces: {
    floor: { texture: grass, tile: 2.4 },
    wall: meadow,
    ceiling: '#2b8be8',
    table: { texture: picnicCloth, tile: 0.24 },
    all: { texture: hedge, tile: 0.7 },
  },

  scene(_, { play }) {
    const music = play(sounds.music, { loop: true, volume: 0 });
    return ({ state }) => {
      music.volume = state.phase === 'playing' ? 0.35 : 0;
      music.pitch = state.phase === 'playing' && state.secondsLeft <= 10 ? 1.19 : 1;
    };
  },

  kinds: {
    crack(root, { entity, play, random }) {
      const mark = decal(cracks, { width: 2.3 });
      const ripple = onSurface(
        new Mesh(new RingGeometry(0.9, 1, 32).rotateX(-Math.PI / 2), new MeshBasicMaterial({ color: '#fff3b0' })),
      );
      const turn = 6 * random();
      root.add(ripple, mark, burst({ color: DIRT, count: 12, size: 0.03, speed: 4, gravity: 1 }));
      root.scale.setScalar(entity.radius);
      play(sounds.rumble);
      play(sounds.yooHoo, { pitch: entity.data.breed === 'golden' ? 1.4 : 0.9 + 0.25 * random() });
      return ({ age }) => {
        mark.scale.setScalar(0.55 + 0.45 * MathUtils.smoothstep(age, 0, 0.7 * CRACK_SECONDS));
        mark.rotation.y = turn + 0.06 * Math.sin(45 * age);
        // Wide and moving, to be caught from the corner of an eye.
        const wave = ((2 * age) / CRACK_SECONDS) % 1;
        ripple.scale.setScalar(0.6 + 2.2 * wave);
        ripple.material.opacity = 1 - wave;
      };
    },

    mole(root, { entity, play }) {
      const { mole, head, hands } = moleModel(entity.data.breed, 'alert');
      const hat = helmet.clone();
      const dial = onSurface(
        new Mesh(new RingGeometry(1, 1.12, DIAL_STEPS).rotateX(-Math.PI / 2), new MeshBasicMaterial()),
      );
      head.add(hat);
      root.add(burrow(), dial, mole);
      root.scale.setScalar(entity.radius);
      play(sounds.pop);
      return ({ age, data: { breed, stay, dazedAt } }, { eye, time }) => {
        const left = stay ? Math.max(0, stay - age) : Number.POSITIVE_INFINITY;
        const out = spring(age / RISE_SECONDS);
        const squash = 0.3 * Math.exp(-6 * (time - dazedAt)) * Math.cos(25 * (time - dazedAt));
        mole.position.y = 1.4 * (out - 1) + 0.05 * Math.sin(5 * age) - (dazedAt < 0 ? 0 : squash);
        head.lookAt(eye);
        head.rotateZ(0.14 * Math.sin((left < 1.5 ? 12 : 3) * age));
        hands.position.y = 0.07 * Math.abs(Math.sin(6 * age));
        hat.visible = breed === 'miner' && dazedAt < 0;
        dial.geometry.setDrawRange(0, 6 * Math.ceil(DIAL_STEPS * Math.min(1, left / stay)));
        dial.material.color.set(left < 1.5 ? 0xff4030 : 0xfff3b0);
      };
    },

    scoreboard(root, { entity }) {
      const board = new Group().add(decal(planks, { width: 1.7, height: 1.06 }));
      const [title, score, footer] = [
        line(board, -0.375, 0.2, '#fff3d6'),
        line(board, 0, 0.52, 'white'),
        line(board, 0.39, 0.15, '#ffe066'),
      ];
      const clock = decal(null, { width: 1.44, height: 0.045 }).translateZ(0.225);
      root.add(board.add(clock));
      root.scale.setScalar(entity.radius);
      return (_, { state, time }) => {
        const { phase, secondsLeft, best, streak } = state;
        const bonus = multiplierOf(streak) > 1 ? `   STREAK ×${multiplierOf(streak)}` : '';
        title.set(phase !== 'over' ? 'WHACK-A-MOLE' : state.score >= best ? 'NEW RECORD!' : 'TIME’S UP!');
        score.set(state.score);
        if (phase === 'playing') footer.set(`${secondsLeft} s${bonus}`);
        else footer.set(phase === 'over' || (best > 0 && time % 5 > 3) ? `BEST ${best}` : 'WHACK ONE TO START');
        board.scale.setScalar(phase === 'over' ? 1 + 0.04 * Math.sin(7 * time) : 1);
        clock.visible = phase === 'playing';
        clock.scale.x = Math.max(0.001, secondsLeft / ROUND_SECONDS);
        clock.material.color.set(secondsLeft <= 10 ? 0xff5040 : 0x8cf060);
      };
    },
  },

  events: {
    whack(root, { event, play }) {
      const { points, radius, breed, streak } = event.data as {
        points: number;
        radius: number;
        breed: Breed;
        streak: number;
      };
      const { mole, head } = moleModel(breed, 'dizzy');
      const stars = [0, 1, 2, 3].map(() => shadowless(star.clone()));
      const scene = new Group().add(burrow(), mole);
      const label = popup(points > 0 ? `+${points}` : 'BONK', { size: 0.26, color: '#ffe94a', outline: INK });
      head.add(...stars);
      root.add(scene, label, burst({ color: breed === 'golden' ? CONFETTI : DIRT, count: 30, size: 0.04 }));
      event.lifetime = 1.1;
      play(sounds.bonk);
      if (points > 0) play(sounds.coin, { pitch: 2 ** (Math.min(12, streak - 1) / 12) });
      return ({ age, progress }, { eye }) => {
        const squash = 0.5 * Math.exp(-7 * age) * Math.cos(22 * age);
        scene.scale.setScalar(radius * (1 - MathUtils.smoothstep(progress, 0.8, 1)) + 1e-4);
        mole.scale.set(1 + 0.5 * squash, 1 - squash, 1 + 0.5 * squash);
        mole.position.y = -1.5 * MathUtils.smoothstep(progress, 0.5, 0.9);
        head.lookAt(eye);
        head.rotateZ(0.3 * Math.sin(11 * age));
        stars.forEach(
          ({ position }, i) =>
            void position.set(0.85 * Math.cos(7 * age + 1.57 * i), 0.7, 0.6 * Math.sin(7 * age + 1.57 * i)),
        );
      };
    },

    clang(root, { event, play }) {
      const hat = helmet.clone();
      root.add(hat, burst({ color: ['white', '#ffe94a'], count: 16, seconds: 0.4 }));
      event.lifetime = 0.7;
      play(sounds.clang);
      return ({ progress }) => {
        hat.position.set(0.6 * progress, 0.15 + progress * (1 - progress), -0.3 * progress);
        hat.rotation.set(9 * progress, 0, 5 * progress);
        hat.scale.setScalar(event.data.radius * (1 - progress ** 3));
      };
    },

    escape(root, { event, state, play }) {
      const { radius, breed } = event.data as { radius: number; breed: Breed };
      const { mole, head } = moleModel(breed, 'alert');
      root.add(burrow(), mole);
      event.lifetime = 2 * RISE_SECONDS;
      if (state.phase === 'playing') play(sounds.giggle, { volume: 0.7 });
      return ({ progress }, { eye }) => {
        root.scale.setScalar(radius * (1 - MathUtils.smoothstep(progress, 0.5, 1)) + 1e-4);
        mole.position.y = -3 * progress;
        head.lookAt(eye);
      };
    },

    begin: (_, { play }) => void play(sounds.whistle),
    countdown: (_, { play }) => void play(sounds.beep),

    finish(root, { event, play }) {
      root.add(
        burst({
          color: CONFETTI,
          count: event.data.isRecord ? 260 : 90,
          size: 0.05,
          speed: 1.8,
          seconds: 3,
          gravity: 0.08,
        }),
      );
      event.lifetime = 3;
      play(sounds.fanfare);
    },
  },
});
