import { type Camera, Mesh, MeshBasicMaterial, Scene, SphereGeometry, type WebGLRenderer } from 'three';
import { disposeTree } from '../../client/browser/renderer/dispose.js';
import { ProjectedLight, UNSHADOWED_LAYER } from '../../client/browser/renderer/projected-light.js';
import type { Installation } from '../optics/true-devices.js';
import { ballsOf } from '../people/flight.js';
import type { World } from '../world/world.js';
import { PeopleModel } from './people-model.js';
import { Picture } from './pictures.js';
import { roomModel } from './room-model.js';
import { trueLamp, UnitModel } from './unit-model.js';

const LATEST = Number.POSITIVE_INFINITY;
const SHADOW_WIDTH = 1280;

/** The true room, lit by each projector's actual output through its true lens. A calibration error shows as a double image. */
export class RoomView {
  readonly pictures: Picture[];
  private readonly scene = new Scene();
  private readonly light: ProjectedLight;
  private readonly units: UnitModel[];
  private readonly people = new PeopleModel();
  private readonly peopleMesh: Mesh;
  /** The gun's spot is infrared; this marks it for the visitor. */
  private readonly spot = new Mesh(new SphereGeometry(0.03), new MeshBasicMaterial({ color: '#ff4b3a' }));

  constructor(
    private readonly renderer: WebGLRenderer,
    readonly installation: Installation,
    detail: number,
  ) {
    this.light = new ProjectedLight(
      installation.units.map(({ projector }) => trueLamp(projector)),
      Math.round(detail * SHADOW_WIDTH),
    );
    this.pictures = installation.units.map((unit) => new Picture(renderer, unit, detail));
    this.units = installation.units.map((_, unit) => new UnitModel(installation, unit));
    this.peopleMesh = new Mesh(this.people.geometry, this.light.material);
    this.peopleMesh.frustumCulled = false;
    this.spot.layers.set(UNSHADOWED_LAYER);
    this.scene.add(
      new Mesh(roomModel(installation.room), this.light.material),
      this.peopleMesh,
      this.spot,
      ...this.units,
    );
  }

  draw(world: World, camera: Camera, showsPeople: boolean, hasLightsOn: boolean): void {
    const { renderer, light, scene } = this;
    world.patternsAt(LATEST).forEach((pattern, unit) => {
      this.pictures[unit].draw(pattern);
      light.pictures[unit] = this.pictures[unit].texture;
      this.units[unit].highlighted = Boolean(pattern?.length);
    });
    light.hasLightsOn = hasLightsOn;
    const people = world.peopleAt(LATEST);
    this.people.pose([...people.map(({ body }) => body), ...ballsOf(people)]);
    this.peopleMesh.geometry = this.people.geometry;
    const spot = people.find((person) => person.spot)?.spot;
    this.spot.visible = Boolean(spot);
    if (spot) this.spot.position.set(...spot);

    this.peopleMesh.visible = people.length > 0;
    light.castShadows(renderer, scene);
    this.peopleMesh.visible &&= showsPeople;
    camera.layers.enable(UNSHADOWED_LAYER);
    renderer.setClearColor('#0b0e14', 1);
    renderer.render(scene, camera);
  }

  dispose(): void {
    disposeTree(this.scene);
    for (const resource of [this.light, ...this.pictures]) resource.dispose();
  }
}
