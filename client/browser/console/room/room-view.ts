import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DirectionalLight,
  HemisphereLight,
  type LineSegments,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Spherical,
  SRGBColorSpace,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { boxAround } from '../../../../shared/geometry/mesh.js';
import { column } from '../../../../shared/math/rotation.js';
import { clamp } from '../../../../shared/math/scalar.js';
import { quantile } from '../../../../shared/math/statistics.js';
import { distance, type Vec3 } from '../../../../shared/math/vec3.js';
import type { Rig } from '../../../../shared/rig/rig.js';
import type { Room, RoomMesh } from '../../../../shared/room/room.js';
import { type Label, placeLabels } from './labels.js';

/** Something drawn on the room. The view disposes of it when it is replaced. */
export interface Layer {
  objects: Object3D[];
  labels?: Label[];
  /** Returns whether it needs another frame after this one. */
  beforeDraw?(renderer: WebGLRenderer): boolean;
}

export interface RoomHit {
  point: Vector3;
  normal: Vector3;
  /** Its index in `Room.surfaces`, or -1. */
  surface: number;
}

interface Look {
  polar: number;
  azimuth: number;
}

const FIELD_OF_VIEW_DEGREES = 36;
const HOME = { polar: 0.95, azimuth: 0.25, radii: 2.9 };
/** Dark furniture must still show against the dark page. */
const COLOR_FLOOR = 0.12;
const BRIGHT_QUANTILE = 0.95;
const SAME_SPACE_SHARE = 0.1;

/** The way the room was last looked at, which carries from one screen to the next. */
let lastLook: Look | undefined;

/** The room as a doll's house, with layers on it. It draws only when something changes. */
export class RoomView {
  readonly controls: OrbitControls;
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEGREES);
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly shell = new Mesh(new BufferGeometry(), new MeshLambertMaterial({ flatShading: true }));
  private readonly layers = new Map<string, Layer>();
  private readonly resizing = new ResizeObserver(() => this.requestDraw());
  private mesh: RoomMesh | null = null;
  private home: Look = HOME;
  private frame = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    // The light turns with the viewer, so that no side of the room is dark.
    const sun = new DirectionalLight('white', 1.6);
    sun.position.set(-0.9, 0.9, 0.3);
    this.camera.add(sun, sun.target);
    // Walls are drawn from the inside only, so the near ones never hide the room.
    this.scene.add(this.shell, this.camera, new HemisphereLight('white', '#889', 1.7));
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.addEventListener('change', () => this.requestDraw());
    this.resizing.observe(canvas);
  }

  /** Plain grey unless `inColor`, for the sake of what is painted on it. */
  showRoom({ mesh }: Room, inColor: boolean, rig: Rig | null): void {
    const before = this.mesh;
    this.mesh = mesh;
    // From behind the first projector, where the lit walls are in view.
    const [x, , z] = rig?.projectors[0] ? column(rig.projectors[0].worldFromProjector.rotation, 2) : [0, 0, -1];
    const quarters = Math.round(Math.atan2(-x, -z) / (Math.PI / 2));
    this.home = { ...HOME, azimuth: HOME.azimuth + (quarters * Math.PI) / 2 };
    // The scan is made in a dim room.
    const white = Math.max(1, quantile(mesh.colors, BRIGHT_QUANTILE));
    const color = new Color();
    const colors = new Float32Array(mesh.colors.length);
    for (let i = 0; i < colors.length; i += 3) {
      const [r, g, b] = [0, 1, 2].map((c) => COLOR_FLOOR + 0.72 * Math.min(1.2, mesh.colors[i + c] / white) ** 1.3);
      color.setRGB(r, g, b, SRGBColorSpace).toArray(colors, i);
    }
    this.shell.geometry.dispose();
    this.shell.geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(mesh.positions, 3))
      .setAttribute('color', new BufferAttribute(colors, 3))
      .setIndex(new BufferAttribute(mesh.indices, 1));
    this.shell.material.setValues({ vertexColors: inColor, color: inColor ? '#fff' : '#39425a' });
    this.shell.material.needsUpdate = true;
    if (!before) this.fit(lastLook);
    else if (!fillsTheSameSpace(before, mesh)) this.fit();
    this.requestDraw();
  }

  setLayer(name: string, layer: Layer | null): void {
    const before = this.layers.get(name);
    if (before === (layer ?? undefined)) return;
    if (layer) this.layers.set(name, layer);
    else this.layers.delete(name);
    for (const object of layer?.objects ?? []) this.scene.add(object);
    // After the next draw, so that shaders which both layers use are not compiled again.
    for (const object of before?.objects ?? []) this.scene.remove(object);
    this.requestDraw();
    requestAnimationFrame(() => before?.objects.forEach(dispose));
  }

  /** Frames the whole room. */
  fit({ polar, azimuth }: Look = this.home): void {
    const { min, max } = boxAround(this.mesh?.positions ?? [0, 0, 0]);
    const [low, high] = [new Vector3(...min), new Vector3(...max)];
    const radius = Math.max(1, low.distanceTo(high) / 2);
    Object.assign(this.camera, { near: radius / 20, far: radius * 20 });
    Object.assign(this.controls, { minDistance: radius / 4, maxDistance: radius * 8 });
    this.controls.target.lerpVectors(low, high, 0.5).setY(low.y + 0.3 * (high.y - low.y));
    this.look(new Spherical(HOME.radii * radius, polar, azimuth));
  }

  /** For buttons and keys: turns about the room, tilts, and scales the distance. */
  orbit(azimuth: number, polar: number, zoom: number): void {
    const { controls } = this;
    const tilt = clamp(controls.getPolarAngle() + polar, 0.01, Math.PI / 2);
    this.look(new Spherical(controls.getDistance() * zoom, tilt, controls.getAzimuthalAngle() + azimuth));
  }

  rayAt({ clientX, clientY }: MouseEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  roomAt(event: MouseEvent): RoomHit | null {
    const [hit] = this.rayAt(event).intersectObject(this.shell);
    if (!hit?.face) return null;
    return {
      point: hit.point,
      normal: hit.face.normal,
      surface: this.mesh?.surfaceOfTriangle[hit.faceIndex ?? -1] ?? -1,
    };
  }

  /** The level direction that is to the right on the screen. */
  get right(): Vec3 {
    return new Vector3().setFromMatrixColumn(this.camera.matrixWorld, 0).toArray();
  }

  requestDraw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  dispose(): void {
    lastLook = { polar: this.controls.getPolarAngle(), azimuth: this.controls.getAzimuthalAngle() };
    cancelAnimationFrame(this.frame);
    this.frame = -1;
    this.resizing.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private look(from: Spherical): void {
    this.camera.position.setFromSpherical(from).add(this.controls.target);
    this.controls.update();
  }

  private draw(): void {
    const { camera, renderer } = this;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width * height === 0) return;
    const ratio = Math.min(2, devicePixelRatio);
    if (this.canvas.width !== Math.floor(width * ratio) || this.canvas.height !== Math.floor(height * ratio))
      renderer.setDrawingBufferSize(width, height, ratio);
    camera.aspect = width / height;
    camera.zoom = Math.min(1, 0.85 * camera.aspect);
    camera.updateProjectionMatrix();
    for (const layer of this.layers.values()) if (layer.beforeDraw?.(renderer)) this.requestDraw();
    renderer.render(this.scene, camera);
    placeLabels(
      this.labels,
      [...this.layers.values()].flatMap(({ labels = [] }) => labels),
      camera,
    );
  }
}

/** A tag or a rescan leaves the view as the installer has it. An import, a levelling or going back may not. */
function fillsTheSameSpace(a: RoomMesh, b: RoomMesh): boolean {
  const [one, other] = [boxAround(a.positions), boxAround(b.positions)];
  return distance(one.min, other.min) + distance(one.max, other.max) < SAME_SPACE_SHARE * distance(one.min, one.max);
}

function dispose(object: Object3D): void {
  object.traverse((part) => {
    const { geometry, material } = part as Partial<Mesh | LineSegments>;
    geometry?.dispose();
    (material as Material | undefined)?.dispose();
  });
}
