import {
  AlwaysDepth,
  BackSide,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  EqualStencilFunc,
  ExtrudeGeometry,
  Group,
  type Material,
  Mesh,
  MeshLambertMaterial,
  ReplaceStencilOp,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Shape,
  ShapeGeometry,
} from 'three';
import { shadowless } from './on-surface.js';

/** The real room's depth is drawn first. A hole marks where its mouth shows, then erases that depth there. */
export const RENDER_ORDER = { room: -1003, mouth: -1002, opening: -1001 };
/** A mouth opens the real surfaces that are up to this far in front of it, since no wall is quite flat. */
const REACH_M = 0.05;
const CURVE_SEGMENTS = 24;

export interface HoleOptions {
  /** Of a round hole, in metres; 0.2 unless given. */
  radius?: number;
  /** Any other outline: a rectangle's width and height, or a three shape, whose +Y is up on a wall. */
  shape?: [width: number, height: number] | Shape;
  /** How far its sides go in; 0.3 m unless given. 0 leaves out sides and bottom, for a window on another world. */
  depth?: number;
  /** Of the sides and the bottom. */
  lining?: ColorRepresentation | Material;
  /** What is seen through it where nothing else is. Black unless given. */
  background?: ColorRepresentation;
}

function outlineOf({ radius = 0.2, shape }: HoleOptions): Shape {
  if (!shape) return new Shape().absarc(0, 0, radius, 0, 2 * Math.PI);
  if (!Array.isArray(shape)) return shape;
  const [x, y] = [shape[0] / 2, shape[1] / 2];
  return new Shape().moveTo(-x, -y).lineTo(x, -y).lineTo(x, y).lineTo(-x, y).closePath();
}

function mouthPass(geometry: BufferGeometry, renderOrder: number, depth: string, rest: ShaderMaterialParameters): Mesh {
  const vertexShader = /* glsl */ `
    void main() {
      vec4 seen = modelViewMatrix * vec4(position, 1.0);
      gl_Position = projectionMatrix * seen;
      ${depth}
    }`;
  const fragmentShader = 'uniform vec3 color; void main() { gl_FragColor = vec4(color, 1.0); }';
  const material = new ShaderMaterial({ vertexShader, fragmentShader, stencilWrite: true, stencilRef: 1, ...rest });
  return Object.assign(new Mesh(geometry, material), { renderOrder });
}

/** Sides and a bottom that darken with depth, and are seen from inside only. */
function shaft(outline: Shape, depth: number, lining: ColorRepresentation | Material): Mesh {
  const geometry = new ExtrudeGeometry(outline, { depth, bevelEnabled: false, curveSegments: CURVE_SEGMENTS })
    .translate(0, 0, -depth)
    .rotateX(-Math.PI / 2);
  const shade = geometry.getAttribute('position').clone();
  for (let i = 0; i < shade.count; i++) shade.array.fill(1 + (0.9 * shade.getY(i)) / depth, 3 * i, 3 * i + 3);
  geometry.setAttribute('color', shade);
  const material = (lining as Material).isMaterial
    ? (lining as Material).clone()
    : new MeshLambertMaterial({ color: lining as ColorRepresentation });
  return new Mesh(geometry, Object.assign(material, { side: BackSide, vertexColors: true }));
}

/**
 * Opens the real surface under its parent. Whatever is below the surface shows through it, and real furniture in
 * front still hides it. Scale it to open and close it.
 */
export function hole(options: HoleOptions = {}): Group {
  const { depth = 0.3, lining = '#5a4330', background = 'black' } = options;
  const outline = outlineOf(options);
  const mouth = new ShapeGeometry(outline, CURVE_SEGMENTS).rotateX(-Math.PI / 2);
  const nearer = /* glsl */ `
    vec3 normal = normalize(normalMatrix * vec3(0.0, 1.0, 0.0));
    vec4 lifted = projectionMatrix * vec4(seen.xyz * max(0.5, 1.0 - ${REACH_M} / abs(dot(seen.xyz, normal))), 1.0);
    gl_Position.z = lifted.z * gl_Position.w / lifted.w;`;
  const group = new Group().add(
    mouthPass(mouth, RENDER_ORDER.mouth, nearer, {
      colorWrite: false,
      depthWrite: false,
      stencilZPass: ReplaceStencilOp,
    }),
    mouthPass(mouth, RENDER_ORDER.opening, 'gl_Position.z = 0.999999 * gl_Position.w;', {
      uniforms: { color: { value: new Color(background) } },
      depthFunc: AlwaysDepth,
      stencilFunc: EqualStencilFunc,
    }),
  );
  return shadowless(depth > 0 ? group.add(shaft(outline, depth, lining)) : group);
}
