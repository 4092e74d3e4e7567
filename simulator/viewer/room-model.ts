import { BoxGeometry, BufferAttribute, type BufferGeometry, CylinderGeometry, PlaneGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { gapTo, type RoomLayout, type Solid } from '../scene/solids.js';
import { plus, type Vector } from '../vectors.js';

const VERTEX_SPACING_M = 0.07;
const OCCLUSION_STEPS_M = [0.04, 0.1, 0.2, 0.36];
/** Dusk: cool from above, with a warm side. */
const SKY: Vector = [0.022, 0.028, 0.05];
const WARM_SIDE: Vector = [0.024, 0.015, 0.005];

const segments = (length: number): number => Math.ceil(length / VERTEX_SPACING_M);

/** The true room as one mesh. Walls have only their inner face, so the near ones vanish when seen from outside. */
export function roomModel({ solids }: RoomLayout): BufferGeometry {
  return mergeGeometries(
    solids.filter(({ role }) => role !== 'ceiling').map((solid) => shaded(shapeOf(solid), solid, solids)),
  );
}

function shapeOf({ shape, size: [width, height, depth], centre, yaw, role }: Solid): BufferGeometry {
  const geometry =
    role === 'wall'
      ? new PlaneGeometry(width, height, segments(width), segments(height)).translate(0, 0, depth / 2)
      : shape === 'box'
        ? new BoxGeometry(width, height, depth, segments(width), segments(height), segments(depth))
        : new CylinderGeometry(width / 2, width / 2, height, 28, segments(height));
  return geometry.rotateY(yaw).translate(...centre);
}

export function roomLightOn([x, y, z]: Vector, openness = 1): Vector {
  const warmth = Math.max(0, 0.6 * x + 0.3 * y + 0.7 * z);
  return SKY.map((level, channel) => openness * (level * (1 + 0.45 * y) + WARM_SIDE[channel] * warmth)) as Vector;
}

/** Bakes soft shade into the corners, from how near other solids are to points above each vertex. */
function shaded(geometry: BufferGeometry, solid: Solid, solids: Solid[]): BufferGeometry {
  const [positions, normals] = ['position', 'normal'].map((name) => geometry.getAttribute(name).array);
  const albedo = new Float32Array(positions.length);
  const ambient = new Float32Array(positions.length);
  const others = solids.filter((other) => other !== solid && other.size[1] > 0.01);
  for (let i = 0; i < positions.length; i += 3) {
    const [point, normal] = [positions, normals].map((values): Vector => [values[i], values[i + 1], values[i + 2]]);
    const near = others.filter((other) => gapTo(other, point) < 2 * OCCLUSION_STEPS_M[OCCLUSION_STEPS_M.length - 1]);
    const open = OCCLUSION_STEPS_M.map(
      (step) => Math.min(step, ...near.map((other) => gapTo(other, plus(point, normal, step)))) / step,
    );
    albedo.set(solid.material.albedo, i);
    ambient.set(roomLightOn(normal, 0.3 + (0.7 * open.reduce((a, b) => a + b)) / open.length), i);
  }
  return geometry
    .setAttribute('albedo', new BufferAttribute(albedo, 3))
    .setAttribute('ambient', new BufferAttribute(ambient, 3));
}
