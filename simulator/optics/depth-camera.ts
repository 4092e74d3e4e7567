import { Dice } from '../dice.js';
import type { Body } from '../scene/body.js';
import { castRay, type Material, type Solid } from '../scene/solids.js';
import { between, inner, minus, type Vector } from '../vectors.js';
import {
  correlate,
  exposed,
  makeMatchingErrors,
  makeRipple,
  paintDepths,
  paintInfrared,
  quantised,
} from './depth-noise.js';
import { emitterShadow } from './emitter-shadow.js';
import { Figures } from './figures.js';
import { NOISE_SIZE, NoisyStill } from './noisy-still.js';
import { Imager } from './optics.js';
import { SENSOR_PROFILES, type SensorProfile } from './sensor-profiles.js';
import { NOTHING, Sight } from './sight.js';
import type { TrueSensor } from './true-devices.js';

const WIGGLE_PERIOD_M = 1.9;
const MAX_ANGLE = 1.43;
const DARKEST_INFRARED = 0.06;
const NEAR_SIDE_SHARE = 0.4;
const EDGE_STEP_M = 0.08;
const CLOTHES: Material = { albedo: [0.4, 0.4, 0.4], infrared: 0.5 };
const INFRARED_AT_ONE_METRE = 30_000;

const SPOT = { peak: 40_000, sigmaPixels: 1.3 };

export interface Clash {
  pixels: Uint32Array;
  biasMm: number;
  holeShare: number;
}

/** A sensor's depth and infrared images, with noise, bias, flying pixels and holes. */
export class DepthCamera {
  readonly sight: Sight;
  private readonly figures: Figures;
  private readonly hair: Figures;
  /** The pixels that return no light while people are there: dark hair, and their shadows from the emitter. */
  private unlit: number[] = [];
  private readonly dice: Dice;
  private readonly profile: SensorProfile;
  /** Times millimetres. 0 for a sensor that measures depth itself. */
  private readonly disparitySteps: number;
  /** What the still room reads without noise; 0 in holes. */
  private readonly readings: Float32Array;
  private readonly sigmas: Float32Array;
  private readonly ripple: Float32Array;
  private readonly matchingErrors: Float32Array;
  private readonly brightness: Float32Array;
  private readonly speckle: Float32Array;
  /** Pairs of neighbouring pixels across a depth edge, and the one of them that the edge runs through. */
  private readonly edges: [number, number, number][] = [];
  private readonly whiteNoise: Float32Array;
  private readonly patchyNoise: Float32Array;
  private readonly stillDepths: NoisyStill;
  private readonly stillInfrared: NoisyStill;

  constructor(
    private readonly sensor: TrueSensor,
    solids: Solid[],
  ) {
    const { width, height } = sensor.depth;
    const count = width * height;
    const dice = new Dice(sensor.seed);
    this.dice = dice;
    this.profile = SENSOR_PROFILES[sensor.kind];
    const { triangulation, patchPixels } = this.profile;
    this.disparitySteps = triangulation ? 1000 * triangulation.stepsPerPixel * triangulation.pixelMetres : 0;
    this.matchingErrors = makeMatchingErrors(sensor);
    this.sight = new Sight(sensor.depth, solids);
    this.figures = new Figures(sensor.depth);
    this.hair = new Figures(sensor.depth);
    this.ripple = makeRipple(width, height, sensor.bias.ripple, dice);
    this.speckle = new Float32Array(count).fill(1);
    if (triangulation) for (let i = 0; i < count; i++) this.speckle[i] = dice.next() < 0.11 ? 4 : 0.6;
    this.whiteNoise = dice.normals(NOISE_SIZE + count);
    this.patchyNoise = correlate(this.whiteNoise, width, patchPixels);
    this.readings = new Float32Array(count);
    this.sigmas = new Float32Array(count);
    this.brightness = new Float32Array(count);
    this.stillDepths = new NoisyStill(width, height, dice, (row, first, image, shiftMm) => {
      const [from, to] = [row * width, (row + 1) * width];
      paintDepths(image, from, to, this.readings, this.sigmas, this.patchyNoise, first, shiftMm, this.disparitySteps);
    });
    this.stillInfrared = new NoisyStill(width, height, dice, (row, first, image) =>
      paintInfrared(image, row * width, (row + 1) * width, this.brightness, this.whiteNoise, first),
    );
    const { depths } = this.sight;
    for (let pixel = 0; pixel < count; pixel++) {
      if (this.sight.solids[pixel] === NOTHING) continue;
      const { material } = solids[this.sight.solids[pixel]];
      const facing = this.sight.facingAt(pixel);
      this.readings[pixel] = this.readingOf(pixel, depths[pixel], facing, material);
      this.sigmas[pixel] = this.sigmaOf(depths[pixel], facing, material);
      this.brightness[pixel] = this.brightnessOf(pixel, depths[pixel], facing, material);
      for (const other of [pixel + 1, pixel + width]) {
        if (
          other < count &&
          other % width >= pixel % width &&
          Math.abs(depths[other] - depths[pixel]) > EDGE_STEP_M + 0.03 * depths[pixel]
        )
          this.edges.push([pixel, other, this.mixedOf(pixel, other, solids)]);
      }
    }
  }

  /** What a pixel of the still room reads once noise is averaged out. */
  steadyReading(pixel: number): number {
    return this.readings[pixel];
  }

  /** Puts people in front of the camera, for the images that follow. */
  see(bodies: Body[]): void {
    const { figures, hair, sight } = this;
    figures.draw(bodies, sight.depths);
    hair.draw(bodies.map((body) => ({ ...body, capsules: body.capsules.filter(({ part }) => part === 'hair') })));
    const pixelMetres = this.profile.triangulation?.pixelMetres ?? 0;
    this.unlit = [
      ...hair.pixels.filter((pixel) => hair.depths[pixel] === figures.depths[pixel]),
      ...(pixelMetres > 0 ? emitterShadow(figures, sight.depths, this.sensor.depth.width, pixelMetres) : []),
    ];
  }

  /** `shiftMm` is a drift of every reading. `clash` is another sensor's light in the pixels that both look at. */
  depthMm(shiftMm = 0, clash?: Clash): Uint16Array {
    const { patchyNoise, figures, dice, edges } = this;
    const { width } = this.sensor.depth;
    const image = this.stillDepths.next(shiftMm);
    const first = dice.below(NOISE_SIZE);
    for (const [pixel, other, mixed] of edges) this.disturbEdge(image, mixed, pixel, other);
    for (const pixel of figures.pixels) {
      const reading = this.readingOf(pixel, figures.depths[pixel], figures.facings[pixel], CLOTHES);
      const sigma = this.sigmaOf(reading, figures.facings[pixel], CLOTHES);
      image[pixel] =
        reading && quantised(1000 * (reading + sigma * patchyNoise[first + pixel]) + shiftMm, this.disparitySteps);
    }
    for (const pixel of figures.pixels) {
      const outside =
        figures.depths[pixel - 1] === 0
          ? pixel - 1
          : figures.depths[pixel + 1] === 0
            ? pixel + 1
            : figures.depths[pixel - width] === 0
              ? pixel - width
              : -1;
      if (outside >= 0) this.disturbEdge(image, outside, pixel, outside);
    }
    for (const pixel of this.unlit) image[pixel] = 0;
    if (clash) this.interfere(image, clash);
    return image;
  }

  infrared(spots: Vector[]): Uint16Array {
    const { figures } = this;
    const image = this.stillInfrared.next();
    const first = this.dice.below(NOISE_SIZE);
    const expose = (level: number, pixel: number): number => exposed(level, this.whiteNoise[first + pixel]);
    for (const pixel of figures.pixels)
      image[pixel] = expose(this.brightnessOf(pixel, figures.depths[pixel], figures.facings[pixel], CLOTHES), pixel);
    for (const pixel of this.unlit) image[pixel] = expose(0, pixel);
    for (const spot of spots) this.drawSpot(image, spot);
    return image;
  }

  /** A near thing returns more light than what is behind it, so it takes over a pixel that it only partly covers. */
  private mixedOf(a: number, b: number, solids: Solid[]): number {
    const { rays, depths, optics } = this.sight;
    const [near, far] = depths[a] > 0 && (depths[a] < depths[b] || depths[b] === 0) ? [a, b] : [b, a];
    const rayAt = (pixel: number): Vector => [rays[3 * pixel], rays[3 * pixel + 1], rays[3 * pixel + 2]];
    const probe = between(rayAt(near), rayAt(far), NEAR_SIDE_SHARE);
    return castRay([solids[this.sight.solids[near]]], optics.stance.origin, probe) ? far : near;
  }

  private interfere(image: Uint16Array, { pixels, biasMm, holeShare }: Clash): void {
    const first = this.dice.below(NOISE_SIZE);
    // The logistic curve is close to the normal distribution's, so this share of the patchy noise is above the level.
    const level = Math.log(1 / holeShare - 1) / 1.7;
    for (const pixel of pixels)
      image[pixel] = image[pixel] === 0 || this.patchyNoise[first + pixel] > level ? 0 : image[pixel] + biasMm;
  }

  private readingOf(pixel: number, depth: number, facing: number, { infrared, glossy }: Material): number {
    const returnsLight = facing > Math.cos(MAX_ANGLE) && (glossy ? facing > 0.97 : infrared > DARKEST_INFRARED);
    const { width } = this.sensor.depth;
    if (!returnsLight || !this.profile.reads(pixel % width, (pixel / width) | 0, depth, infrared * facing)) return 0;
    const { bias, seed } = this.sensor;
    const wiggle = bias.wiggle * Math.sin((2 * Math.PI * depth) / WIGGLE_PERIOD_M + seed);
    return bias.scale * depth + bias.offset + this.ripple[pixel] + wiggle + this.matchingErrors[pixel] * depth * depth;
  }

  private sigmaOf(depth: number, facing: number, { infrared }: Material): number {
    return (
      this.profile.axialNoise(depth, Math.min(MAX_ANGLE, Math.acos(Math.min(1, facing)))) *
      Math.sqrt(Math.max(1, 0.4 / infrared))
    );
  }

  private brightnessOf(pixel: number, depth: number, facing: number, { infrared, glossy }: Material): number {
    const glint = glossy && facing > 0.998 ? 40 : 0;
    return (INFRARED_AT_ONE_METRE * this.speckle[pixel] * (infrared * facing + glint)) / (depth * depth);
  }

  /** Time of flight mixes the two sides of an edge into a flying pixel. Structured light picks either side, or neither. */
  private disturbEdge(image: Uint16Array, target: number, a: number, b: number): void {
    const chance = this.dice.next();
    if (image[a] === 0 || image[b] === 0) return;
    if (chance < 0.25) image[target] = 0;
    else if (this.profile.triangulation) image[target] = chance < 0.6 ? image[a] : image[b];
    else if (chance < 0.65) image[target] = image[a] + this.dice.next() * (image[b] - image[a]);
  }

  private drawSpot(image: Uint16Array, spot: Vector): void {
    const { width, height, stance } = this.sensor.depth;
    const centre = new Imager(this.sensor.depth).pixelOf(spot);
    if (!centre) return;
    const depth = inner(minus(spot, stance.origin), stance.forward);
    const REACH = 4;
    for (let row = Math.max(0, Math.round(centre[1]) - REACH); row <= Math.min(height - 1, centre[1] + REACH); row++) {
      for (
        let column = Math.max(0, Math.round(centre[0]) - REACH);
        column <= Math.min(width - 1, centre[0] + REACH);
        column++
      ) {
        const pixel = row * width + column;
        if (this.figures.depths[pixel] > 0 || Math.abs(this.sight.depths[pixel] - depth) > 0.15) continue;
        const falloff = Math.exp(-((column - centre[0]) ** 2 + (row - centre[1]) ** 2) / (2 * SPOT.sigmaPixels ** 2));
        image[pixel] = Math.min(65535, image[pixel] + SPOT.peak * falloff);
      }
    }
  }
}
