import type { Feed } from '../../../shared/protocol/feed.js';
import { speakersOf } from '../../../shared/room/speakers.js';
import { RoomSound } from '../sound/room-sound.js';
import { VideoPicture } from '../view/video.js';
import type { StageScene } from './stage-scene.js';

/** Which of the room's sound a page plays: that of one projector's unit, or all of it on the listener's own stereo pair. */
export type SoundRole = { projector: string } | 'preview';

/** Gives one page its part of the room's sound. Of a unit's pages, only the first projector's has one. */
export class PageSound {
  private readonly sound: RoomSound;
  private assigned: { scene: StageScene | null; status: Feed['status'] } = { scene: null, status: null };

  constructor(private readonly role: SoundRole) {
    const context = new AudioContext({ latencyHint: 'interactive' });
    this.sound = new RoomSound(context);
    // Outside a kiosk, a browser allows sound only once the page has been used.
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => void context.resume());
  }

  update(scene: StageScene | null, { status }: Feed, volume: number): void {
    if (scene && (scene !== this.assigned.scene || status !== this.assigned.status)) this.assign(scene, status);
    this.sound.update(scene?.cues ?? [], scene?.time ?? 0, volume);
    const videos = [...(scene?.host.moving.shown ?? [])].filter((picture) => picture instanceof VideoPicture);
    this.sound.playVideos(videos, scene?.host.isPaused ?? true);
  }

  private assign(scene: StageScene, status: Feed['status']): void {
    this.assigned = { scene, status };
    const { role } = this;
    const { rig, room } = scene.setting;
    if (role === 'preview') {
      const pair = speakersOf(rig, [], () => true);
      this.sound.setSpeakers(pair, pair[0].unit);
      return;
    }
    const isThere = (unit: string): boolean =>
      status?.units.some(({ name, connected }) => name === unit && connected) ?? true;
    const unit = rig.projectors.find(({ name }) => name === role.projector)?.unit;
    const isFirst = rig.projectors.find((each) => each.unit === unit)?.name === role.projector;
    this.sound.setSpeakers(speakersOf(rig, room.tags, isThere), (isFirst && unit) || null);
  }
}
