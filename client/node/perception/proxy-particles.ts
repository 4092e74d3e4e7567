import { FLOATS_PER_PARTICLE, PARTICLE_RADIUS_M } from '../../../shared/game/particles.js';
import { length, scale, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import { MOST } from '../../../shared/protocol/observation.js';
import { DepthFlow } from './flow.js';
import type { Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

const SPACING_M = 0.06;
/** A particle that the flow carries further than this from the sensed surface has slipped off its body. */
const SLIP_MM = 70;
/** Flow cannot bridge a longer pause, so the particles start again. */
const LONGEST_STEP_SECONDS = 0.2;
const MAX_SPEED = 10;
/** Ids travel as float32, which holds whole numbers up to here. */
const ID_LIMIT = 2 ** 24;

interface Particle {
  id: number;
  column: number;
  row: number;
  velocity: Vec3;
}

/** Covers what moves with spheres that ride on the flow (Wilson et al. 2008; Jones et al. 2014). */
export class ProxyParticles {
  private readonly flow: DepthFlow;
  private particles: Particle[] = [];
  private nextId = 0;

  constructor(private readonly view: SensorView) {
    this.flow = new DepthFlow(view);
  }

  update(before: Foreground, now: Foreground): Float32Array {
    const { columns } = this.view;
    const { points } = now;
    this.flow.advance(now);
    const canCarry = now.time - before.time < LONGEST_STEP_SECONDS && now.time > before.time;
    const taken = new Set<number>();
    const claim = (cell: number): boolean => {
      let voxel = 0;
      for (let axis = 0; axis < 3; axis++)
        voxel = (voxel << 10) | (Math.floor(points[3 * cell + axis] / SPACING_M) & 1023);
      return taken.size < MOST.particles && taken.size !== taken.add(voxel).size;
    };
    // Older particles come first, so they are the ones that survive crowding.
    const carried = canCarry
      ? this.particles.filter((each) => this.carry(each, before, now) && claim(this.cellOf(each)))
      : [];
    const born = now.cells
      .filter((cell) => now.inset[cell] >= 1 && claim(cell))
      .map((cell): Particle => {
        const [column, row] = [cell % columns, Math.floor(cell / columns)];
        return { id: this.nextId++ % ID_LIMIT, column, row, velocity: this.nearestVelocity(carried, column, row) };
      });
    this.particles = [...carried, ...born];

    const packed = new Float32Array(FLOATS_PER_PARTICLE * this.particles.length);
    this.particles.forEach((particle, k) => {
      // The sphere sits inside the body, so that its front is near the sensed surface.
      const centre = this.lift(
        particle.column,
        particle.row,
        now.depthMm[this.cellOf(particle)] + 500 * PARTICLE_RADIUS_M,
      );
      packed[FLOATS_PER_PARTICLE * k] = particle.id;
      packed.set(centre, FLOATS_PER_PARTICLE * k + 1);
      packed.set(particle.velocity, FLOATS_PER_PARTICLE * k + 4);
    });
    return packed;
  }

  /** Moves a particle with the flow. False when that takes it off the body. */
  private carry(particle: Particle, before: Foreground, now: Foreground): boolean {
    const { column, row } = particle;
    const mm = before.depthMm[this.cellOf(particle)];
    const [across, down, deeper] = this.flow.at(Math.round(column), Math.round(row));
    particle.column += across;
    particle.row += down;
    const isInside = particle.column > 0 && particle.column < this.view.columns - 1;
    if (!isInside || !(Math.abs(now.depthMm[this.cellOf(particle)] - mm - deeper) < SLIP_MM)) return false;
    const step = subtract(this.lift(particle.column, particle.row, mm + deeper), this.lift(column, row, mm));
    particle.velocity = scale(step, 1 / (now.time - before.time));
    return length(particle.velocity) < MAX_SPEED;
  }

  private nearestVelocity(carried: Particle[], column: number, row: number): Vec3 {
    let [velocity, least]: [Vec3, number] = [[0, 0, 0], 100];
    for (const other of carried) {
      const squared = (other.column - column) ** 2 + (other.row - row) ** 2;
      if (squared < least) [velocity, least] = [other.velocity, squared];
    }
    return velocity;
  }

  private cellOf({ column, row }: Particle): number {
    return Math.round(row) * this.view.columns + Math.round(column);
  }

  /** The world point between cells. */
  private lift(column: number, row: number, mm: number): Vec3 {
    const { view } = this;
    const pixel = view.pixelOf(Math.round(row) * view.columns + Math.round(column));
    return view.alongRay(
      view.rays[2 * pixel] + ((column - Math.round(column)) * view.stride) / view.lens.fx,
      view.rays[2 * pixel + 1] + ((row - Math.round(row)) * view.stride) / view.lens.fy,
      mm,
    );
  }
}
