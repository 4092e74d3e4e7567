import {
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  type IUniform,
  Matrix3,
  MaxEquation,
  Mesh,
  ShaderMaterial,
  type Texture,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { PlayerBody } from '../../../shared/game/definition.js';
import { heightAbove } from '../../../shared/geometry/plane.js';
import { boundsOf, clearance } from '../../../shared/geometry/polygon.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { addScaled, lerp, UP, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import { type Room, surfaceToWorld, worldToSurface } from '../../../shared/room/room.js';
import { realEdges } from '../../../shared/shows/real-edges.js';
import type { RoomImage, RoomPoint } from '../../../shared/shows/room-inputs.js';
import { flatten, type Panel } from '../../../shared/shows/unfold.js';
import { drawInto } from './moving-picture.js';
import { SILHOUETTES } from './silhouettes.js';

/** How near a surface each must be to show on it. */
const REACH_M = { edge: 0.08, touch: 0.15, player: 2.5 };
/** A stroke is white out to its radius, and black from `soft` further. */
const STROKES = {
  edge: { radius: 0, soft: 0.25 },
  touch: { radius: 0.05, soft: 0.03 },
  head: { radius: 0.1, soft: 0.02 },
  trunk: { radius: 0.19, soft: 0.02 },
  leg: { radius: 0.08, soft: 0.02 },
};
const SHOULDER_BELOW_HEAD_M = 0.34;
/** Bodies and hands are known no better than this many pixels show. */
const LIVE_PIXELS = 512 * 512;
const CORNERS = [0, 1, 2, 0, 2, 3].map(
  (i) =>
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ][i],
);

interface Stroke {
  ends: Vec2[];
  radius: number;
  soft: number;
}

const VERTEX = /* glsl */ `
  uniform mat3 pictureFromFlat;
  attribute vec4 ends;
  attribute vec2 shape;
  varying vec2 place, shape_;
  varying vec4 ends_;
  void main() {
    place = position.xy;
    ends_ = ends;
    shape_ = shape;
    gl_Position = vec4(2.0 * (pictureFromFlat * vec3(place, 1.0)).xy - 1.0, 0.0, 1.0);
  }`;
const STROKE = /* glsl */ `
  varying vec2 place, shape_;
  varying vec4 ends_;
  void main() {
    vec2 along = ends_.zw - ends_.xy, from = place - ends_.xy;
    float gap = length(from - along * clamp(dot(from, along) / max(dot(along, along), 1e-9), 0.0, 1.0));
    gl_FragColor = vec4(clamp(1.0 - (gap - shape_.x) / shape_.y, 0.0, 1.0));
  }`;
const FROM_ABOVE = /* glsl */ `
  uniform sampler2D silhouettes;
  uniform vec2 corner, size;
  varying vec2 shape_;
  void main() { gl_FragColor = vec4(texture2D(silhouettes, (shape_ - corner) / size).r); }`;

/** The players, their touches and the room's edges, laid flat as a mural's picture is, for its shader to read. */
export class Surroundings {
  players: readonly PlayerBody[] = [];
  touches: readonly Vec3[] = [];
  private readonly targets = new Map<RoomImage, WebGLRenderTarget>();
  private readonly strokes: Mesh<BufferGeometry, ShaderMaterial>;
  private floors: Mesh<BufferGeometry, ShaderMaterial> | null = null;
  private readonly edgesDrawn = { through: new Matrix3(), width: 0, with: null as unknown };
  private readonly places: Partial<Record<RoomPoint, Vec2>> = {};

  constructor(
    private readonly room: Room,
    private readonly panels: Panel[],
    private readonly pictureFromFlat: Matrix3,
  ) {
    this.strokes = this.meshOf(STROKE, {});
  }

  /** White on clear black. */
  draw(name: RoomImage, renderer: WebGLRenderer, [width, height]: Vec2): Texture {
    const target = this.targets.get(name) ?? new WebGLRenderTarget(1, 1, { depthBuffer: false });
    this.targets.set(name, target);
    const share = name === 'edges' ? 1 : Math.min(1, Math.sqrt(LIVE_PIXELS / (width * height)));
    target.setSize(Math.ceil(share * width), Math.ceil(share * height));
    if (name === 'edges') {
      const drawn = this.edgesDrawn;
      if (drawn.with === renderer.properties && drawn.width === width && drawn.through.equals(this.pictureFromFlat))
        return target.texture;
      Object.assign(drawn, { with: renderer.properties, width }).through.copy(this.pictureFromFlat);
    }
    this.setStrokes(this.panels.flatMap((panel) => this.strokesOn(panel, name)));
    drawInto(renderer, target, new Group().add(this.strokes, ...(name === 'silhouettes' ? [this.levelParts()] : [])));
    return target.texture;
  }

  /** From 0 to 1 across and up the picture. It stays where it last was. */
  placeOf(name: RoomPoint): Vec2 | undefined {
    const point = name === 'touch' ? this.touches.at(-1) : this.players[0]?.head;
    const near = point && this.panels.filter((panel) => isBefore(panel, [point], REACH_M[name]));
    const panel = near && maxBy(near, ({ surface }) => -Math.abs(heightAbove(surface, point)));
    if (panel) this.places[name] = new Vector2(...flatten(panel, point)).applyMatrix3(this.pictureFromFlat).toArray();
    return this.places[name];
  }

  dispose(): void {
    for (const target of this.targets.values()) target.dispose();
    for (const mesh of [this.strokes, this.floors])
      for (const part of [mesh?.geometry, mesh?.material]) part?.dispose();
    this.edgesDrawn.with = null;
  }

  private strokesOn(panel: Panel, name: RoomImage): Stroke[] {
    const stroke = (kind: keyof typeof STROKES, from: Vec3, to = from): Stroke => ({
      ends: [flatten(panel, from), flatten(panel, to)],
      ...STROKES[kind],
    });
    if (name === 'edges')
      return edgesOf(this.room).flatMap((ends) => (isBefore(panel, ends, REACH_M.edge) ? stroke('edge', ...ends) : []));
    if (name === 'touches')
      return this.touches.flatMap((touch) => (isBefore(panel, [touch], REACH_M.touch) ? stroke('touch', touch) : []));
    if (panel.surface.orientation === 'horizontal') return [];
    // Bodies are sensed from above, so a wall gets a plain figure of each player's height.
    return this.players
      .filter(({ head }) => isBefore(panel, [head], REACH_M.player))
      .flatMap(({ head, position, feet }) => {
        const hips = lerp(position, head, 0.55);
        const soles = feet.length > 0 ? feet.map((foot) => foot.position) : [position];
        const trunk = stroke('trunk', addScaled(head, UP, -SHOULDER_BELOW_HEAD_M), hips);
        return [stroke('head', head), trunk, ...soles.map((sole) => stroke('leg', hips, sole))];
      });
  }

  private setStrokes(strokes: Stroke[]): void {
    const corners = strokes.flatMap(({ ends, radius, soft }) => {
      const { min, max } = boundsOf([ends]);
      return CORNERS.map((sides) => ({
        position: [...sides.map((side, axis) => (side ? max[axis] + radius + soft : min[axis] - radius - soft)), 0],
        ends: ends.flat(),
        shape: [radius, soft],
      }));
    });
    this.strokes.geometry.dispose();
    this.strokes.geometry = geometryOf(corners);
  }

  /** Each level surface, with the world's x and z as its `shape`. */
  private levelParts(): Mesh {
    if (this.floors) return this.floors;
    const { texture, corner, size } = SILHOUETTES;
    this.floors = this.meshOf(FROM_ABOVE, {
      silhouettes: { value: texture },
      corner: { value: corner },
      size: { value: size },
    });
    const level = this.panels.filter(({ surface }) => surface.orientation === 'horizontal');
    const corners = level.flatMap((panel) => {
      const { min, max } = boundsOf(panel.surface.outline);
      return CORNERS.map(([right, up]) => {
        const point = surfaceToWorld(panel.surface, [(right ? max : min)[0], (up ? max : min)[1]]);
        return { position: [...flatten(panel, point), 0], ends: [0, 0, 0, 0], shape: [point[0], point[2]] };
      });
    });
    this.floors.geometry = geometryOf(corners);
    return this.floors;
  }

  private meshOf(fragmentShader: string, uniforms: Record<string, IUniform>): Mesh<BufferGeometry, ShaderMaterial> {
    const material = new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader,
      uniforms: { ...uniforms, pictureFromFlat: { value: this.pictureFromFlat } },
      blending: CustomBlending,
      blendEquation: MaxEquation,
      side: DoubleSide,
    });
    return Object.assign(new Mesh(new BufferGeometry(), material), { frustumCulled: false });
  }
}

const knownEdges = new WeakMap<Room, ReturnType<typeof realEdges>>();

function edgesOf(room: Room): ReturnType<typeof realEdges> {
  const edges = knownEdges.get(room) ?? realEdges(room);
  knownEdges.set(room, edges);
  return edges;
}

/** Whether points are all within reach of a surface's front, and their middle is over it. */
function isBefore({ surface }: Panel, points: Vec3[], reachM: number): boolean {
  const middle = worldToSurface(surface, lerp(points[0], points[points.length - 1], 0.5));
  const isNear = (point: Vec3): boolean =>
    heightAbove(surface, point) > -REACH_M.edge && heightAbove(surface, point) < reachM;
  return points.every(isNear) && clearance(surface.outline, middle) > -STROKES.edge.soft;
}

function geometryOf(corners: Record<'position' | 'ends' | 'shape', number[]>[]): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const [name, size] of [
    ['position', 3],
    ['ends', 4],
    ['shape', 2],
  ] as const)
    geometry.setAttribute(
      name,
      new Float32BufferAttribute(
        corners.flatMap((corner) => corner[name]),
        size,
      ),
    );
  return geometry;
}
