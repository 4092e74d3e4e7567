import { systemClock } from '../../shared/devices/clock.js';
import { Feed } from '../../shared/protocol/feed.js';
import type { Stage } from '../../shared/protocol/messages.js';
import { Uplink, type UplinkOptions } from '../../shared/protocol/uplink.js';
import { Presence } from './presence.js';
import { PageSound, type SoundRole } from './renderer/page-sound.js';
import { StageScene } from './renderer/stage-scene.js';
import type { ViewError } from './renderer/view-loading.js';

export interface LiveStageOptions extends Pick<UplinkOptions, 'hello' | 'onMessage' | 'onChange'> {
  /** Called whenever the room, the rig or the experience is replaced. The scene before it is then disposed. */
  onScene(scene: StageScene | null): void;
  /** Without it, the page is silent. */
  sound?: SoundRole;
  /** Called once for each thing that goes wrong in the view. Without it, they go to the browser's console. */
  onViewError?(error: ViewError): void;
}

/** The old picture waits this long at most for the new one's assets. */
const PATIENCE_SECONDS = 8;
/** One game's end comes just before the next one's stage. An end that has no stage after it means darkness. */
const HANDOVER_SECONDS = 0.25;

const logViewError = ({ where, stack }: ViewError): void => console.error(`The view failed in ${where}: ${stack}`);

export const socketUrl = (path: string): string => `${location.origin.replace(/^http/, 'ws')}${path}`;

/** Follows the server that the page came from, and keeps a scene of its stage. */
export class LiveStage {
  readonly feed = new Feed();
  readonly uplink: Uplink;
  scene: StageScene | null = null;
  /** What has gone wrong in the present stage's view. */
  viewErrors: ViewError[] = [];
  /** Silences this page alone. */
  isMuted = false;
  /** The scene before, kept until the new one has been drawn so that their shaders are not compiled again. */
  private retired: StageScene | null = null;
  /** The next scene, which runs unseen until it has all that it needs. */
  private incoming: { scene: StageScene; stage: Stage; since: number } | null = null;
  private lastPlayedAt = Number.NEGATIVE_INFINITY;
  private shown: Stage | null = null;
  private framesSinceLoad = 0;
  private readonly presence = new Presence();
  private readonly sound: PageSound | null;

  constructor(private readonly options: LiveStageOptions) {
    this.sound = options.sound ? new PageSound(options.sound) : null;
    this.uplink = new Uplink({
      ...options,
      feed: this.feed,
      clock: systemClock,
      connect: () => new WebSocket(socketUrl('/ws')),
      onMessage: (message) => {
        if (message.type !== 'pattern') this.presence.hear();
        if (message.type === 'stage') void this.load(message.stage);
        options.onMessage?.(message);
      },
    });
  }

  /** False until the next view can be drawn. The feed then holds a game that the scene cannot draw. */
  get isCurrent(): boolean {
    return this.shown === this.feed.stage;
  }

  /** Whether a game runs, and it is the one that the scene draws. Between two games the feed holds an empty state. */
  get isPlaying(): boolean {
    return this.isCurrent && this.feed.game.revision > 0;
  }

  /** Brings the scene to a moment of the master's time. */
  advance(masterTime = this.uplink.masterTime()): void {
    const { feed, presence, incoming } = this;
    const now = systemClock.now();
    if (this.framesSinceLoad++ === 1) {
      this.retired?.dispose();
      this.retired = null;
    }
    // A server that sends no status, as for a still, cannot fall silent.
    if (!feed.status) presence.hear();
    presence.advance(now, this.uplink.connected);
    const level = feed.output.blackout ? 0 : presence.level ** 2;
    const running = incoming?.scene ?? this.scene;
    const isBetweenGames = feed.game.revision === 0 && now - this.lastPlayedAt < HANDOVER_SECONDS;
    if (feed.game.revision > 0) this.lastPlayedAt = now;
    if ((!incoming && !this.isCurrent) || isBetweenGames) running?.hold();
    else if (feed.game.hasSnapshot) running?.update(feed.game, feed.players, masterTime);
    if (incoming && (incoming.scene.isReady || now - incoming.since > PATIENCE_SECONDS)) {
      this.show(incoming.scene, incoming.stage);
      this.framesSinceLoad = 1;
    }
    if (this.scene) {
      this.scene.brightness = level * feed.output.brightness;
      this.scene.masksFaces = feed.output.maskFaces;
      this.scene.evenness = feed.output.evenness;
    }
    this.sound?.update(running, feed, this.isMuted ? 0 : level * feed.output.volume);
  }

  private async load(stage: Stage | null): Promise<void> {
    const { onViewError = logViewError } = this.options;
    const earlier = this.incoming?.scene ?? this.scene;
    this.incoming?.scene.dispose();
    this.incoming = null;
    this.viewErrors = [];
    const report = (error: ViewError): void => {
      // The files of a stage that has been replaced are gone, which is no fault of its view.
      if (stage !== this.feed.stage) return;
      this.viewErrors.push(error);
      onViewError(error);
    };
    const scene = stage && (await StageScene.load(stage, report, earlier));
    if (stage !== this.feed.stage) scene?.dispose();
    else if (scene && stage?.experience && this.scene?.hasPicture)
      this.incoming = { scene, stage, since: systemClock.now() };
    else this.show(scene, stage);
  }

  private show(scene: StageScene | null, stage: Stage | null): void {
    const replaced = this.scene;
    [this.scene, this.shown, this.incoming] = [scene, stage, null];
    if (scene) scene.evenness = this.feed.output.evenness;
    this.options.onScene(scene);
    this.retired?.dispose();
    this.retired = replaced;
    this.framesSinceLoad = 0;
  }
}
