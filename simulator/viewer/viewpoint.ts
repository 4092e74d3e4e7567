import { PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Body } from '../scene/body.js';
import { castRay, type RoomLayout, type SurfaceHit } from '../scene/solids.js';
import { inner, minus, type Vector } from '../vectors.js';
import { freeWidth } from './console-drawer.js';

const ORBIT = { fov: 36, from: new Vector3(1.3, 4.6, 7.6), at: new Vector3(0, 0.55, -0.1) };
const PLAYER_FOV = 72;
/** Orbiting a point this close to the eye is looking around. */
const LOOK_RADIUS_M = 0.01;
const GAZE_SECONDS = 0.35;

/** The visitor's camera: orbiting the room, or in the player's head. */
export class Viewpoint {
  readonly camera = new PerspectiveCamera(ORBIT.fov, 1, 0.05, 60);
  private readonly controls: OrbitControls;
  private readonly looking = new Vector3(0, -0.3, -1);
  private isInHead = false;

  constructor(canvas: HTMLCanvasElement) {
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), { maxDistance: 16 });
    this.leaveHead();
  }

  /** With a `body`, the camera is its eye. It turns towards `watched`, or by dragging if that is null. */
  update(body: Body | null, watched: Vector | null, seconds: number): void {
    const { camera, controls, looking } = this;
    if (!body && this.isInHead) this.leaveHead();
    if (body) {
      if (this.isInHead) camera.getWorldDirection(looking);
      this.isInHead = true;
      if (watched)
        looking.lerp(new Vector3(...minus(watched, body.head)).normalize(), 1 - Math.exp(-seconds / GAZE_SECONDS));
      Object.assign(controls, { maxPolarAngle: Math.PI, enableZoom: false, enablePan: false, rotateSpeed: -0.3 });
      controls.target.copy(camera.position.set(...body.head)).addScaledVector(looking.normalize(), LOOK_RADIUS_M);
    }
    // The room is composed for the part of the window that the console leaves.
    camera.setViewOffset(freeWidth(), innerHeight, 0, 0, innerWidth, innerHeight);
    // A narrow window keeps the room's width in view.
    camera.fov = this.isInHead ? PLAYER_FOV : Math.min(100, ORBIT.fov * Math.max(1, 1.4 / camera.aspect));
    camera.updateProjectionMatrix();
    controls.update();
  }

  /** What is under a point of the page, looking through the ceiling and the walls that are seen from behind. */
  pick({ solids }: RoomLayout, x: number, y: number): SurfaceHit | null {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), this.camera);
    const origin: Vector = raycaster.ray.origin.toArray();
    const visible = solids.filter(
      ({ role, yaw, centre }) =>
        role !== 'ceiling' && (role !== 'wall' || inner(minus(origin, centre), [Math.sin(yaw), 0, Math.cos(yaw)]) > 0),
    );
    return castRay(visible, origin, raycaster.ray.direction.toArray());
  }

  private leaveHead(): void {
    this.isInHead = false;
    Object.assign(this.controls, { maxPolarAngle: 0.49 * Math.PI, enableZoom: true, enablePan: true, rotateSpeed: 1 });
    this.camera.position.copy(ORBIT.from);
    this.controls.target.copy(ORBIT.at);
  }
}
