import { defineView } from 'roomlight/view';
import {
  type Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Sprite,
  SpriteMaterial,
  type Texture,
  Vector3,
} from 'three';
import type game from './game.js';
import { clods, moleModel } from './mole-model.js';
import { cracks, grass, hole, meadow, points, scoreSign, straw } from './paintings.js';

const RISE_SECONDS = 0.35;

/** A picture lying on the surface. */
function decal(
  root: Group,
  map: Texture | null,
  width: number,
  height = width,
): Mesh<PlaneGeometry, MeshBasicMaterial> {
  const mesh = new Mesh(
    new PlaneGeometry(width, height).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ map, transparent: true, depthWrite: false }),
  );
  mesh.position.y = 0.01;
  root.add(mesh);
  return mesh;
}

export default defineView<typeof game>({
  surfaces: {
    floor: { texture: grass, tile: 1.3 },
    wall: { texture: meadow, tile: 3 },
    table: { texture: straw },
    seat: { texture: straw },
    other: { texture: straw, color: '#d8d0b8' },
  },
  kinds: {
    crack(root) {
      const mark = decal(root, cracks, 2.2);
      return ({ age, radius }) => {
        root.scale.setScalar(radius);
        mark.scale.setScalar(MathUtils.lerp(0.45, 1, MathUtils.smoothstep(age, 0, 0.7)));
        mark.rotation.y = 0.05 * Math.sin(45 * age);
      };
    },

    mole(root) {
      const { mole, head } = moleModel();
      decal(root, hole, 2.3);
      root.add(mole, ...clods());
      const watched = new Vector3();
      return ({ age, lifetime, radius }, { players }) => {
        root.scale.setScalar(radius);
        const out = MathUtils.smoothstep(Math.min(age, (lifetime ?? age) - age), 0, RISE_SECONDS);
        mole.position.y = 1.3 * (out - 1) + 0.06 * Math.sin(5 * age);
        // With nobody to look at, it looks towards the first unit, which is at the origin.
        if (players.length > 0) watched.set(...players[0].head);
        else watched.set(0, 1.6, 0);
        head.lookAt(watched);
        head.rotateZ(0.14 * Math.sin(3 * age));
      };
    },

    whack(root) {
      const shadow = decal(root, hole, 2.3);
      const flying = clods().map((clod) => ({ clod, from: clod.position.clone() }));
      const label = new Sprite(new SpriteMaterial({ depthTest: false }));
      root.add(label, ...flying.map(({ clod }) => clod));
      return ({ age, lifetime, radius, data }) => {
        const progress = Math.min(1, age / (lifetime ?? 1));
        root.scale.setScalar(radius);
        label.material.map ??= points(data.points);
        label.position.y = 0.4 + 1.2 * progress;
        label.scale.setScalar(1.5 + progress);
        shadow.material.opacity = label.material.opacity = 1 - progress ** 3;
        for (const { clod, from } of flying) {
          clod.position
            .copy(from)
            .multiplyScalar(1 + 1.6 * progress)
            .setY(5 * progress * (1 - progress));
          clod.scale.setScalar(1 - progress);
        }
      };
    },

    scoreboard(root) {
      const { material } = decal(root, null, 1.7, 1.06);
      let shown: number | null = null;
      return ({ radius }, { state }) => {
        root.scale.setScalar(radius);
        if (state.score === shown) return;
        shown = state.score;
        material.map?.dispose();
        material.map = scoreSign(shown);
      };
    },
  },
});
