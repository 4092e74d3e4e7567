import {
  BoxGeometry,
  BufferGeometry,
  CircleGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from 'three';
import type { Lamp } from '../../client/browser/renderer/projected-light.js';
import { UNSHADOWED_LAYER } from '../../client/browser/renderer/projected-light.js';
import { fromColumns } from '../../shared/math/rotation.js';
import type { Installation, TrueProjector } from '../optics/true-devices.js';
import { traceLight } from '../truth.js';
import type { Stance, Vector } from '../vectors.js';

/** A projector's true lens, for the light that the viewer draws. */
export function trueLamp({ optics, brightness, gamma }: TrueProjector): Lamp {
  const { width, height, focalX, focalY, centreX, centreY, radial, stance } = optics;
  return {
    lens: { width, height, fx: focalX, fy: focalY, cx: centreX, cy: centreY, k1: radial[0], k2: radial[1] },
    k3: radial[2],
    worldFromProjector: {
      rotation: fromColumns(stance.right, stance.down, stance.forward),
      translation: stance.origin,
    },
    brightness,
    gamma,
  };
}

/** A unit's two boxes under the ceiling, and the edges of its beam. */
export class UnitModel extends Group {
  private readonly beam = new LineBasicMaterial({ color: '#ffd88a', transparent: true, depthWrite: false });

  constructor(installation: Installation, unit: number) {
    super();
    const { projector, sensor } = installation.units[unit];
    const { width, height, stance } = projector.optics;
    const corners = [
      [0, 0],
      [width - 1, 0],
      [0, height - 1],
      [width - 1, height - 1],
    ].flatMap(([column, row]) => traceLight(installation, unit, column, row) ?? []);
    const edges = new BufferGeometry().setFromPoints(
      corners.flatMap(({ point }) => [new Vector3(...stance.origin), new Vector3(...point)]),
    );
    this.add(
      new LineSegments(edges, this.beam),
      housing(stance, [0.24, 0.08, 0.18], ['#69738a', '#8b96ad'], '#fff3d0'),
      housing(sensor.depth.stance, [0.22, 0.045, 0.05], ['#232936', '#323a4b'], '#ff6b5a'),
    );
    this.traverse((object) => object.layers.set(UNSHADOWED_LAYER));
  }

  set highlighted(isHighlighted: boolean) {
    this.beam.opacity = isHighlighted ? 0.55 : 0.07;
  }
}

function housing({ origin, right, down, forward }: Stance, size: Vector, [side, top]: string[], glow: string): Group {
  const [sides, lid] = [side, top].map((color) => new MeshBasicMaterial({ color }));
  const body = new Mesh(new BoxGeometry(...size).translate(0, 0, -size[2] / 2 - 0.002), [
    sides,
    sides,
    sides,
    lid,
    sides,
    sides,
  ]);
  const group = new Group().add(
    body,
    new Mesh(new CircleGeometry(0.36 * size[1]), new MeshBasicMaterial({ color: glow })),
  );
  group.applyMatrix4(
    new Matrix4()
      .makeBasis(new Vector3(...right), new Vector3(...down), new Vector3(...forward))
      .setPosition(...origin),
  );
  return group;
}
