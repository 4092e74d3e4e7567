import { type Image, mirrorRows } from '../../shared/devices/image.js';
import { HEAD_JOINT, type SensedSkeleton, type SensorFrame, type Stream } from '../../shared/devices/sensor.js';
import { Dice } from '../dice.js';
import { CameraRays, ColorCamera } from '../optics/color-camera.js';
import { type Clash, DepthCamera } from '../optics/depth-camera.js';
import { Figures } from '../optics/figures.js';
import { Imager } from '../optics/optics.js';
import { SENSOR_PROFILES } from '../optics/sensor-profiles.js';
import type { Installation, TrueSensor } from '../optics/true-devices.js';
import { ballsOf } from '../people/flight.js';
import type { Body } from '../scene/body.js';
import { DEGREE, intoDevice, minus, unit } from '../vectors.js';
import type { Conditions, World } from '../world/world.js';

export const FRAME_PERIOD = 1 / 30;
const KEPT_PHOTOGRAPHS = 4;
const JOINT_NOISE_M = 0.007;
const ACCELEROMETER_ERROR = 0.7 * DEGREE;

/** The cameras of one sensor in one installation. They are built when first needed, which takes a moment. */
export class SensorHead {
  private readonly sensor: TrueSensor;
  private depthCamera: DepthCamera | undefined;
  private colorCamera: ColorCamera | undefined;
  private readonly dice = new Dice(1);
  private overlap: Uint32Array | undefined;
  private colorFigures: Figures | undefined;
  /** The last few, for a camera that repeats them. */
  private photographs: { at: number; image: Image }[] = [];

  constructor(
    readonly installation: Installation,
    unitIndex: number,
  ) {
    this.sensor = installation.units[unitIndex].sensor;
  }

  get depth(): DepthCamera {
    this.depthCamera ??= new DepthCamera(this.sensor, this.installation.room.solids);
    return this.depthCamera;
  }

  get color(): ColorCamera {
    this.colorCamera ??= new ColorCamera(this.installation, this.sensor);
    return this.colorCamera;
  }

  /** Builds the colour camera with pauses, in which a unit on a slow computer can answer its master. */
  async prepareColor(pause: () => Promise<void>): Promise<void> {
    if (this.colorCamera) return;
    await pause();
    const rays = new CameraRays(this.installation, this.sensor);
    do await pause();
    while (rays.castNextProjector());
    this.colorCamera ??= new ColorCamera(this.installation, this.sensor, rays);
  }

  /** The frame that arrives at `time`. Each image is drawn when it is first read, so a frame that is only glanced at is free. */
  frame(world: World, time: number, streams: Stream[]): SensorFrame {
    const { latency, repeats, mirrored, kind, depth } = this.sensor;
    const people = world.peopleAt(time - latency);
    const bodies = people.map(({ body }) => body);
    const colorPeriod = repeats * FRAME_PERIOD;
    const photographedAt = (repeats > 1 ? Math.floor(time / colorPeriod) * colorPeriod : time) - latency;
    const patterns = world.patternsAt(photographedAt).map((pattern) => pattern ?? []);

    const { drift, interference } = world.conditions;
    const driftMm = drift ? drift.mmPerSecond * Math.max(0, time - drift.since) : 0;

    const seePeople = once(() => this.depth.see([...bodies, ...ballsOf(people)]));
    const onDepthGrid = (draw: () => Uint16Array) => (): Uint16Array => {
      seePeople();
      return mirrored === 'both' ? mirrorRows(draw(), depth.width) : draw();
    };
    const expose = (channels: 1 | 3): Image => {
      if (bodies.length > 0) this.colorFigures ??= new Figures(this.sensor.color);
      this.colorFigures?.draw(bodies);
      const image = this.color.photograph(patterns, channels, photographedAt, this.colorFigures?.pixels);
      if (mirrored !== 'none') mirrorRows(image.data, image.width * channels);
      return image;
    };
    const photograph = (channels: 1 | 3) => (): Image => {
      if (repeats === 1) return expose(channels);
      const earlier = this.photographs.find(({ at, image }) => at === photographedAt && image.channels === channels);
      const image = earlier?.image ?? expose(channels);
      if (!earlier) this.photographs = [{ at: photographedAt, image }, ...this.photographs.slice(0, KEPT_PHOTOGRAPHS)];
      return { ...image, data: image.data.slice() };
    };
    const images = {
      depth: ['depthMm', onDepthGrid(() => this.depth.depthMm(driftMm, this.clash(interference, time)))],
      infrared: [
        'infrared',
        onDepthGrid(() => this.depth.infrared(people.flatMap(({ spot }) => (spot ? [spot] : [])))),
      ],
      color: ['color', photograph(3)],
      luma: ['luma', photograph(1)],
    } as const;

    const frame: SensorFrame = { time };
    for (const stream of streams)
      Object.defineProperty(frame, images[stream][0], { enumerable: true, get: once<unknown>(images[stream][1]) });
    if (SENSOR_PROFILES[kind].hasAccelerometer)
      frame.gravity = intoDevice(depth.stance, unit([ACCELEROMETER_ERROR, -1, 0]));
    if (world.conditions.joints && streams.includes('depth'))
      frame.skeletons = bodies.flatMap((body) => this.skeletonOf(body));
    return frame;
  }

  /** Joints with a centimetre or so of noise. Those out of view are lost, and a body needs its head and hips in view. */
  private skeletonOf({ joints }: Body): SensedSkeleton[] {
    const imager = new Imager(this.sensor.depth);
    const { stance } = this.sensor.depth;
    const confidences = Float32Array.from(joints, (joint) => Number(imager.pixelOf(joint) !== null));
    const positions = Float32Array.from(
      joints.flatMap((joint) => intoDevice(stance, minus(joint, stance.origin))),
      (value) => value + JOINT_NOISE_M * this.dice.normal(),
    );
    return confidences[0] && confidences[HEAD_JOINT] ? [{ positions, confidences }] : [];
  }

  private clash(interference: Conditions['interference'], time: number): Clash | undefined {
    if (!interference) return undefined;
    const { sight } = this.depth;
    const others = this.installation.units
      .filter(({ sensor }) => sensor !== this.sensor)
      .map(({ sensor }) => new Imager(sensor.depth));
    this.overlap ??= Uint32Array.from(sight.depths.keys()).filter((pixel) =>
      others.some((imager) => imager.pixelOf(sight.pointAt(pixel))),
    );
    const swell = Math.sin((2 * Math.PI * time) / interference.period);
    return {
      pixels: this.overlap,
      biasMm: Math.round(interference.biasMm * swell),
      holeShare: interference.holeShare * swell ** 2,
    };
  }
}

function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
