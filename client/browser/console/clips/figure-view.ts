import { DirectionalLight, GridHelper, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Pose } from '../../../../shared/motion/pose.js';
import { KINECT_SKELETON, type Skeleton } from '../../../../shared/motion/skeleton.js';
import { SkinnedFigure } from './skinned-figure.js';

/** One figure on a grid, which can be turned by dragging. It draws only when something changes. */
export class FigureView {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(35, 1, 0.1, 100);
  private readonly resizing = new ResizeObserver(() => this.resize());
  private figure = new SkinnedFigure(KINECT_SKELETON);

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    const sun = new DirectionalLight(0xffffff, 2);
    sun.position.set(-1, 3, -2);
    this.scene.add(
      sun,
      new HemisphereLight(0xffffff, 0x334055, 1.4),
      new GridHelper(6, 12, 0x3b4863, 0x263045),
      this.figure.mesh,
    );
    this.camera.position.set(1.1, 1.5, -3.8);
    const controls = new OrbitControls(this.camera, canvas);
    controls.target.set(0, 0.95, 0);
    controls.update();
    controls.addEventListener('change', () => this.draw());
    this.resizing.observe(canvas);
  }

  dispose(): void {
    this.resizing.disconnect();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  setSkeleton(skeleton: Skeleton): void {
    this.figure.dispose();
    this.figure = new SkinnedFigure(skeleton);
    this.scene.add(this.figure.mesh);
    this.draw();
  }

  show(pose: Pose): void {
    this.figure.pose(pose);
    this.draw();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(2, devicePixelRatio));
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.draw();
  }

  private draw(): void {
    this.renderer.render(this.scene, this.camera);
  }
}
