import type { EventQueue, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import { Vector3 } from 'three';
import type { Terrain } from '../mapping/terrain/terrain.js';
import { dot, subtract, type Vec3 } from '../math/vec3.js';
import type { Entity, GameDefinition, Impact, PhysicalBody } from './definition.js';
import { PARTICLE_RADIUS_M, type ParticleCloud } from './particles.js';

type Rapier = typeof import('@dimforge/rapier3d-simd-compat');

const GRAVITY = 9.81;
const DEFAULTS = { mass: 0.3, friction: 0.8, bounce: 0.3, drag: 0.3, gravity: 1, falls: 'down' };
const FRICTION = { room: 0.6, skin: 1.2 };
/** Only particles this near an object enter the simulation, which keeps it small. */
const PARTICLE_REACH_M = 0.12;

let rapier: Rapier | undefined;

/** Loads the physics engine, unless `definition` is a game that has no use for it. Call it before the game is made. */
export async function preparePhysics(definition?: Pick<GameDefinition, 'physics'>): Promise<void> {
  if (rapier || (definition && !definition.physics)) return;
  const loaded = await import('@dimforge/rapier3d-simd-compat');
  await loaded.init();
  rapier = loaded;
}

const toVector = ([x, y, z]: Vec3): { x: number; y: number; z: number } => ({ x, y, z });
const motionOf = ({ position, quaternion, velocity }: Entity): number[] => [...position, ...quaternion, ...velocity];

interface Simulated {
  body: RigidBody;
  /** What the simulation last wrote, so that a change by the game shows. */
  motion: number[];
}

export type Collision = { entity: Entity } & Omit<Impact, 'surface'>;

/** Entities as rigid bodies, among the room and the particles of players' bodies. */
export class Physics {
  private readonly engine: Rapier;
  private readonly world: World;
  private readonly collisions: EventQueue;
  private readonly bodies = new Map<Entity, Simulated>();
  /** By the handles of their colliders. Null is the room, and the proxies are not here. */
  private readonly owners = new Map<number, Entity | null>();
  private readonly proxies: RigidBody[] = [];

  constructor(
    private readonly terrain: Terrain,
    dt: number,
  ) {
    const { positions, indices } = terrain.mesh;
    if (!rapier) throw new Error('This game has physics, so preparePhysics must finish before it starts.');
    this.engine = rapier;
    this.world = new rapier.World({ x: 0, y: -GRAVITY, z: 0 });
    this.world.timestep = dt;
    this.collisions = new rapier.EventQueue(true);
    if (indices.length === 0) return;
    const room = this.world.createCollider(rapier.ColliderDesc.trimesh(positions, indices).setFriction(FRICTION.room));
    this.owners.set(room.handle, null);
  }

  /** The engine's memory is its own, and is not collected. */
  dispose(): void {
    this.world.free();
    this.collisions.free();
  }

  step(entities: ReadonlyMap<Entity, PhysicalBody>, cloud: ParticleCloud, time: number): Collision[] {
    for (const [entity, { body }] of this.bodies) {
      if (entities.has(entity)) continue;
      this.owners.delete(body.collider(0).handle);
      this.world.removeRigidBody(body);
      this.bodies.delete(entity);
    }
    for (const [entity, options] of entities) {
      const { body, motion } = this.bodies.get(entity) ?? this.create(entity, options);
      if (options.falls === 'to-surface' && !body.isSleeping()) this.pullToSurface(entity, body, options);
      if (motionOf(entity).every((value, i) => value === motion[i])) continue;
      const [x, y, z, w] = entity.quaternion;
      body.setTranslation(toVector(entity.position), true);
      body.setRotation({ x, y, z, w }, true);
      body.setLinvel(toVector(entity.velocity), true);
    }
    this.placeProxies(cloud, time);
    this.world.step(this.collisions);
    const collisions = this.readCollisions();
    for (const [entity, known] of this.bodies) {
      const [at, turn, speed] = [known.body.translation(), known.body.rotation(), known.body.linvel()];
      entity.position = [at.x, at.y, at.z];
      entity.quaternion = [turn.x, turn.y, turn.z, turn.w];
      entity.velocity = [speed.x, speed.y, speed.z];
      known.motion = motionOf(entity);
    }
    return collisions;
  }

  private pullToSurface({ position }: Entity, body: RigidBody, { gravity = DEFAULTS.gravity }: PhysicalBody): void {
    const centre = new Vector3(...position);
    const pull = this.terrain.nearest(centre)?.foot.sub(centre);
    body.resetForces(false);
    if (pull) body.addForce(pull.setLength(GRAVITY * gravity * body.mass()), false);
  }

  /** Call it while the entities still have the motion from before the step. */
  private readCollisions(): Collision[] {
    const found: Collision[] = [];
    this.collisions.drainCollisionEvents((first, second, hasStarted) => {
      for (const [own, others] of hasStarted
        ? [
            [first, second],
            [second, first],
          ]
        : []) {
        const [entity, other] = [this.owners.get(own), this.owners.get(others)];
        if (!entity || other === undefined) continue;
        const { x, y, z } = this.world.getCollider(own).translation();
        const met = this.world.getCollider(others).projectPoint({ x, y, z }, false)?.point ?? { x, y, z };
        const position: Vec3 = [met.x, met.y, met.z];
        const normal = new Vector3(x, y, z).sub(met).normalize().toArray();
        const speed = Math.max(0, dot(subtract(other?.velocity ?? [0, 0, 0], entity.velocity), normal));
        found.push({ entity, other, position, normal, speed });
      }
    });
    return found;
  }

  private create(entity: Entity, options: PhysicalBody): Simulated {
    const { ColliderDesc, RigidBodyDesc } = this.engine;
    const { size, mass, friction, bounce, drag, gravity, falls } = { ...DEFAULTS, ...options };
    const description = RigidBodyDesc.dynamic()
      .setCcdEnabled(true)
      .setGravityScale(falls === 'down' ? gravity : 0);
    const body = this.world.createRigidBody(description.setLinearDamping(drag).setAngularDamping(drag));
    const shape = size ? ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2) : ColliderDesc.ball(entity.radius);
    const collider = this.world.createCollider(
      shape
        .setActiveEvents(this.engine.ActiveEvents.COLLISION_EVENTS)
        .setMass(mass)
        .setFriction(friction)
        .setFrictionCombineRule(this.engine.CoefficientCombineRule.Multiply)
        .setRestitution(bounce),
      body,
    );
    this.owners.set(collider.handle, entity);
    const known = { body, motion: [] };
    this.bodies.set(entity, known);
    return known;
  }

  /** Proxies are put in place, not driven there, so friction feels the flow's velocity and not the jitter of positions. */
  private placeProxies(cloud: ParticleCloud, time: number): void {
    const { ColliderDesc, RigidBodyDesc } = this.engine;
    const near = [...this.bodies].flatMap(([{ position, radius }, { body }]) => {
      const particles = cloud.near(position, radius + PARTICLE_REACH_M, time);
      if (particles.length > 0) body.wakeUp();
      return particles;
    });
    const particles = [...new Map(near.map((each) => [`${each.id} ${each.sensor}`, each])).values()];
    while (this.proxies.length < particles.length) {
      const body = this.world.createRigidBody(RigidBodyDesc.kinematicVelocityBased());
      this.world.createCollider(ColliderDesc.ball(PARTICLE_RADIUS_M).setFriction(FRICTION.skin), body);
      this.proxies.push(body);
    }
    this.proxies.forEach((body, k) => {
      body.setEnabled(k < particles.length);
      if (k >= particles.length) return;
      body.setTranslation(toVector(particles[k].position), true);
      body.setLinvel(toVector(particles[k].velocity), true);
    });
  }
}
