import type { Entity } from 'roomlight/game';
import { drawing, onSurface } from 'roomlight/view';
import { Group, InstancedMesh, MeshBasicMaterial, Object3D, PlaneGeometry, type Texture } from 'three';
import { type Brush, blob, placed, shape, stroke } from './brushes.js';
import { MOST_INSECTS, type Theme } from './rules.js';

const SIDE_M = 0.2;
const STRIDES_PER_SECOND = 11;

/** Its front is down the picture, which is an entity's +Z. */
function critter(stride: number, legs: string, body: (brush: Brush) => void): Texture {
  return drawing(128, (brush) =>
    placed(brush, 64, 60, 0, 1, () => {
      blob(brush, '#00000055', 3, 0, 36, 44);
      for (const side of [-1, 1])
        for (const pair of [-1, 0, 1]) {
          const swing = 9 * stride * side * (pair === 0 ? -1 : 1);
          stroke(
            brush,
            legs,
            6,
            `M0 ${12 * pair}L${38 * side} ${18 * pair + swing}L${52 * side} ${32 * pair + swing - 6}`,
          );
        }
      body(brush);
    }),
  );
}

function beetle(brush: Brush, shell: string, marks: string, head: string): void {
  for (const side of [-1, 1]) stroke(brush, head, 4, `M${6 * side} 38q${2 * side} 18 ${18 * side} 24`);
  blob(brush, head, 0, 28, 18, 16);
  blob(brush, shell, 0, -8, 30, 36);
  stroke(brush, marks, 4, 'M0 -42V26');
  for (const side of [-1, 1]) {
    for (const [x, y] of [
      [13, -25],
      [19, -6],
      [12, 12],
    ])
      blob(brush, marks, x * side, y, 6);
    blob(brush, 'white', 9 * side, 35, 5);
  }
  blob(brush, '#ffffff66', -13, -16, 6, 15, 0.25);
}

function crab(brush: Brush): void {
  blob(brush, '#ff5a2a', 0, 0, 34, 26);
  blob(brush, '#ff9a5c', 0, -4, 22, 14);
  for (const side of [-1, 1]) {
    shape(
      brush,
      '#ff5a2a',
      `M${22 * side} 16c${30 * side} 6 ${22 * side} 40 ${2 * side} 46l${2 * side} -18l${-14 * side} 10z`,
    );
    blob(brush, 'white', 10 * side, 24, 7);
    blob(brush, 'black', 10 * side, 26, 3.5);
  }
}

const strides = (legs: string, body: (brush: Brush) => void): Texture[] =>
  [-1, 1].map((stride) => critter(stride, legs, body));
const ladybird = strides('#e8d9a8', (brush) => beetle(brush, '#ff3524', '#1a0a08', '#2a1812'));
const PICTURES: Record<Theme, Texture[]> = {
  rainforest: ladybird,
  volcano: strides('#9fe8ff', (brush) => beetle(brush, '#35c8ff', '#0a1c4a', '#2a6ad0')),
  reef: strides('#e0401a', crab),
  winter: ladybird,
};

/** All the insects, painted flat on their surfaces in two draws: one for each stride. */
export class Swarm extends Group {
  private readonly flocks = [0, 1].map(() =>
    onSurface(
      new InstancedMesh(new PlaneGeometry(SIDE_M, SIDE_M).rotateX(-Math.PI / 2), new MeshBasicMaterial(), MOST_INSECTS),
    ),
  );
  private readonly pose = new Object3D();

  constructor() {
    super();
    for (const flock of this.flocks) this.add(Object.assign(flock, { frustumCulled: false, renderOrder: 1 }));
  }

  show(theme: Theme, insects: readonly Readonly<Entity<'insect', { speed: number }>>[]): void {
    const { flocks, pose } = this;
    flocks.forEach((flock, stride) => {
      flock.count = 0;
      flock.material.map = PICTURES[theme][stride];
      flock.instanceMatrix.needsUpdate = true;
    });
    for (const { id, age, position, quaternion, data } of insects) {
      const flock = flocks[data.speed > 0 ? Math.floor(STRIDES_PER_SECOND * age) % 2 : 0];
      pose.position.fromArray(position);
      pose.quaternion.fromArray(quaternion);
      pose.scale.setScalar(Math.min(1, 3 * age) * (0.8 + 0.1 * (id % 4)));
      pose.updateMatrix();
      flock.setMatrixAt(flock.count++, pose.matrix);
    }
  }
}
