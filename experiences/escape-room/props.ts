// The look of each prop. Each is built 2 wide, and scaled by its radius.
import { decal, hole, type KindView, onSurface, shadowless, text } from 'roomlight/view';
import {
  DoubleSide,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  RingGeometry,
  Shape,
  Vector3,
} from 'three';
import * as models from './models.js';
import * as art from './paintings.js';
import { isPast, type kinds, type Step, type state, TIME_LIMIT_SECONDS } from './rules.js';
import * as sounds from './sounds.js';

type Look<Kind extends keyof typeof kinds> = KindView<typeof state, typeof kinds, Kind>;

const MAGIC = '#5cf0ff';
const GAUGE_STEPS = 36;
const RIDDLES: Record<Step, string> = {
  candles: 'Three candles wait\nfor a warm hand.',
  runes: 'The painting knows\nthe order of the runes.',
  seal: 'Stand on the seal,\nor knock three times.',
  key: 'The chest is open.\nTake what shines.',
  door: 'You have the key.\nRun for the door!',
  escaped: 'You escaped!',
  trapped: 'Time is up.\nThe room shifts…',
};

const clock = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

/** Stands a model on a level surface, or before an upright one as on a shelf. */
function standing(root: Group, height: number, ...parts: Object3D[]): Group {
  const figure = new Group().add(...parts);
  const isOnWall = new Vector3(0, 1, 0).applyQuaternion(root.quaternion).y < 0.7;
  if (isOnWall)
    figure
      .translateY(0.7)
      .translateZ(height / 2)
      .rotateX(-Math.PI / 2);
  root.add(figure);
  return figure;
}

export const candle: Look<'candle'> = (root, { entity }) => {
  const [light, flame] = [decal(art.glow, { width: 7 }), shadowless(models.flame.clone())];
  root.add(light).scale.setScalar(entity.radius);
  standing(root, 3.4, models.candle.clone(), flame.translateY(models.WICK_HEIGHT - 0.1));
  return ({ id, data: { litAt } }, { time, state }) => {
    const flicker = 0.1 * Math.sin(11 * time + id) + 0.06 * Math.sin(23 * time);
    flame.visible = litAt !== null && state.step !== 'trapped';
    flame.scale.set(1, 1 + flicker, 1).multiplyScalar(1 + Math.exp(-6 * Math.abs(time - (litAt ?? 0))));
    flame.rotation.z = flicker;
    light.material.color.set(flame.visible ? 0xffb850 : 0x90b0ff);
    light.material.opacity = flame.visible ? 0.3 + 0.3 * flicker : 0.25 + 0.1 * Math.sin(2 * time + id);
  };
};

export const painting: Look<'painting'> = (root, { entity, state }) => {
  const canvas = decal(art.framedSky, { width: 2, height: 1.11 });
  root.add(canvas).scale.setScalar(entity.radius);
  const signs = state.code.map((glyph, i) => {
    const [mark, sign] = [
      decal(art.ring, { width: 0.46 }),
      decal(art.GLYPHS[glyph].picture, { width: 0.33, color: art.GLYPHS[glyph].color }),
    ];
    root.add(
      new Group()
        .add(mark, sign)
        .translateX(0.43 * (i - (state.code.length - 1) / 2))
        .translateZ(-0.04),
    );
    return { mark, sign };
  });
  return (_, { time, state: { step, stepBeganAt, pressed } }) => {
    canvas.material.color.setScalar(isPast(step, 'candles') ? 1 : 0.3);
    signs.forEach(({ mark, sign }, i) => {
      sign.material.opacity =
        step === 'runes' ? MathUtils.smoothstep(time - stepBeganAt - 0.35 * i, 0, 0.5) : Number(isPast(step, 'runes'));
      mark.visible = i < pressed;
    });
  };
};

export const rune: Look<'rune'> = (root, { entity: { radius, data } }) => {
  const { color, picture } = art.GLYPHS[data.glyph];
  const [light, stone, sign] = [
    decal(art.glow, { width: 5, color }),
    decal(art.runeStone, { width: 2 }),
    decal(picture, { width: 1.25, color }),
  ];
  root.add(light, stone, sign).scale.setScalar(radius);
  return (_, { time, state: { step, code, pressed } }) => {
    const isAwake = isPast(step, 'candles');
    light.visible = isAwake && code.indexOf(data.glyph) < pressed;
    stone.material.color.setScalar(isAwake ? 1 : 0.3);
    sign.material.opacity = light.visible ? 1 : isAwake ? 0.75 + 0.2 * Math.sin(3 * time) : 0.08;
  };
};

export const seal: Look<'seal'> = (root, { entity, play }) => {
  const [light, sigil] = [decal(art.glow, { width: 4.5, color: MAGIC }), decal(art.sigil, { width: 2, color: MAGIC })];
  const gauge = onSurface(
    new Mesh(new RingGeometry(1.05, 1.25, GAUGE_STEPS).rotateX(-Math.PI / 2), new MeshBasicMaterial()),
  );
  const hum = play(sounds.hum, { loop: true, volume: 0 });
  root.add(light, sigil, gauge).scale.setScalar(entity.radius);
  return ({ data: { charge } }, { time, state: { step } }) => {
    light.visible = gauge.visible = step === 'seal';
    light.material.opacity = 0.45 + 0.15 * Math.sin(4 * time) + 0.4 * charge;
    sigil.material.opacity = step === 'seal' ? 1 : 0.2;
    sigil.rotation.y = step === 'seal' ? 0.6 * time + 6 * charge : 0;
    gauge.geometry.setDrawRange(0, 6 * Math.ceil(GAUGE_STEPS * charge));
    hum.volume = step === 'seal' ? 0.3 + 0.7 * charge : 0;
    hum.pitch = 1 + charge;
  };
};

export const chest: Look<'chest'> = (root, { entity }) => {
  const [light, lid, key] = [decal(art.glow, { width: 6, color: '#ffd86b' }), models.lid.clone(), models.key.clone()];
  lid.position.set(...models.LID_HINGE);
  root.add(light).scale.setScalar(entity.radius);
  standing(root, 1.4, models.chest.clone(), lid, key);
  return (_, { time, state: { step, stepBeganAt } }) => {
    const open = step === 'key' ? MathUtils.smoothstep(time - stepBeganAt, 0, 0.8) : Number(isPast(step, 'key'));
    lid.rotation.x = -1.9 * open;
    light.visible = key.visible = step === 'key';
    light.material.opacity = 0.8 * open;
    key.position.y = 0.5 + open + 0.08 * Math.sin(3 * time);
    key.rotation.set(0, 0.6 * Math.sin(1.5 * time), 0.3);
  };
};

export const door: Look<'door'> = (root, { entity }) => {
  const [light, frame] = [
    decal(art.glow, { width: 5, height: 7, color: '#ffe9a8' }),
    decal(art.doorway, { width: 2, height: 3.75 }),
  ];
  const closed = decal(art.doorLeaf, { width: 2, height: 3.75 });
  const arch = new Shape().moveTo(-0.73, -1.87).lineTo(0.73, -1.87).absellipse(0, 0.81, 0.73, 0.8, 0, Math.PI);
  const sheet = (map: typeof art.outdoors, width: number, height: number): Mesh =>
    new Mesh(
      new PlaneGeometry(width, height).rotateX(-Math.PI / 2),
      new MeshBasicMaterial({ map, alphaTest: 0.5, side: DoubleSide }),
    );
  const hinge = new Group()
    .add(sheet(art.doorLeaf, 2, 3.75).translateX(0.73))
    .translateX(-0.73)
    .translateY(-0.05);
  const beyond = shadowless(
    new Group().add(
      hole({ shape: arch, depth: 0, background: '#8cd07a' }),
      sheet(art.outdoors, 11, 9).translateY(-2.5).translateZ(-0.3),
      hinge,
    ),
  );
  root.add(light, frame, closed, beyond).scale.setScalar(entity.radius);
  return (_, { time, state: { step, stepBeganAt } }) => {
    beyond.visible = step === 'escaped';
    closed.visible = !beyond.visible;
    light.visible = isPast(step, 'key');
    light.material.opacity = beyond.visible ? 1 : 0.6 + 0.25 * Math.sin(5 * time);
    hinge.rotation.z = -1.5 * MathUtils.smoothstep(time - stepBeganAt, 0, 1.4);
    for (const { material } of [frame, closed]) material.color.setScalar(isPast(step, 'candles') ? 1 : 0.5);
  };
};

export const notice: Look<'notice'> = (root, { entity }) => {
  root.add(decal(art.parchment, { width: 2, height: 1.3 })).scale.setScalar(entity.radius);
  const heading = text('', { size: 0.36, color: '#8c1430', font: 'serif', weight: 900 }).translateZ(-0.32);
  const riddle = text('', { size: 0.235, color: '#1e0f07', font: 'serif' }).translateZ(0.2);
  root.add(heading, riddle);
  return (_, { state: { step, startedAt, secondsLeft, bestSeconds } }) => {
    heading.set(
      startedAt === null ? 'ESCAPE!' : clock(step === 'escaped' ? TIME_LIMIT_SECONDS - secondsLeft : secondsLeft),
    );
    riddle.set(step === 'escaped' ? `${RIDDLES[step]}\nBest time ${clock(bestSeconds)}` : RIDDLES[step]);
  };
};
