import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Color,
  DirectionalLight,
  EdgesGeometry,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PerspectiveCamera,
  Plane,
  PlaneGeometry,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { PlacedItem } from '../../../shared/mapping/layout/layout.js';
import type { PreviewRoom } from '../../../shared/mapping/layout/preview.js';

const COLORS = { reach: '#3d8bff', see: '#2fc76a', invalid: '#ff3b30', door: '#8a6238', window: '#a9d6f2' };
const FIELD_OF_VIEW_DEGREES = 40;
const OFF_WALL_M = 0.02;

export const lookOf = (item: PlacedItem): 'reach' | 'see' | 'invalid' => (item.valid ? item.need : 'invalid');

/** The room as a doll's house, with a box for each item. It draws only when something changes. */
export class LayoutScene {
  readonly controls: OrbitControls;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera: PerspectiveCamera;
  private readonly room: Mesh;
  private readonly cube = new BoxGeometry();
  private readonly edges = new EdgesGeometry(this.cube);
  private readonly boxes: Mesh<BoxGeometry, MeshLambertMaterial>[] = [];
  private items: PlacedItem[] = [];
  private chosen = -1;
  private isDrawPending = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement,
    { positions, indices, colors, openings, middle, radius }: PreviewRoom,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('color', new BufferAttribute(colors, 3, true))
      .setIndex(new BufferAttribute(indices, 1));
    // Walls are drawn from the inside only, so the near ones never hide the room.
    this.room = new Mesh(geometry, new MeshLambertMaterial({ color: '#999', vertexColors: true, flatShading: true }));
    const sun = new DirectionalLight('white', 1.4);
    sun.position.set(0.5, 1, 0.8);
    this.scene.add(this.room, sun, new HemisphereLight('white', '#555', 1.5)).background = new Color('#0b0e14');
    for (const { kind, centre, normal, width, height } of openings) {
      const leaf = new Mesh(new PlaneGeometry(width, height), new MeshBasicMaterial({ color: COLORS[kind] }));
      leaf.lookAt(...normal);
      leaf.position.fromArray(centre).addScaledVector(new Vector3(...normal), OFF_WALL_M);
      // The frame still shows where the wall does not.
      leaf.add(new LineSegments(new EdgesGeometry(leaf.geometry), new LineBasicMaterial({ color: COLORS[kind] })));
      this.scene.add(leaf);
    }

    this.camera = new PerspectiveCamera(FIELD_OF_VIEW_DEGREES, 1, radius / 50, radius * 50);
    this.camera.position
      .set(0.25, 1, 0.8)
      .setLength(2.7 * radius)
      .add(new Vector3(...middle));
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.target.fromArray(middle);
    this.controls.update();
    this.controls.addEventListener('change', () => this.requestDraw());
    new ResizeObserver(() => this.requestDraw()).observe(canvas);
  }

  show(items: PlacedItem[], chosen: number): void {
    [this.items, this.chosen] = [items, chosen];
    while (this.boxes.length < items.length) {
      const box = new Mesh(this.cube, new MeshLambertMaterial({ transparent: true, opacity: 0.85 }));
      this.scene.add(
        box.add(
          new LineSegments(this.edges, new LineBasicMaterial({ color: 'white', transparent: true, opacity: 0.6 })),
        ),
      );
      this.boxes.push(box);
    }
    this.boxes.forEach((box, i) => {
      const item = items[i];
      box.visible = Boolean(item?.position);
      if (!item?.position) return;
      box.position.fromArray(item.position);
      box.quaternion.fromArray(item.quaternion);
      box.scale.fromArray(item.size);
      box.material.color.set(COLORS[lookOf(item)]);
      box.material.emissive.set(i === chosen ? '#555' : '#000');
      // A red box may be inside something, and must still be found.
      box.material.depthTest = item.valid;
      box.renderOrder = item.valid ? 0 : 1;
      box.updateMatrixWorld();
    });
    this.requestDraw();
  }

  /** The box under the pointer, red ones first, and where on it. */
  boxAt(event: MouseEvent): { index: number; point: Vector3 } | null {
    const hits = this.rayAt(event)
      .intersectObjects(
        this.boxes.filter(({ visible }) => visible),
        false,
      )
      .map(({ object, point }) => ({ index: this.boxes.findIndex(({ id }) => id === object.id), point }));
    return hits.find(({ index }) => !this.items[index].valid) ?? hits[0] ?? null;
  }

  roomAt(event: MouseEvent): Vector3 | null {
    return this.rayAt(event).intersectObject(this.room)[0]?.point ?? null;
  }

  levelAt(event: MouseEvent, height: number): Vector3 | null {
    return this.rayAt(event).ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3());
  }

  /** The level direction that is to the right on the screen. */
  get right(): Vector3 {
    return new Vector3().setFromMatrixColumn(this.camera.matrixWorld, 0);
  }

  private rayAt({ clientX, clientY }: MouseEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  private requestDraw(): void {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      this.draw();
    });
  }

  private draw(): void {
    const { camera, renderer } = this;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    camera.aspect = width / height;
    camera.zoom = Math.min(1, camera.aspect);
    camera.updateProjectionMatrix();
    renderer.render(this.scene, camera);
    const named = this.items.flatMap((item, i) => {
      if (!item.position || (item.valid && i !== this.chosen)) return [];
      const { x, y, z } = new Vector3(...item.position).project(camera);
      const label = Object.assign(document.createElement('span'), { textContent: item.name, className: lookOf(item) });
      Object.assign(label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
      return z < 1 ? [label] : [];
    });
    this.labels.replaceChildren(...named);
  }
}
