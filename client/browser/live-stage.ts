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

const logViewError = ({ where, stack }: ViewError): void => console.error(`The view failed in ${where}: ${stack}`);

export const socketUrl = (path: string): string => `${location.origin.replace(/^http/, 'ws')}${path}`;

/** Follows the server that the page came from, and keeps a scene of its stage. */
export class LiveStage {
  readonly feed = new Feed();
  readonly uplink: Uplink;
  scene: StageScene | null = null;
  /** Silences this page alone. */
  isMuted = false;
  /** The scene before, kept until the new one has been drawn so that their shaders are not compiled again. */
  private retired: StageScene | null = null;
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

  /** False until the next view has loaded. The feed then holds a game that the scene cannot draw. */
  get isCurrent(): boolean {
    return this.shown === this.feed.stage;
  }

  /** Brings the scene to a moment of the master's time. */
  advance(masterTime = this.uplink.masterTime()): void {
    const { scene, feed, presence } = this;
    if (this.framesSinceLoad++ === 1) {
      this.retired?.dispose();
      this.retired = null;
    }
    // A server that sends no status, as for a still, cannot fall silent.
    if (!feed.status) presence.hear();
    presence.advance(systemClock.now(), this.uplink.connected);
    const level = feed.output.blackout ? 0 : presence.level ** 2;
    if (scene) {
      scene.brightness = level * feed.output.brightness;
      scene.masksFaces = feed.output.maskFaces;

      if (!this.isCurrent) scene.hold();
      else if (feed.game.hasSnapshot) scene.update(feed.game, feed.players, masterTime);
    }
    this.sound?.update(scene, feed, this.isMuted ? 0 : level * feed.output.volume);
  }

  private async load(stage: Stage | null): Promise<void> {
    const { onViewError = logViewError } = this.options;
    // The files of a stage that has been replaced are gone, which is no fault of its view.
    const report = (error: ViewError): void => void (stage === this.feed.stage && onViewError(error));
    const scene = stage && (await StageScene.load(stage, report, this.scene));
    if (stage !== this.feed.stage) return scene?.dispose();
    const replaced = this.scene;
    [this.scene, this.shown] = [scene, stage];
    this.options.onScene(scene);
    this.retired?.dispose();
    this.retired = replaced;
    this.framesSinceLoad = 0;
  }
}
