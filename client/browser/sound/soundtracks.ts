import { clamp } from '../../../shared/math/scalar.js';
import { type Speaker, speakerGains } from '../../../shared/room/speakers.js';
import { LockedPlayer, STEERING } from '../view/locked-player.js';
import type { VideoPicture } from '../view/video.js';

const GLIDE_SECONDS = 0.02;
const RETRY_MS = 10_000;

interface Track {
  player: LockedPlayer;
  level: GainNode;
  nodes: AudioNode[];
  openedAt: number;
}

/** Where a page's sound goes: to those of the room's speakers that are its unit's. */
export interface Outlet {
  speakers: Speaker[];
  unit: string | null;
  channels: ChannelMergerNode;
}

/** Streams the sound of the videos that are shown. It has elements of its own, so that a picture can hurry unheard. */
export class Soundtracks {
  private readonly tracks = new Map<VideoPicture, Track>();

  constructor(
    private readonly context: AudioContext,
    private readonly outlet: Outlet,
  ) {}

  update(videos: readonly VideoPicture[], isPaused: boolean): void {
    this.tracks.forEach(({ player, nodes, openedAt }, video) => {
      // A video without sound fails too, and trying that again costs little.
      const isRetryDue = player.element.error && performance.now() - openedAt > RETRY_MS;
      if (videos.includes(video) && !isRetryDue) return;
      player.close();
      for (const node of nodes) node.disconnect();
      this.tracks.delete(video);
    });
    if (this.context.state !== 'running') return;
    for (const video of videos) {
      const { volume, loop } = video.texture;
      const track = this.tracks.get(video) ?? (volume > 0 || video.elapsed < 0 ? this.open(video) : null);
      track?.player.follow(video.elapsed, isPaused, loop);
      track?.level.gain.setTargetAtTime(clamp(volume, 0, 4) || 0, this.context.currentTime, GLIDE_SECONDS);
    }
  }

  private open(video: VideoPicture): Track {
    const { context } = this;
    const { speakers, unit, channels } = this.outlet;
    const element = new Audio(video.url);
    const source = new MediaElementAudioSourceNode(context, { mediaElement: element });
    // Odd channels are on the left and even ones on the right, if the room has both.
    const sides = new Set(speakers.map(({ channel }) => channel % 2)).size;
    const level = new GainNode(context, { gain: 0, channelCount: sides, channelCountMode: 'explicit' });
    const splitter = source.connect(level).connect(new ChannelSplitterNode(context, { numberOfOutputs: sides }));
    const shares = speakerGains(speakers, null);
    const gains = speakers.flatMap((speaker, i) => {
      if (speaker.unit !== unit) return [];
      const gain = new GainNode(context, { gain: shares[i] * Math.sqrt(sides) });
      splitter.connect(gain, speaker.channel % sides).connect(channels, 0, speaker.channel);
      return gain;
    });
    const player = new LockedPlayer(element, STEERING.sound);
    const track = { player, level, nodes: [source, ...gains], openedAt: performance.now() };
    this.tracks.set(video, track);
    return track;
  }
}
