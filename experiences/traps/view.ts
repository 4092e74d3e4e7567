import { burst, decal, defineView, hole, onSurface, popup, shadowless, type Text, text } from 'roomlight/view';
import {
  Color,
  CylinderGeometry,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import type game from './game.js';
import * as models from './models.js';
import * as art from './paintings.js';
import { DODGE_SECONDS, FULL_HEARTS, GEMS_TO_WIN, PLATE_RESET_SECONDS } from './rules.js';
import * as sounds from './sounds.js';

const EMERGE_SECONDS = 0.45;
const DANGER = '#ff2a14';
const WARNING = '#ffb52e';
const RUBBLE = ['#35c79a', '#ffc23a', '#b98a52'];
const MOODS = {
  waiting: new Color('#fff3e2'),
  playing: new Color('#fff3e2'),
  won: new Color('#fff6c8').multiplyScalar(1.3),
  lost: new Color('#d06060'),
};
const HURT = new Color('#ff2010');
/** From the origin along +Z, 1 long. */
const BEAM = new CylinderGeometry(0.004, 0.012, 1, 6).rotateX(Math.PI / 2).translate(0, 0, 0.5);
const BLOT = new SphereGeometry(1, 12, 8);
/** Black around white shows on clothes of any colour, where red alone does not. */
const WOUND = [
  ['black', 1.4],
  ['white', 1],
  [DANGER, 0.55],
] as const;

function line(root: Group, z: number, size: number, color: string): Text {
  const words = text('', { size, color, weight: 900, font: 'serif' });
  root.add(words.translateZ(z));
  return words;
}

const row = (count: number, icon: typeof art.heart, z: number): Mesh<PlaneGeometry, MeshBasicMaterial>[] =>
  Array.from({ length: count }, (_, i) =>
    decal(icon, { width: 0.21 })
      .translateX(0.24 * (i - (count - 1) / 2))
      .translateZ(z),
  );

export default defineView<typeof game>({
  surfaces: art.looks,

  scene(_, { play }) {
    const drums = play(sounds.drums, { loop: true, volume: 0 });
    return ({ state, time }) => {
      const flicker = 0.94 + 0.03 * Math.sin(2.3 * time) + 0.02 * Math.sin(5.1 * time);
      art.firelight
        .copy(MOODS[state.phase])
        .multiplyScalar(flicker)
        .lerp(HURT, 0.85 * Math.exp(-2.5 * Math.abs(time - state.hurtAt)));
      drums.volume = state.phase === 'playing' ? 0.6 : 0;
      drums.pitch = 1 + 0.04 * state.gems;
    };
  },

  kinds: {
    gem(root, { entity, state, play }) {
      const [rays, jewel] = [
        decal(art.rays, { width: 5.5, color: '#ffe9a0' }),
        models.gems[state.gems % GEMS_TO_WIN].clone(),
      ];
      const upright = new Group().add(jewel).translateY(0.8);
      root.add(rays, decal(art.glow, { width: 3.6, color: '#1a0c04' }), upright);
      upright.quaternion.copy(root.quaternion).invert();
      let chimes = -1;
      return ({ age }) => {
        root.scale.setScalar(entity.radius * (0.05 + 0.95 * MathUtils.smoothstep(age, 0, 0.4)));
        rays.rotation.y = 0.5 * age;
        jewel.rotation.y = 1.6 * age;
        jewel.position.y = 0.1 * Math.sin(2.5 * age);
        // It calls until it is found.
        if (Math.floor(age / 4) > chimes) play(sounds.shimmer, { volume: 0.5 });
        chimes = Math.floor(age / 4);
      };
    },

    plate(root, { entity }) {
      const [slab, sign] = [decal(art.slab, { width: 1.6 }), decal(art.skull, { width: 1.6 })];
      root.add(slab, sign);
      return ({ age, data: { sprungAt } }, { time }) => {
        const isSprung = time - sprungAt < PLATE_RESET_SECONDS;
        root.scale.setScalar(entity.radius * (0.05 + 0.95 * MathUtils.smoothstep(age, 0, 0.3)) * (isSprung ? 0.9 : 1));
        sign.material.color.set(isSprung ? 0xfff0c0 : 0xff4a24);
        sign.material.opacity = isSprung ? 1 - 0.25 * (time - sprungAt) : 0.85 + 0.15 * Math.sin(4 * time);
      };
    },

    mask(root, { entity, play }) {
      const { radius } = entity;
      const eyes = models.maskEyes.clone();
      const face = new Group().add(models.mask.clone(), eyes);
      const light = decal(art.glow, { width: 6, color: DANGER });
      const niche = new Group().add(light, hole({ radius: 1, depth: 1.6, lining: '#6b4322' }), face);
      const beam = new Mesh(BEAM, new MeshBasicMaterial({ transparent: true, opacity: 0.85 }));
      const sight = decal(art.crosshair, { width: 0.9 });
      root.add(niche, beam.translateY(0.15)).attach(sight);
      sight.quaternion.copy(root.quaternion).invert();
      play(sounds.grind);
      const aimAt = new Vector3();
      let wasLocked = false;
      return ({ age, lifetime, data: { aim, floorY, firesAt } }) => {
        const out = MathUtils.smoothstep(Math.min(age, (lifetime ?? age) - age), 0, EMERGE_SECONDS);
        const isLocked = age >= firesAt - DODGE_SECONDS;
        if (isLocked && !wasLocked) play(sounds.lock, { volume: 0.6 });
        wasLocked = isLocked;
        niche.scale.setScalar(radius * Math.min(1, 0.01 + 2 * out));
        face.position.y = -1 + 1.45 * out - (age > firesAt ? 0.5 * Math.exp(-9 * (age - firesAt)) : 0);
        face.lookAt(aimAt.fromArray(aim));
        eyes.visible = beam.visible = sight.visible = age < firesAt;
        light.material.opacity = age > firesAt ? 0 : isLocked ? 0.95 : 0.45;
        beam.lookAt(aimAt);
        beam.scale.z = out * Math.max(0.01, root.position.distanceTo(aimAt) - 0.6);
        for (const { material } of [beam, sight]) material.color.set(isLocked ? DANGER : WARNING);
        root.worldToLocal(sight.position.copy(aimAt).setY(floorY));
        sight.scale.setScalar(1 + 0.5 * Math.max(0, firesAt - DODGE_SECONDS - age));
      };
    },

    dart(root, { play }) {
      const dart = models.dart.clone();
      root.add(dart);
      play(sounds.whoosh);
      return ({ age }) => void dart.rotation.set(0, 0, 9 * age);
    },

    // Drawn from each projector and not from the eye, so that its light lands on the body itself.
    wound(root, { play }) {
      const layers = WOUND.map(([color, size]) => {
        const layer = new Mesh(BLOT, new MeshBasicMaterial({ color }));
        layer.scale.setScalar(size);
        return layer;
      });
      const blot = onSurface(new Group().add(...layers));
      root.add(blot, burst({ color: [DANGER, '#ff8a70'], count: 30, size: 0.02, speed: 0.8, gravity: 0.6 }));
      play(sounds.sting);
      return ({ age, lifetime, radius }) => {
        blot.scale.setScalar(radius * (1 + Math.exp(-5 * age) + 0.12 * Math.sin(7 * age)));
        for (const { material } of layers) material.opacity = Math.min(1, (lifetime ?? 1) - age);
      };
    },

    torch(root, { entity }) {
      const light = decal(art.glow, { width: 8, color: '#ffb050' }).translateZ(-0.5);
      const flame = onSurface(new Mesh(new PlaneGeometry(1.5, 2).rotateX(-Math.PI / 2), art.flame)).translateZ(-0.9);
      root.add(light, flame, shadowless(models.sconce.clone())).scale.setScalar(entity.radius);
      return (_, { time }) => {
        light.material.opacity = 0.42 + 0.05 * Math.sin(9 * time + entity.id) + 0.03 * Math.sin(17 * time);
      };
    },

    scoreboard(root, { entity }) {
      root.add(decal(art.tablet, { width: 1.7, height: 1.06 })).scale.setScalar(entity.radius);
      const [title, footer] = [line(root, -0.36, 0.21, '#ffd873'), line(root, 0.39, 0.15, 'white')];
      const [gems, hearts] = [row(GEMS_TO_WIN, art.gemIcon, -0.08), row(FULL_HEARTS, art.heart, 0.17)];
      root.add(...gems, ...hearts);
      return (_, { state }) => {
        const { phase, seconds, bestSeconds } = state;
        title.set({ waiting: 'TRAPS', playing: 'TRAPS', won: 'YOU MADE IT!', lost: 'STRUCK DOWN' }[phase]);
        footer.set(
          {
            waiting: 'TAKE THE GEM',
            playing: `${seconds} s`,
            won: `${seconds} s   BEST ${bestSeconds} s`,
            lost: 'TRY AGAIN',
          }[phase],
        );
        gems.forEach(({ material }, i) => void material.color.set(i < state.gems ? models.GEM_COLORS[i] : 0x27584f));
        hearts.forEach(({ material }, i) => void material.color.set(i < state.hearts ? 0xff4a3a : 0x27584f));
      };
    },
  },

  events: {
    ricochet: (root) => void root.add(popup('BY HAND!', { size: 0.2, color: 'white' })),

    take(root, { event, play }) {
      const { gems } = event.data as { gems: number };
      const color = models.GEM_COLORS[gems - 1];
      const flash = decal(art.rays, { color });
      const label = popup(`${gems} of ${GEMS_TO_WIN}`, { size: 0.2, color, seconds: 2 });
      root.add(flash, label, burst({ color: [color, 'white'], count: 60 }));
      play(sounds.treasure, { pitch: 2 ** (gems / 12) });
      return ({ progress }) => {
        flash.scale.setScalar(1 + 2 * Math.sqrt(progress));
        flash.material.opacity = (1 - progress) ** 2;
      };
    },
    spring(root, { play }) {
      root.add(burst({ color: '#d9b98a', count: 20, speed: 0.9, seconds: 0.5 }));
      play(sounds.click);
    },
    thunk(root, { event, play }) {
      const dart = models.dart.clone();
      const lodged = new Group().add(dart);
      lodged.quaternion.fromArray(event.data.quaternion).premultiply(root.quaternion.clone().invert());
      root.add(lodged, burst({ color: '#d9b98a', count: 10, size: 0.02, seconds: 0.4 }));
      event.lifetime = 3;
      play(sounds.thunk);
      return ({ age }) => void dart.rotation.set(0.25 * Math.exp(-5 * age) * Math.sin(50 * age), 0, 0);
    },
    shatter(root, { play }) {
      root.add(burst({ color: RUBBLE, count: 50, size: 0.05, gravity: 0.7 }));
      play(sounds.crumble);
    },
    won(root, { event, play }) {
      root.add(burst({ color: models.GEM_COLORS, count: 260, size: 0.05, speed: 1.8, seconds: 3, gravity: 0.08 }));
      event.lifetime = 3;
      play(sounds.triumph, { at: null });
    },
    lost: (_, { play }) => void play(sounds.doom, { at: null }),
  },
});
