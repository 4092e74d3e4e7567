import {
  BoxGeometry,
  BufferGeometry,
  EdgesGeometry,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RingGeometry,
  SphereGeometry,
} from 'three';
import { type Lens, unproject, withoutDistortion } from '../../../../shared/geometry/lens.js';
import { cornersOf } from '../../../../shared/geometry/mesh.js';
import { type Rigid, transform } from '../../../../shared/math/rigid.js';
import { addScaled, scale, UP, type Vec3 } from '../../../../shared/math/vec3.js';
import type { RecentTouch } from '../../../../shared/protocol/overview.js';
import { projectorColor } from '../../../../shared/rig/aim.js';
import type { Rig } from '../../../../shared/rig/rig.js';
import { type Room, type Surface, surfaceToWorld, type Tag } from '../../../../shared/room/room.js';
import { middleOf } from '../../../../shared/room/surface-frame.js';
import { sentenceCase } from '../words.js';
import type { Label } from './labels.js';
import type { Layer } from './room-view.js';
import { tagColor } from './tag-kinds.js';

const LIFT_M = 0.02;
const FRUSTUM_M = { projector: 0.3, sensor: 0.14 };
const ACCENT = '#ffc861';
const PLAYER_COLOR = '#ffffff';
const OPENING_COLORS = { door: '#c9935a', window: '#a9d6f2' };
const NAMED_AREA_M2 = 0.15;

const geometryOf = (points: Vec3[]): BufferGeometry =>
  new BufferGeometry().setAttribute('position', new Float32BufferAttribute(points.flat(), 3));
export const lines = (ends: Vec3[], color: string, opacity = 1): LineSegments =>
  new LineSegments(geometryOf(ends), new LineBasicMaterial({ color, opacity, transparent: true }));
const loop = (points: Vec3[]): Vec3[] => points.flatMap((point, i) => [point, points[(i + 1) % points.length]]);
const glass = (color: string, opacity: number): MeshBasicMaterial =>
  new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false });

function frustum(lens: Lens, worldFromDevice: Rigid, depth: number, color: string): LineSegments {
  const pinhole = withoutDistortion(lens);
  const corners = [
    [0, 0],
    [lens.width, 0],
    [lens.width, lens.height],
    [0, lens.height],
  ].map(([u, v]) => transform(worldFromDevice, scale(unproject(pinhole, u, v) ?? [0, 0, 1], depth)));
  return lines([...loop(corners), ...corners.flatMap((corner) => [worldFromDevice.translation, corner])], color);
}

export function devicesLayer({ sensors, projectors }: Rig, titleOf: (device: string) => string): Layer {
  return {
    objects: [
      ...projectors.map(({ lens, worldFromProjector }, i) =>
        frustum(lens, worldFromProjector, FRUSTUM_M.projector, projectorColor(i)),
      ),
      ...sensors.map(({ model, worldFromSensor }) =>
        frustum(model.depthLens, worldFromSensor, FRUSTUM_M.sensor, '#c5cde0'),
      ),
    ],
    labels: [
      ...projectors.map(({ name, worldFromProjector: pose }) => ({ name, pose })),
      ...sensors
        .filter(({ unit }) => !projectors.some((projector) => projector.unit === unit))
        .map(({ name, worldFromSensor: pose }) => ({ name, pose })),
    ].map(({ name, pose }) => ({ text: titleOf(name), at: addScaled(pose.translation, UP, 0.15), kind: 'device' })),
  };
}

/** Doors and windows. The frame still shows where the wall does not. */
export function openingsLayer({ plan }: Room): Layer {
  const objects = plan.openings.map(({ kind, centre, normal, width, height }) => {
    const leaf = new Mesh(new PlaneGeometry(width, height), glass(OPENING_COLORS[kind], 0.55));
    leaf.lookAt(...normal);
    leaf.position.fromArray(addScaled(centre, normal, LIFT_M));
    return leaf.add(
      new LineSegments(new EdgesGeometry(leaf.geometry), new LineBasicMaterial({ color: OPENING_COLORS[kind] })),
    );
  });
  return { objects };
}

/** The names of the surfaces, and the chosen one lit up. */
export function surfacesLayer({ surfaces, mesh }: Room, chosenId: string | null): Layer {
  const index = surfaces.findIndex(({ id }) => id === chosenId);
  const chosen = surfaces[index];
  const labels = surfaces
    .filter((surface) => surface === chosen || (surface.label !== 'other' && surface.areaM2 >= NAMED_AREA_M2))
    .sort((a, b) => b.areaM2 - a.areaM2)
    .map((surface): Label => {
      const place = { text: sentenceCase(surface.label), at: middleOf(surface) };
      return surface === chosen ? { ...place, kind: 'chosen' } : { ...place, kind: 'surface', normal: surface.normal };
    });
  const outlineOf = (surface: Surface): Vec3[] =>
    surface.outline.flatMap((ring) =>
      loop(ring.map((uv) => addScaled(surfaceToWorld(surface, uv), surface.normal, LIFT_M))),
    );
  const tops = lines(
    surfaces.filter(({ label }) => ['floor', 'table', 'seat'].includes(label)).flatMap(outlineOf),
    'white',
    0.55,
  );
  if (!chosen) return { objects: [tops], labels };
  const lift = (point: Vec3): Vec3 => addScaled(point, chosen.normal, LIFT_M);
  const corners = [...mesh.surfaceOfTriangle].flatMap((owner, triangle) =>
    owner === index ? cornersOf(mesh, triangle) : [],
  );
  return {
    objects: [tops, new Mesh(geometryOf(corners.map(lift)), glass(ACCENT, 0.35)), lines(outlineOf(chosen), ACCENT)],
    labels,
  };
}

/** A relabelling is a tag too, but it shows as its surface's label. */
export function tagsLayer(tags: Tag[], isChosen = false): Layer {
  const shown = tags.filter(({ label }) => !label);
  const objects = shown.map(({ name, centre, size, yaw }) => {
    // A little larger, since a piece of furniture may have the very same faces.
    const box = new Mesh(
      new BoxGeometry(...size.map((side) => side + LIFT_M)),
      glass(tagColor(name), isChosen ? 0.45 : 0.28),
    );
    box.position.fromArray(centre);
    box.rotation.y = yaw;
    const edges = new LineBasicMaterial({
      color: isChosen ? 'white' : tagColor(name),
      depthTest: !isChosen,
      transparent: true,
    });
    return box.add(new LineSegments(new EdgesGeometry(box.geometry), edges));
  });
  return {
    objects,
    // An imported room has a tag on each piece of furniture, whose names would hide all others.
    labels: shown
      .filter(({ source }) => isChosen || !source)
      .map(({ name, centre, size }) => ({
        text: sentenceCase(name),
        at: addScaled(centre, UP, size[1] / 2),
        kind: isChosen ? 'chosen' : 'tag',
      })),
  };
}

export interface LivePlayers {
  players: { id: number; head: Vec3 }[];
  touches: RecentTouch[];
}

export function playersLayer({ players, touches }: LivePlayers, floorY: number): Layer {
  const ball = (at: Vec3, radius: number, color: string, opacity: number): Mesh => {
    const mesh = new Mesh(new SphereGeometry(radius, 16, 12), glass(color, opacity));
    mesh.position.fromArray(at);
    return mesh;
  };
  const bodies = players.flatMap(({ head }) => {
    const feet: Vec3 = [head[0], floorY + LIFT_M, head[2]];
    const ring = new Mesh(
      new RingGeometry(0.22, 0.27, 32).rotateX(-Math.PI / 2).translate(...feet),
      glass(PLAYER_COLOR, 0.9),
    );
    return [ball(head, 0.11, PLAYER_COLOR, 1), lines([head, feet], PLAYER_COLOR), ring];
  });
  return {
    objects: [
      ...bodies,
      ...touches.map(({ position, age }) => ball(position, 0.06 + 0.08 * age, '#7be3a4', 1 / (1 + 2 * age))),
    ],
    labels: [
      ...players.map(({ id, head }) => ({ text: `Player ${id}`, at: addScaled(head, UP, 0.3) })),
      ...touches.map(({ by, position }) => ({ text: sentenceCase(by), at: addScaled(position, UP, 0.2) })),
    ].map((label) => ({ ...label, kind: 'player' })),
  };
}
