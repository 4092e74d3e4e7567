import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { z } from 'zod';
import { radians } from '../../../shared/math/scalar.js';
import { centroid, length, normalize, pointAt, subtract, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import { chooseRooms } from './choose-rooms.js';
import type { Reading } from './conventions.js';
import {
  type LabelledBox,
  type LabelledFlat,
  type LabelledScan,
  longerAxis,
  MAX_SHAPES,
  MIN_SIDE_M,
  uprightBox,
} from './labelled-shapes.js';
import { parseAs } from './refusals.js';
import { inSinglePrecision, ShapeBuilder } from './shape-builder.js';
import { facingInwards, welded } from './tidy-mesh.js';

const MAX_ROOMS = 500;
const MAX_CORNERS = 500;
const pair = z.tuple([z.number(), z.number()]);
const triple = z.tuple([z.number(), z.number(), z.number()]);
const anchorSchema = z.object({
  SemanticClassifications: z.array(z.string()).nullish(),
  Transform: z.object({ Translation: triple, Rotation: triple, Scale: triple.default([1, 1, 1]) }),
  PlaneBounds: z.object({ Min: pair, Max: pair }).nullish(),
  PlaneBoundary2D: z.array(pair).max(MAX_CORNERS).nullish(),
  VolumeBounds: z.object({ Min: triple, Max: triple }).nullish(),
  GlobalMesh: z.object({ Positions: z.array(triple), Indices: z.array(z.number()) }).nullish(),
});
const roomSchema = z.object({
  UUID: z.string().nullish(),
  RoomLabel: z.string().nullish(),
  Anchors: z.array(anchorSchema).max(MAX_SHAPES),
});
const sceneSchema = z.object({
  CoordinateSystem: z.enum(['Unity', 'Unreal']).default('Unity'),
  Rooms: z.array(roomSchema).max(MAX_ROOMS),
});
type Anchor = z.infer<typeof anchorSchema>;

interface Engine {
  /** Both engines are left-handed, so this mirrors. */
  worldFromEngine: Matrix4;
  rotationOf(angles: number[]): Euler;
  /** A point of a plane, and the plane's normal, in its anchor's frame. */
  onPlane(point: Vec2): Vec3;
  normal: Vec3;
}

const ENGINES: Record<'Unity' | 'Unreal', Engine> = {
  Unity: {
    worldFromEngine: new Matrix4().makeScale(1, 1, -1),
    rotationOf: ([x, y, z]) => new Euler(x, y, z, 'YXZ'),
    onPlane: ([u, v]) => [u, v, 0],
    normal: [0, 0, 1],
  },
  Unreal: {
    worldFromEngine: new Matrix4(0, 0.01, 0, 0, 0, 0, 0.01, 0, -0.01, 0, 0, 0, 0, 0, 0, 1),
    rotationOf: ([pitch, yaw, roll]) => new Euler(-roll, -pitch, yaw, 'ZYX'),
    onPlane: ([u, v]) => [0, u, v],
    normal: [-1, 0, 0],
  },
};

/** The shapes of a scene that Meta's Mixed Reality Utility Kit saved, from Unity or from Unreal. */
export function parseMruk(json: unknown, reading: Reading): LabelledScan {
  const { CoordinateSystem, Rooms } = parseAs('an MRUK scene', sceneSchema, json, reading.path);
  const engine = ENGINES[CoordinateSystem];
  const listed = Rooms.map(({ UUID, RoomLabel, Anchors }) => {
    const anchors = Anchors.map((anchor) => new PlacedAnchor(anchor, engine));
    const floors = anchors.flatMap(({ flat }) => (flat?.label === 'FLOOR' ? [flat.corners] : []));
    const outline = floors.slice(0, 1).map(fromAbove);
    const floorY = floors.length > 0 ? centroid(floors[0])[1] : 0;
    const names = [RoomLabel, UUID].flatMap((name) => name || []);
    return { names, level: '', floorY, outline, anchors, floors };
  });
  const lowest = Math.min(...listed.map(({ floorY }) => floorY));
  const STOREY_M = 2.8;
  for (const room of listed) room.level = String(Math.round((room.floorY - lowest) / STOREY_M));
  const rooms = chooseRooms(listed, reading);
  const anchors = rooms.flatMap((room) => room.anchors);
  const mesh = new ShapeBuilder(reading.path);
  if (anchors.length > MAX_SHAPES) mesh.refuse(`has more than ${MAX_SHAPES} anchors. Choose one room with --room.`);
  for (const anchor of anchors) anchor.addTriangles(mesh);
  const flats = anchors.flatMap(({ flat }) => flat ?? []);
  if (flats.length === 0 && mesh.vertexCount === 0) mesh.refuse('has no planes and no mesh.');
  // Without its boundary a floor is only a bounding box, and no boundary leaves out a pillar.
  const isOutlined = anchors.every(
    ({ label, hasBoundary }) => label !== 'INNER_WALL_FACE' && (label !== 'FLOOR' || hasBoundary),
  );
  const floors = rooms
    .flatMap((room) => room.floors)
    .map((ring) => ({ outline: [fromAbove(ring)], floorY: centroid(ring)[1] }));
  return {
    flats,
    boxes: anchors.flatMap((anchor) => anchor.box() ?? []),
    mesh: mesh.vertexCount > 0 ? facingInwards(welded(inSinglePrecision(mesh.finish()))) : null,
    floors: isOutlined && floors.length > 0 ? floors : undefined,
  };
}

const fromAbove = (ring: Vec3[]): Vec2[] => ring.map(([x, , z]) => [x, z]);

class PlacedAnchor {
  readonly label: string;
  readonly hasBoundary: boolean;
  readonly flat: LabelledFlat | null;
  private readonly worldFromAnchor: Matrix4;

  constructor(
    private readonly anchor: Anchor,
    private readonly engine: Engine,
  ) {
    const { Translation, Rotation, Scale } = anchor.Transform;
    const labels = anchor.SemanticClassifications?.map((label) => label.toUpperCase()) ?? [];
    // An unseen or an inner wall is listed as a plain wall too.
    this.label = labels.find((label) => label.endsWith('_WALL_FACE')) ?? labels[0] ?? '';
    this.hasBoundary = (anchor.PlaneBoundary2D?.length ?? 0) >= 3;
    const turn = new Quaternion().setFromEuler(engine.rotationOf(Rotation.map(radians)));
    this.worldFromAnchor = new Matrix4()
      .compose(new Vector3(...Translation), turn, new Vector3(...Scale))
      .premultiply(engine.worldFromEngine);
    this.flat = this.findFlat();
  }

  box(): LabelledBox | null {
    if (!this.anchor.VolumeBounds) return null;
    const { Min, Max } = this.anchor.VolumeBounds;
    const edges = Max.map((end, axis) => subtract(this.place(Min.with(axis, end) as Vec3), this.place(Min)));
    const sides = edges.map(length);
    if (!(Math.min(...sides) >= MIN_SIDE_M)) return null;
    const box = uprightBox(this.place(centroid([Min, Max])), edges.map(normalize), sides);
    return {
      ...box,
      label: this.label,
      ...(this.label === 'COUCH' && this.flat && { seat: { y: this.flat.corners[0][1] } }),
    };
  }

  addTriangles(mesh: ShapeBuilder): void {
    if (!this.anchor.GlobalMesh) return;
    const { Positions, Indices } = this.anchor.GlobalMesh;
    mesh.expect(Positions.length, Indices.length / 3);
    const first = mesh.vertexCount;
    for (const position of Positions) mesh.addVertex(this.place(position));
    for (let i = 0; 3 * i < Indices.length; i++)
      mesh.addFace(
        pointAt(Indices, i)
          .map((corner) => first + corner)
          .reverse(),
      );
  }

  private findFlat(): LabelledFlat | null {
    const { PlaneBounds: bounds, PlaneBoundary2D: boundary } = this.anchor;
    const { onPlane, normal } = this.engine;
    const ring = this.hasBoundary ? boundary : bounds && rectangle({ min: bounds.Min, max: bounds.Max });
    if (!ring) return null;
    const corners = ring.map((point) => this.place(onPlane(point)));
    const axes: [Vec3, Vec3] = [this.turn(onPlane([1, 0])), this.turn(onPlane([0, 1]))];
    return { label: this.label, corners, normal: this.turn(normal), longAxis: longerAxis(corners, axes) };
  }

  private place(point: Vec3): Vec3 {
    return new Vector3(...point).applyMatrix4(this.worldFromAnchor).toArray();
  }

  private turn(direction: Vec3): Vec3 {
    return new Vector3(...direction).transformDirection(this.worldFromAnchor).toArray();
  }
}
