import type { Clock } from '../../../shared/devices/clock.js';
import { HEAD_JOINT, JOINT_COUNT } from '../../../shared/devices/sensor.js';
import { pointAt } from '../../../shared/math/vec3.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Recording } from '../../../shared/protocol/overview.js';
import { keptSecondsOf, LOST_SECONDS, type Take } from './take.js';

const SAMPLE_INTERVAL_MS = 1000 / 60;
export const LONGEST_SECONDS = 300;

/** Records one tracked player: all joints where a sensor gives them, and otherwise the head alone. */
export class ClipRecorder {
  readonly take: Take;
  private readonly startedAt: number;
  private readonly timer: NodeJS.Timeout;
  private player: number | undefined;
  private lastSource: object | undefined;

  constructor(
    name: string,
    private readonly feed: Pick<Feed, 'players'>,
    private readonly clock: Pick<Clock, 'now'>,
  ) {
    this.take = { name, seconds: 0, samples: [] };
    this.startedAt = clock.now();
    this.timer = setInterval(() => this.sample(), SAMPLE_INTERVAL_MS).unref();
  }

  get progress(): Recording {
    const { name, seconds, samples } = this.take;
    const isTracked = seconds - (samples.at(-1)?.time ?? 0) <= LOST_SECONDS;
    return { name, seconds, frames: samples.length, keptSeconds: keptSecondsOf(this.take), isTracked };
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private sample(): void {
    const { take } = this;
    const time = this.clock.now() - this.startedAt;
    take.seconds = Math.min(LONGEST_SECONDS, time);
    if (time > LONGEST_SECONDS) return;
    const { players } = this.feed;
    // It stays with one player, unless that one is lost and only one is left.
    const player =
      players.find(({ id }) => id === this.player) ??
      (this.player === undefined || players.length === 1 ? players[0] : undefined);
    if (!player) return;
    const joints = player.joints?.confidences.some((confidence) => confidence > 0) ? player.joints : undefined;
    if ((joints ?? player) === this.lastSource || time <= (take.samples.at(-1)?.time ?? 0)) return;
    this.player = player.id;
    this.lastSource = joints ?? player;
    const indices = [...Array(JOINT_COUNT).keys()];
    take.samples.push({
      time,
      positions: indices.map((joint) => (joints ? pointAt(joints.positions, joint) : player.head)),
      confidences: indices.map((joint) =>
        joints ? Math.min(1, Math.max(0, joints.confidences[joint])) : Number(joint === HEAD_JOINT),
      ),
    });
  }
}
