import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  Mesh,
  Scene,
  SRGBColorSpace,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import { sampleLitPoints } from '../../../shared/light/footprint.js';
import { median } from '../../../shared/math/statistics.js';
import { distance } from '../../../shared/math/vec3.js';
import { type Room, withGapsClosed } from '../../../shared/room/room.js';
import { type Lamp, ProjectedLight } from './projected-light.js';
import { roomGeometry } from './room-geometry.js';
import type { Setting } from './setting.js';

const ROOM_LIGHT = 0.035;
/** Of each lamp of a rig whose light was not measured. */
const EVEN_LIGHT = 1.3;
/** A fragment shader has 16 textures at least, and each lamp takes two. */
const MAX_LAMPS = 8;

/** The room's model as someone in it sees it, lit by the pictures that its projectors throw. */
export class LitRoom extends Scene {
  readonly light: ProjectedLight;
  readonly mesh: Mesh;

  constructor(renderer: WebGLRenderer, { rig, room, reaches, light: { isMeasured } }: Setting, shadowWidth: number) {
    super();
    const throws = rig.projectors.flatMap(({ worldFromProjector }, i) =>
      sampleLitPoints(reaches[i]).map((point) => distance(point.toArray(), worldFromProjector.translation)),
    );
    // The eye adapts to however far away the picture is.
    const level = isMeasured ? (median(throws) / 3) ** 2 : EVEN_LIGHT;
    const lamps = rig.projectors
      .slice(0, MAX_LAMPS)
      .map((projector): Lamp => ({ ...projector, brightness: [level, level, level], isEven: !isMeasured }));
    this.light = new ProjectedLight(lamps, shadowWidth);
    this.mesh = new Mesh(reflectingGeometry(withGapsClosed(room)), this.light.material);
    this.light.castShadows(renderer, this.add(this.mesh));
  }

  /** In the rig's order. */
  throwPictures(pictures: WebGLRenderTarget[]): void {
    for (const i of this.light.pictures.keys()) this.light.pictures[i] = pictures[i].texture;
  }

  override dispose(): void {
    super.dispose();
    this.mesh.geometry.dispose();
    this.light.dispose();
  }
}

function reflectingGeometry(room: Room): BufferGeometry {
  // Without shared vertices, so that a box's edges stay sharp.
  const geometry = roomGeometry(room).setAttribute('scanned', new BufferAttribute(room.mesh.colors, 3)).toNonIndexed();
  geometry.computeVertexNormals();
  const colors = geometry.getAttribute('scanned').array;
  const normals = geometry.getAttribute('normal');
  const albedo = new Float32Array(colors.length);
  const color = new Color();
  // The scan's colours are a photograph with its own lighting, so they only hint at the reflectance.
  for (let i = 0; i < colors.length; i += 3)
    color
      .setRGB(colors[i] / 255, colors[i + 1] / 255, colors[i + 2] / 255, SRGBColorSpace)
      .multiplyScalar(0.5)
      .addScalar(0.25)
      .toArray(albedo, i);
  const ambient = albedo.map(
    (_, i) => ROOM_LIGHT * (1 + 0.4 * normals.getY(Math.floor(i / 3)) + 0.3 * normals.getX(Math.floor(i / 3))),
  );
  return geometry
    .setAttribute('albedo', new BufferAttribute(albedo, 3))
    .setAttribute('ambient', new BufferAttribute(ambient, 3));
}
