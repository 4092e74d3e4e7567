import type { Vec3 } from 'roomlight/game';
import { CapsuleGeometry, DodecahedronGeometry, Group, Mesh, MeshLambertMaterial, SphereGeometry } from 'three';

// Everything here is sized for a hole of radius 1.

const FUR = '#8a5a3c';

function ball(color: string, position: Vec3, scale: Vec3): Mesh {
  const mesh = new Mesh(new SphereGeometry(1, 16, 12), new MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  mesh.scale.set(...scale);
  return mesh;
}

/** The head's face is towards its +Z. */
export function moleModel(): { mole: Group; head: Group } {
  const head = new Group().add(
    ball(FUR, [0, 0, 0], [0.62, 0.6, 0.6]),
    ball('#f0cfa8', [0, -0.14, 0.46], [0.32, 0.23, 0.24]),
    ball('#ff7f96', [0, -0.04, 0.7], [0.13, 0.1, 0.1]),
    ...[-1, 1].flatMap((side) => [
      ball('#ffffff', [0.23 * side, 0.19, 0.47], [0.14, 0.16, 0.1]),
      ball('#120a06', [0.22 * side, 0.19, 0.55], [0.07, 0.085, 0.05]),
      ball('#ffffff', [0.06 * side, -0.37, 0.56], [0.055, 0.1, 0.03]),
      ball('#ffab9e', [0.52 * side, -0.5, 0.42], [0.2, 0.13, 0.18]),
    ]),
  );
  head.position.y = 0.62;
  const body = new Mesh(new CapsuleGeometry(0.55, 0.8, 4, 16), new MeshLambertMaterial({ color: FUR }));
  body.position.y = -0.3;
  return { mole: new Group().add(body, head), head };
}

/** Lumps of earth around the hole. */
export function clods(): Mesh[] {
  return Array.from({ length: 14 }, (_, i) => {
    const clod = new Mesh(
      new DodecahedronGeometry(0.15 + 0.03 * (i % 3)),
      new MeshLambertMaterial({ color: i % 2 ? '#6b4423' : '#845a31' }),
    );
    clod.position.set(0.76 * Math.cos((i / 14) * 2 * Math.PI), 0.05, 0.76 * Math.sin((i / 14) * 2 * Math.PI));
    clod.rotation.set(i, 2 * i, 0);
    return clod;
  });
}
