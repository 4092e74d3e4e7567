import type { Clock } from '../../../shared/devices/clock.js';
import { HEAD_JOINT, JOINT_COUNT } from '../../../shared/devices/sensor.js';
import { RefusedError } from '../../../shared/errors.js';
import { pointAt } from '../../../shared/math/vec3.js';
import { captureBody, type JointSample } from '../../../shared/motion/capture-body.js';
import type { BodyCapture } from '../../../shared/motion/pose.js';
import type { Feed } from '../../../shared/protocol/feed.js';

const SAMPLE_INTERVAL_MS = 1000 / 60;
const LONGEST_SECONDS = 300;

/** Records one tracked player: all joints where a sensor gives them, and otherwise the head alone. */
export class ClipRecorder {
  private readonly samples: JointSample[] = [];
  private readonly startedAt: number;
  private readonly timer: NodeJS.Timeout;
  private player: number | undefined;
  private lastSource: object | undefined;

  constructor(
    readonly name: string,
    private readonly feed: Feed,
    private readonly clock: Clock,
  ) {
    this.startedAt = clock.now();
    this.timer = setInterval(() => this.sample(), SAMPLE_INTERVAL_MS).unref();
  }

  get progress(): { name: string; seconds: number; frames: number } {
    return {
      name: this.name,
      seconds: Math.min(LONGEST_SECONDS, this.clock.now() - this.startedAt),
      frames: this.samples.length,
    };
  }

  finish(): BodyCapture {
    clearInterval(this.timer);
    if (this.samples.length < 2) throw new RefusedError('Nobody was tracked while recording, so there is no clip.');
    return captureBody(this.samples);
  }

  private sample(): void {
    const time = this.clock.now();
    if (time - this.startedAt > LONGEST_SECONDS) clearInterval(this.timer);
    const { players } = this.feed;
    // It stays with one player, unless that one is lost and only one is left.
    const player =
      players.find(({ id }) => id === this.player) ??
      (this.player === undefined || players.length === 1 ? players[0] : undefined);
    if (!player || (player.joints ?? player) === this.lastSource || time <= (this.samples.at(-1)?.time ?? 0)) return;
    const { id, head, joints } = player;
    this.player = id;
    this.lastSource = joints ?? player;
    const indices = [...Array(JOINT_COUNT).keys()];
    this.samples.push({
      time,
      positions: indices.map((joint) => (joints ? pointAt(joints.positions, joint) : head)),
      confidences: indices.map((joint) =>
        joints ? Math.min(1, Math.max(0, joints.confidences[joint])) : Number(joint === HEAD_JOINT),
      ),
    });
  }
}
