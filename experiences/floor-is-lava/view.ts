import { burst, decal, defineView, type Frame, onSurface, popup, sculpt, shadowless, text } from 'roomlight/view';
import { Group, MathUtils, Mesh, MeshBasicMaterial, RingGeometry, Vector3 } from 'three';
import type game from './game.js';
import * as paintings from './paintings.js';
import { COLORS, INK, ISLAND_MARGIN } from './paintings.js';
import { type kinds, MOST_PLAYERS, POINTS, SINKING_SECONDS, type state, type Team } from './rules.js';
import { lava, rock, volcanoes } from './scenery.js';
import { scoreboard, table } from './signs.js';
import * as sounds from './sounds.js';

type LavaFrame = Frame<typeof state, typeof kinds>;

const RISE_SECONDS = 0.6;
const HOP_SECONDS = 1.8;
const BUBBLES = 14;
const RING_WIDTH_M = 0.62;
const DIAL_STEPS = 40;
const SPARKS = ['#ffd21f', '#ff7a0a', '#fff7b8'];

/** It grows a little too far, and settles. */
const grown = (age: number): number => Math.max(1e-3, 1 - Math.exp((-4 * age) / RISE_SECONDS) * Math.cos(9 * age));
const flatRing = (inner: number, outer: number, color: string): Mesh<RingGeometry, MeshBasicMaterial> =>
  onSurface(
    new Mesh(new RingGeometry(inner, outer, DIAL_STEPS).rotateX(-Math.PI / 2), new MeshBasicMaterial({ color })),
  );

const frog = sculpt([
  { color: '#52d43a', size: [0.3, 0.2, 0.3], at: [0, 0.11, 0], glow: 0.5 },
  { color: '#fff3b0', size: [0.22, 0.13, 0.2], at: [0, 0.08, 0.07], glow: 0.6 },
  { color: '#2fae2c', size: [0.11, 0.12, 0.22], at: [0.15, 0.06, -0.06], pair: true, glow: 0.4 },
  { color: '#ffb020', size: [0.09, 0.03, 0.11], at: [0.12, 0.015, 0.14], pair: true, glow: 0.6 },
  { color: 'white', size: 0.11, at: [0.075, 0.22, 0.06], pair: true, glow: 0.8 },
  { color: INK, size: 0.055, at: [0.075, 0.235, 0.1], pair: true },
]);
const bubble = sculpt([
  { color: '#ffb514', size: 2, glow: 0.75 },
  { color: '#fffbd0', size: [0.6, 0.3, 0.6], at: [0.3, 0.85, 0.2], glow: 1 },
]);

/** Between rounds a frog shows how it is done. */
function demonstrate(root: Group): (frame: LavaFrame) => void {
  const [hopper, to] = [frog.clone(), new Vector3()];
  root.add(hopper);
  return ({ state, time, all }) => {
    const islands = all('island');
    hopper.visible = state.phase === 'attract' && islands.length > 1;
    if (!hopper.visible) return;
    const hop = Math.floor(time / HOP_SECONDS);
    const share = MathUtils.clamp(2.2 * (time / HOP_SECONDS - hop) - 1.2, 0, 1);
    hopper.position.fromArray(islands[hop % islands.length].position);
    hopper.lookAt(to.fromArray(islands[(hop + 1) % islands.length].position));
    hopper.position.lerp(to, share).y += 2.2 * share * (1 - share);
    hopper.scale.set(1.3, 1.3 + 0.3 * Math.sin(Math.PI * share) + 0.05 * Math.sin(8 * time), 1.3);
  };
}

/** They follow the tracked players, and not the game's state, which is a tick behind. */
function ringPlayers(root: Group): (frame: LavaFrame) => void {
  const rings = Array.from({ length: MOST_PLAYERS }, () => decal(paintings.rings.blue, { width: RING_WIDTH_M }));
  root.add(...rings.map((ring) => Object.assign(ring, { renderOrder: 2 })));
  return ({ state, players, time }) => {
    for (const [i, ring] of rings.entries()) {
      const member = state.members.at(i);
      const player = member && players.find(({ id }) => id === member.player);
      ring.visible = player !== undefined;
      if (!member || !player) continue;
      ring.position.fromArray(player.position ?? member.place);
      ring.material.map = paintings.rings[member.team];
      ring.scale.setScalar(member.burnsAt === null ? 1 : 1.15 + 0.15 * Math.sin(14 * time));
    }
  };
}

export default defineView<typeof game>({
  surfaces: { floor: lava, wall: volcanoes, ceiling: '#22b4f5', all: rock },

  scene(root, { room, random, play }) {
    const music = play(sounds.music, { loop: true, volume: 0 });
    const floors = room.surfaces.filter(({ label }) => label === 'floor');
    const bubbles = Array.from({ length: BUBBLES }, () => room.randomPoint(random, floors)).flatMap((point) => {
      if (!point) return [];
      const mesh = shadowless(bubble.clone());
      root.add(mesh);
      mesh.position.fromArray(point.position);
      return { mesh, seconds: 2 + 2 * random(), radius: 0.05 + 0.05 * random() };
    });
    const [moveFrog, moveRings, centre] = [demonstrate(root), ringPlayers(root), new Vector3()];
    return (frame) => {
      const { state, time } = frame;
      const isEnding = state.phase === 'playing' && state.secondsLeft <= 10;
      music.volume = state.phase === 'playing' ? 0.35 : 0;
      music.pitch = isEnding ? 1.19 : 1;
      lava.uniforms.surge.value =
        isEnding || state.phase === 'countdown' ? 0.5 - 0.5 * Math.cos(2 * Math.PI * time) : 0;
      for (const { mesh, seconds, radius } of bubbles) {
        mesh.scale.setScalar(radius * Math.sqrt((time / seconds) % 1) + 1e-4);
        mesh.visible = frame
          .all('island')
          .every(
            (island) => centre.fromArray(island.position).distanceTo(mesh.position) > ISLAND_MARGIN * island.radius,
          );
      }
      moveFrog(frame);
      moveRings(frame);
    };
  },

  kinds: {
    scoreboard,
    table,

    island(root, { entity, random }) {
      const width = 2 * ISLAND_MARGIN;
      const [ground, cracks] = [decal(paintings.island, { width }), decal(paintings.fissures, { width })];
      const ripple = flatRing(1.16, 1.2, '#fffbd0');
      const count = text('', { size: 1.3, outline: INK, weight: 900 });
      const land = new Group().add(ripple, ground, cracks, count);
      const turn = entity.data.home ? 0 : 6 * random();
      root.add(land, burst({ color: SPARKS, count: 24, size: 0.05, speed: 2 }));
      return ({ age, radius, data: { home, sinksAt } }, { state, time, eye }) => {
        const doom = sinksAt === null ? 0 : MathUtils.clamp(1 - (sinksAt - age) / SINKING_SECONDS, 0, 1);
        // The entity turns whenever it bounces, and its land must not.
        land.quaternion.copy(root.quaternion).invert();
        land.scale.setScalar(radius * grown(age));
        ground.material.map = home ? paintings.homes[home] : paintings.island;
        ground.material.color.setRGB(1, 1 - 0.45 * doom, 1 - 0.8 * doom);
        ground.rotation.y = cracks.rotation.y = turn + 0.04 * doom * Math.sin(30 * time);
        cracks.material.opacity = Math.min(1, 4 * doom);
        const wave = (0.6 * age) % 1;
        ripple.scale.setScalar(0.95 + 0.3 * wave);
        ripple.material.opacity = 1 - wave;
        count.visible = home !== null && state.phase === 'countdown';
        if (!count.visible) return;
        count.set(state.secondsLeft).scale.setScalar(1 + 0.3 * ((state.phaseEndsAt - time) % 1) ** 3);
        count.rotation.y = Math.atan2(eye.x - root.position.x, eye.z - root.position.z);
      };
    },

    target(root, { entity }) {
      const { team, isHigh } = entity.data;
      const dial = flatRing(0.9, 1, '#ffd21f');
      const face = decal((isHigh ? paintings.highTargets : paintings.lowTargets)[team], { width: 1.8 });
      root.add(dial, face);
      return ({ age, radius, lifetime }) => {
        root.scale.setScalar(radius * grown(age));
        face.rotation.y = isHigh ? 0.6 * age : 0.2 * Math.sin(4 * age);
        dial.geometry.setDrawRange(0, 6 * Math.ceil(DIAL_STEPS * (lifetime ? 1 - age / lifetime : 1)));
      };
    },
  },

  events: {
    hit(root, { event, play }) {
      const { team, points, radius } = event.data as { team: Team; points: number; radius: number };
      const { strong, pale } = COLORS[team];
      const wave = flatRing(0.8, 1, strong);
      root.add(wave, burst({ color: [strong, pale, 'white'], count: 50, size: 0.05, speed: 2 }));
      root.add(popup(points > 0 ? `+${points}` : 'POW', { size: 0.3, color: pale, outline: INK }));
      event.lifetime = 1;
      play(sounds.chime, { pitch: team === 'blue' ? 1 : 1.26 });
      return ({ progress }) => {
        wave.scale.setScalar(radius * (1 + 2.5 * Math.sqrt(progress)));
        wave.material.opacity = 1 - progress;
      };
    },

    burn(root, { event, play }) {
      const mark = decal(paintings.splash);
      root.add(mark, burst({ color: SPARKS, count: 50, size: 0.06, speed: 2.4, gravity: 0.5 }));
      root.add(popup(`OUCH ${POINTS.burn}`, { size: 0.24, color: COLORS[event.data.team as Team].pale, outline: INK }));
      event.lifetime = 1;
      play(sounds.sizzle);
      return ({ progress }) => {
        mark.scale.setScalar(0.5 + 0.7 * Math.sqrt(progress));
        mark.material.opacity = 1 - progress ** 2;
      };
    },

    sink(root, { event, play }) {
      const mark = decal(paintings.splash, { width: 2.4 * event.data.radius });
      root.add(mark, burst({ color: SPARKS, count: 40, size: 0.06, speed: 1.8 }));
      event.lifetime = 0.9;
      play(sounds.gurgle);
      return ({ progress }) => void mark.scale.setScalar(1.001 - progress ** 2);
    },

    count: (_, { play }) => void play(sounds.beep),
    erupt: (_, { play }) => void play(sounds.eruption),

    finish(root, { event, play }) {
      const { strong, pale } = COLORS[event.data.blue >= event.data.green ? 'blue' : 'green'];
      const color = [strong, pale, 'white', '#ffd21f'];
      root.add(burst({ color, count: 240, size: 0.05, speed: 1.8, seconds: 3, gravity: 0.08 }));
      event.lifetime = 3;
      play(sounds.fanfare);
    },
  },
});
