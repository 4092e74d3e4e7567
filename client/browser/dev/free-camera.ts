import { Box3, MathUtils, type Mesh, PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { EntityState } from '../../../shared/game/entity-state.js';
import { vec } from '../../../shared/game/vectors.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { UP, type Vec3 } from '../../../shared/math/vec3.js';
import type { Surface } from '../../../shared/room/room.js';

const FOV = { orbit: 50, player: 75 };
/** It looks down on the room by this much, over the wall that is behind the players. */
const ELEVATION = MathUtils.degToRad(32);
/** Orbiting a point this close to the eye is looking around. */
const LOOK_RADIUS_M = 0.01;

/** The designer's camera: around the room, or in the player's head. */
export class FreeCamera {
  readonly camera = new PerspectiveCamera(FOV.orbit, 1, 0.05, 400);
  readonly controls: OrbitControls;
  private readonly bounds = new Box3();
  private readonly looking = new Vector3();
  /** Out of the wall that it faces squarely, so that the walls at both sides show too. */
  private readonly from = new Vector3();
  private hasOpened = false;
  private isInHead = false;

  constructor(private readonly area: HTMLElement) {
    this.controls = new OrbitControls(this.camera, area);
  }

  frame(room: Mesh, surfaces: readonly Surface[]): void {
    const walls = surfaces.filter(({ label }) => label === 'wall');
    this.from.fromArray(maxBy(walls, ({ areaM2 }) => areaM2)?.normal ?? [0, 0, 1]);
    this.hasOpened = false;
    this.bounds.setFromObject(room);
    if (this.bounds.isEmpty()) this.bounds.expandByPoint(new Vector3()).expandByScalar(2);
    this.leaveHead();
  }

  /** Once in each room, it turns to the largest thing that the game has put on a wall, which is usually its sign. */
  openOn(entities: Iterable<EntityState>): void {
    if (this.hasOpened) return;
    this.hasOpened = true;
    const upOf = ({ quaternion }: EntityState): Vec3 => vec.rotate(UP, quaternion);
    const onWalls = [...entities].filter((entity) => Math.abs(upOf(entity)[1]) < 0.5);
    const sign = maxBy(onWalls, ({ radius }) => radius);
    if (sign) this.from.fromArray(upOf(sign));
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
    const { x, z } = this.from.setY(0).normalize();
    const [width, depth] = [Math.abs(z * size.x) + Math.abs(x * size.z), Math.abs(x * size.x) + Math.abs(z * size.z)];
    const tangent = Math.tan(MathUtils.degToRad(FOV.orbit / 2));
    const [sin, cos] = [Math.sin(ELEVATION), Math.cos(ELEVATION)];
    // From the room's near side, both its width and its height on the screen must fit.
    const halfHeight = (size.y * cos + depth * sin) / 2;
    const back = Math.max((width / 2) * (area.clientHeight / area.clientWidth), halfHeight) / tangent + depth / 2;
    bounds.getCenter(controls.target).y -= 0.2 * size.y;
    camera.position.copy(controls.target).addScaledVector(new Vector3(x * cos, sin, z * cos), back);
  }
}
