import { burst, decal, defineView, type Effect, popup, shadowless, type Text, text } from 'roomlight/view';
import { Group, MathUtils } from 'three';
import type game from './game.js';
import { battery, CYAN, heroBody, heroLeg, muzzleGlow, RED, robots, scoutLegs } from './models.js';
import { arena, glow, halo, looks, screen, vortex } from './paintings.js';
import { CHARGE_SECONDS, FULL_HEALTH, MODELS, PORTAL_SECONDS, SHIELD_SECONDS, WAVES } from './rules.js';
import * as sounds from './sounds.js';

const FIRE = ['#fff3a0', '#ffb52e', '#ff5a1c'];
const NEON = { calm: 0x1fd8ff, boss: 0xff3df0, alarm: 0xff2a1a, won: 0x4dff6a };
/** The hero is drawn larger than what can be hit, which feels fair. */
const HERO_SCALE = 1.2;

function explode(root: Group, radius: number, color: string): (effect: Effect) => void {
  const [flash, wave] = [decal(glow, { color: '#fff3c0' }), decal(halo, { color })];
  root.add(
    flash,
    wave,
    burst({ color: [...FIRE, color], count: Math.round(300 * radius), size: 0.04, speed: 9 * radius }),
  );
  return ({ age }) => {
    flash.scale.setScalar(7 * radius);
    wave.scale.setScalar(radius * (2 + 9 * Math.sqrt(age)));
    flash.material.opacity = Math.max(0, 1 - 2.5 * age);
    wave.material.opacity = Math.max(0, 1 - 1.8 * age);
  };
}

function line(root: Group, z: number, size: number, color: string): Text {
  const words = text('', { size, color, weight: 900 });
  root.add(words.translateZ(z));
  return words;
}

export default defineView<typeof game>({
  surfaces: looks,

  scene(_, { play, lights }) {
    const music = play(sounds.music, { loop: true, volume: 0 });
    lights.ambient.color.set('#dfe8ff');
    return ({ state, time, all }) => {
      const [hero] = all('hero');
      const isAlarm = state.phase === 'lost' || (hero && time - hero.data.hurtAt < 0.4);
      const mood = state.phase === 'won' ? 'won' : state.wave === WAVES.length ? 'boss' : 'calm';
      if (hero) arena.heroAt.fromArray(hero.position);
      arena.neon.set(NEON[isAlarm ? 'alarm' : mood]);
      music.volume = state.phase === 'playing' && !state.isAutopilot ? 0.3 : 0;
    };
  },

  kinds: {
    hero(root, { entity }) {
      const [body, ring] = [heroBody.clone(), decal(halo, { width: 4, color: CYAN })];
      const legs = [-1, 1].map((side) =>
        heroLeg
          .clone()
          .translateX(0.36 * side)
          .translateY(1),
      );
      const figure = new Group().add(body, ...legs);
      root.add(ring, figure);
      root.scale.setScalar(HERO_SCALE * entity.radius);
      return ({ age, velocity, data: { hurtAt, firedAt } }, { time, state }) => {
        const stride = Math.min(1, 2 * Math.hypot(...velocity));
        legs.forEach((leg, i) => void leg.rotation.set(0.9 * stride * Math.sin(15 * time + Math.PI * i), 0, 0));
        body.position.set(
          0,
          0.12 * stride * Math.abs(Math.cos(15 * time)) + 0.04 * Math.sin(3 * time),
          -0.3 * Math.exp(-14 * Math.abs(time - firedAt)),
        );
        figure.rotation.set(0.15 * stride, state.phase === 'won' ? 6 * time : 0, 0);
        figure.position.y = state.phase === 'won' ? 1.2 * Math.abs(Math.sin(5 * time)) : 0;
        figure.visible = time - hurtAt > SHIELD_SECONDS || (time * 6) % 1 > 0.35;
        ring.scale.setScalar(1 + 6 * Math.exp(-4 * age));
        ring.material.color.set(state.health <= 1 ? RED : CYAN);
      };
    },

    portal(root, { entity, play }) {
      const [light, swirl] = [decal(glow, { width: 6, color: RED }), decal(vortex, { width: 3.6, color: '#ffd0a0' })];
      root.add(light, swirl);
      play(sounds.warp, { pitch: entity.data.model === 'boss' ? 0.5 : 1 });
      return ({ age, radius }) => {
        root.scale.setScalar(radius * (0.2 + 0.8 * MathUtils.smoothstep(age, 0, 0.5 * PORTAL_SECONDS)));
        swirl.rotation.y = 8 * age;
      };
    },

    robot(root, { entity }) {
      const { model } = entity.data;
      const [shell, legs, muzzle] = [robots[model].clone(), scoutLegs.clone(), shadowless(muzzleGlow.clone())];
      const figure = new Group().add(shell, model === 'scout' ? legs : muzzle);
      const light = decal(glow, { width: 4.2, color: RED, opacity: 0.7 });
      const bar = decal(null, { width: 2, height: 0.2, color: '#ffe14a' }).translateZ(-1.35);
      muzzle.position.set(0, 0.8, 1.3);
      root.add(light, bar, figure);
      root.scale.setScalar(entity.radius);
      return ({ age, velocity, data: { health, hurtAt, firesAt } }, { time }) => {
        const [flinch, isMoving] = [Math.exp(-10 * Math.abs(time - hurtAt)), Math.hypot(...velocity) > 0.01];
        figure.position.y = -1.5 * (1 - MathUtils.smoothstep(age, 0, 0.35));
        figure.scale.setScalar(1 + 0.25 * flinch);
        legs.rotation.y = isMoving ? 0.22 * Math.sin(26 * age) : 0;
        shell.rotation.z = isMoving ? 0.04 * Math.sin(19 * age) : 0;
        muzzle.visible = firesAt > 0 && firesAt - time < CHARGE_SECONDS;
        muzzle.scale.setScalar(MathUtils.clamp(1 - (firesAt - time) / CHARGE_SECONDS, 0.1, 1));
        light.material.color.setRGB(1, 0.04 + flinch, 0.03 + flinch);
        bar.visible = health < MODELS[model].health;
        bar.scale.x = health / MODELS[model].health;
      };
    },

    bolt(root, { entity, play }) {
      const { isFriendly } = entity.data;
      const height = isFriendly ? 0.4 : 0.24;
      root.add(
        decal(glow, { width: 0.2, height, color: isFriendly ? CYAN : RED }),
        decal(glow, { width: 0.1, height: height / 2, color: isFriendly ? 'white' : '#fff3a0' }),
      );
      play(isFriendly ? sounds.pew : sounds.thump);
    },

    battery(root, { entity }) {
      const cell = battery.clone();
      root.add(decal(halo, { width: 2.6, color: '#4dff6a' }), cell);
      root.scale.setScalar(entity.radius);
      return ({ age, lifetime }) => {
        cell.position.y = 1 + 0.15 * Math.sin(4 * age);
        cell.rotation.set(0, 2 * age, 0.5);
        root.visible = (lifetime ?? 0) - age > 3 || (age * 3) % 1 > 0.3;
      };
    },

    scoreboard(root, { entity }) {
      root.add(decal(screen, { width: 1.7, height: 1.06 })).scale.setScalar(entity.radius);
      const [title, score, footer] = [
        line(root, -0.35, 0.2, CYAN),
        line(root, -0.05, 0.4, 'white'),
        line(root, 0.37, 0.15, '#ffe14a'),
      ];
      const cells = Array.from({ length: FULL_HEALTH }, (_, i) =>
        decal(null, { width: 0.22, height: 0.09 })
          .translateX(0.26 * (i - 2))
          .translateZ(0.2),
      );
      root.add(...cells);
      return (_, { state }) => {
        const { phase, wave, health, best, isAutopilot } = state;
        const progress = wave === WAVES.length ? 'FINAL WAVE' : `WAVE ${wave} OF ${WAVES.length}`;
        title.set({ playing: 'ROBOT ATTACK', won: 'VICTORY!', lost: 'GAME OVER' }[phase]);
        score.set(state.score);
        footer.set(isAutopilot ? 'PRESS A TO PLAY' : phase === 'playing' ? progress : `BEST ${best}`);
        cells.forEach(({ material }, i) => void material.color.set(i < health ? 0x4dff6a : 0x22305a));
      };
    },
  },

  events: {
    explosion(root, { event, play }) {
      const { radius, points } = event.data as { radius: number; points: number };
      if (points > 0) root.add(popup(`+${points}`, { size: 0.16, color: '#ffe14a' }));
      event.lifetime = 1;
      play(sounds.boom, { pitch: 0.2 / radius });
      return explode(root, radius, '#ff7a1c');
    },
    spark(root, { event, play }) {
      root.add(burst({ color: FIRE, count: 10, seconds: 0.35 }));
      event.lifetime = 0.4;
      play(sounds.tick);
    },
    hurt(root, { play }) {
      root.add(burst({ color: [CYAN, 'white'], count: 24, seconds: 0.5 }));
      play(sounds.ouch);
    },
    warp: (root) => void root.add(burst({ color: [RED, 'white'], gravity: -0.2, speed: 0.5 })),
    charge(root, { play }) {
      root.add(burst({ color: ['#4dff6a', 'white'], gravity: -0.2, speed: 0.6 }));
      play(sounds.charge);
    },
    wave(root, { event, play }) {
      play(sounds.siren);
      root.add(
        popup(event.data.wave === WAVES.length ? 'FINAL WAVE' : `WAVE ${event.data.wave}`, {
          size: 0.24,
          color: CYAN,
          seconds: 2,
        }),
      );
    },
    won(root, { event, play }) {
      root.add(
        burst({ color: [CYAN, '#4dff6a', '#ffe14a', 'white'], count: 220, size: 0.045, seconds: 3, gravity: 0.08 }),
      );
      event.lifetime = 5;
      play(sounds.victory);
      root.add(popup('VICTORY!', { size: 0.3, color: '#4dff6a', seconds: 5 }));
    },
    lost(root, { event, play }) {
      root.add(popup('GAME OVER', { size: 0.3, color: RED, seconds: 5 }));
      event.lifetime = 5;
      play(sounds.boom);
      play(sounds.defeat);
      return explode(root, 0.25, CYAN);
    },
  },
});
