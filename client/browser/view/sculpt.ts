import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  ConeGeometry,
  CylinderGeometry,
  Euler,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  OctahedronGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Vec3 } from '../../../shared/math/vec3.js';

/** Each fills a cube of side 1. */
const SHAPES = {
  ball: () => new SphereGeometry(0.5, 14, 9),
  box: () => new BoxGeometry(),
  cylinder: () => new CylinderGeometry(0.5, 0.5, 1, 14),
  cone: () => new ConeGeometry(0.5, 1, 12),
  gem: () => new OctahedronGeometry(0.5),
};

export interface Piece {
  /** A ball unless given. Cylinders and cones stand along Y. */
  shape?: keyof typeof SHAPES | BufferGeometry;
  color: ColorRepresentation;
  /** Width, height and depth, or one number for all three. It scales a geometry. */
  size: Vec3 | number;
  /** Of its middle. */
  at?: Vec3;
  /** In radians, about X, Y and Z. */
  turn?: Vec3;
  /** From 0 to 1: how much it shines by itself. */
  glow?: number;
  /** Adds its twin on the other side of X = 0, as for eyes and arms. */
  pair?: boolean;
}

class GlowingMaterial extends MeshLambertMaterial {
  constructor() {
    super({ vertexColors: true });
    this.onBeforeCompile = (shader) => {
      shader.vertexShader = `attribute float glow;\nvarying float vGlow;\n${shader.vertexShader.replace('#include <color_vertex>', '$&\nvGlow = glow;')}`;
      shader.fragmentShader = `varying float vGlow;\n${shader.fragmentShader.replace('#include <opaque_fragment>', 'outgoingLight = mix(outgoingLight, diffuseColor.rgb, vGlow);\n$&')}`;
    };
  }
}

function geometryOf(piece: Piece, side: number): BufferGeometry {
  const { shape = 'ball', color, size, at: [x, y, z] = [0, 0, 0], turn = [0, 0, 0], glow = 0 } = piece;
  if (typeof shape === 'string' && !Object.hasOwn(SHAPES, shape))
    throw new RangeError(`"${shape}" is not a shape. Use a three geometry, or ${Object.keys(SHAPES).join(', ')}.`);
  const plain = typeof shape === 'string' ? SHAPES[shape]() : shape.clone();
  const geometry = (plain.index ? plain.toNonIndexed() : plain).applyMatrix4(
    new Matrix4().compose(
      new Vector3(side * x, y, z),
      new Quaternion().setFromEuler(new Euler(turn[0], side * turn[1], side * turn[2])),
      typeof size === 'number' ? new Vector3().setScalar(size) : new Vector3(...size),
    ),
  );
  for (const name of Object.keys(geometry.attributes))
    if (name !== 'position' && name !== 'normal') geometry.deleteAttribute(name);
  if (!geometry.hasAttribute('normal')) geometry.computeVertexNormals();
  const { count } = geometry.getAttribute('position');
  const rgb = new Color(color).toArray();
  return geometry
    .setAttribute(
      'color',
      new BufferAttribute(
        Float32Array.from({ length: 3 * count }, (_, i) => rgb[i % 3]),
        3,
      ),
    )
    .setAttribute('glow', new BufferAttribute(new Float32Array(count).fill(glow), 1));
}

/** A model made of simple pieces, as one mesh that is cheap to draw. Make it once, and `clone()` it for each entity. */
export function sculpt(pieces: readonly Piece[]): Mesh<BufferGeometry, MeshLambertMaterial> {
  if (pieces.length === 0) throw new RangeError('sculpt needs at least one piece.');
  const geometries = pieces.flatMap((piece) => (piece.pair ? [1, -1] : [1]).map((side) => geometryOf(piece, side)));
  return new Mesh(mergeGeometries(geometries), new GlowingMaterial());
}
