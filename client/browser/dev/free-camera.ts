import { Box3, MathUtils, type Mesh, PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Vec3 } from '../../../shared/math/vec3.js';

const FOV = { orbit: 36, player: 75 };
const FROM = new Vector3(0.42, 0.72, 1).normalize();
/** Orbiting a point this close to the eye is looking around. */
const LOOK_RADIUS_M = 0.01;

/** The designer's camera: around the room, or in the player's head. */
export class FreeCamera {
  readonly camera = new PerspectiveCamera(FOV.orbit, 1, 0.05, 400);
  readonly controls: OrbitControls;
  private readonly bounds = new Box3();
  private readonly looking = new Vector3();
  private isInHead = false;

  constructor(private readonly area: HTMLElement) {
    this.controls = new OrbitControls(this.camera, area);
  }

  frame(room: Mesh): void {
    this.bounds.setFromObject(room);
    if (this.bounds.isEmpty()) this.bounds.expandByPoint(new Vector3()).expandByScalar(2);
    this.leaveHead();
  }

  /** With an eye, the camera is there. */
  update(eye: Vector3 | null): void {
    const { camera, controls, looking, area } = this;
    if (!eye && this.isInHead) this.leaveHead();
    if (eye) {
      camera.getWorldDirection(looking);
      if (!this.isInHead) looking.setY(0).normalize().setY(-0.35);
      this.isInHead = true;
      Object.assign(controls, { enableZoom: false, enablePan: false, rotateSpeed: -0.3 });
      controls.target.copy(camera.position.copy(eye)).addScaledVector(looking.normalize(), LOOK_RADIUS_M);
    }
    camera.aspect = area.clientWidth / area.clientHeight;
    camera.fov = eye ? FOV.player : FOV.orbit;
    camera.updateProjectionMatrix();
    controls.update();
  }

  /** What is under the pointer, looking through walls that are seen from behind. */
  pick(room: Mesh, { clientX, clientY }: MouseEvent): { position: Vec3; normal: Vec3 } | null {
    const { left, top, width, height } = this.area.getBoundingClientRect();
    const raycaster = new Raycaster();
    raycaster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    const [hit] = raycaster.intersectObject(room);
    return hit?.face ? { position: hit.point.toArray(), normal: hit.face.normal.toArray() } : null;
  }

  private leaveHead(): void {
    const { camera, controls, bounds, area } = this;
    this.isInHead = false;
    Object.assign(controls, { enableZoom: true, enablePan: true, rotateSpeed: 1 });
    const size = bounds.getSize(new Vector3());
    const tangent =
      Math.tan(MathUtils.degToRad(FOV.orbit / 2)) * Math.min(1, area.clientWidth / area.clientHeight / 1.25);
    bounds.getCenter(controls.target).y -= 0.2 * size.y;
    camera.position.copy(controls.target).addScaledVector(FROM, (0.5 * size.length()) / tangent);
  }
}
