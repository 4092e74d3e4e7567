import { Vector3 } from 'three';
import { clamp } from '../../../shared/math/scalar.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { type Speaker, speakerGains } from '../../../shared/room/speakers.js';
import { SAMPLE_RATE, type Sound } from '../view/sound.js';
import type { VideoPicture } from '../view/video.js';
import type { Cue } from './cue.js';
import { Soundtracks } from './soundtracks.js';

/** Every unit starts a sound this long after its game time, so that speakers on several computers do not echo. */
const LEAD_SECONDS = 0.06;
/** A one-off sound that is later than this, as after joining or a reload, is left out. */
const STALE_SECONDS = 0.6;
const MAX_VOICES = 32;
const GLIDE_SECONDS = 0.02;

interface Voice {
  source: AudioBufferSourceNode;
  /** One for each of the room's speakers; null for those of other units. */
  gains: (GainNode | null)[];
  /** What the gains and the pitch were last set for. */
  heard: { place: Vector3; volume: number; pitch: number };
}

/** Plays a view's sounds on one unit's share of the room's speakers. */
export class RoomSound {
  private readonly voices = new Map<Cue, Voice>();
  /** Cues that wait for their file, or for the browser to allow sound. Loops stay, for when the speakers change. */
  private readonly wanted = new Map<Cue, AudioBuffer | null>();
  private readonly buffers = new WeakMap<Float32Array, AudioBuffer>();
  private readonly volume: GainNode;
  private channels: ChannelMergerNode | null = null;
  private soundtracks: Soundtracks | null = null;
  private speakers: Speaker[] = [];
  private unit: string | null = null;
  private readonly place = new Vector3();

  constructor(private readonly context: BaseAudioContext) {
    this.volume = new GainNode(context, { gain: 0, channelInterpretation: 'discrete' });
    this.volume.connect(context.destination);
  }

  /** This page plays the speakers of `unit`, or with null none. */
  setSpeakers(speakers: Speaker[], unit: string | null): void {
    if (JSON.stringify([speakers, unit]) === JSON.stringify([this.speakers, this.unit])) return;
    for (const cue of this.voices.keys()) this.silence(cue);
    Object.assign(this, { speakers, unit });
    this.channels?.disconnect();
    const count = Math.max(0, ...speakers.map((speaker) => (speaker.unit === unit ? speaker.channel + 1 : 0)));
    this.channels = count > 0 ? new ChannelMergerNode(this.context, { numberOfInputs: count }) : null;
    this.channels?.connect(this.volume);
    const { context, channels } = this;
    const { destination } = context;
    this.soundtracks?.update([], true);
    this.soundtracks =
      channels && context instanceof AudioContext ? new Soundtracks(context, { speakers, unit, channels }) : null;
    // Chromium knows no layout of three, five or seven channels.
    if (count > destination.channelCount)
      destination.channelCount = Math.min(count + (count % 2), destination.maxChannelCount);
    destination.channelInterpretation = 'discrete';
  }

  /** Call it once a frame, with the cues that are new in it. */
  update(cues: readonly Cue[], gameTime: number, volume: number): void {
    this.volume.gain.value = volume * volume;
    for (const cue of cues) this.prepare(cue);
    this.wanted.forEach((buffer, cue) => {
      const isStale = !cue.loop && gameTime - cue.startedAt > STALE_SECONDS;
      if (cue.isStopped || isStale) this.wanted.delete(cue);
      else if (buffer && this.channels && !this.voices.has(cue)) this.start(cue, buffer, gameTime - cue.startedAt);
    });
    this.voices.forEach(this.follow);
  }

  playVideos(videos: readonly VideoPicture[], isPaused: boolean): void {
    this.soundtracks?.update(videos, isPaused);
  }

  private prepare(cue: Cue): void {
    const { sound, host } = cue;
    this.wanted.set(cue, typeof sound === 'string' ? null : this.bufferOf(sound));
    if (typeof sound === 'string')
      void host.load(sound, decodeSound).then((buffer) => {
        if (buffer && this.wanted.has(cue)) this.wanted.set(cue, buffer);
        else this.wanted.delete(cue);
      });
  }

  private bufferOf(sound: Exclude<Sound, string>): AudioBuffer {
    if (sound instanceof AudioBuffer) return sound;
    let buffer = this.buffers.get(sound);
    if (!buffer) {
      buffer = new AudioBuffer({ length: Math.max(1, sound.length), sampleRate: SAMPLE_RATE });
      buffer.getChannelData(0).set(sound);
      this.buffers.set(sound, buffer);
    }
    return buffer;
  }

  private start(cue: Cue, buffer: AudioBuffer, age: number): void {
    const { context } = this;
    if (context instanceof AudioContext && context.state !== 'running') return;
    if (!cue.loop) this.wanted.delete(cue);
    if (this.voices.size >= MAX_VOICES) {
      const oldest = [...this.voices.keys()].find(({ loop }) => !loop);
      if (!oldest) return;
      this.silence(oldest);
    }
    const source = new AudioBufferSourceNode(context, { buffer, loop: cue.loop });
    const gains = this.speakers.map(({ unit, channel }) => {
      if (unit !== this.unit) return null;
      const gain = new GainNode(context, { gain: 0 });
      source.connect(gain).connect(this.channels as ChannelMergerNode, 0, channel);
      return gain;
    });
    const voice = { source, gains, heard: { place: new Vector3(), volume: Number.NaN, pitch: Number.NaN } };
    this.voices.set(cue, voice);
    source.onended = () => {
      for (const gain of gains) gain?.disconnect();
      if (this.voices.get(cue) === voice) this.voices.delete(cue);
    };
    const wait = LEAD_SECONDS - age;
    // A loop joins in step with the other units. A late one-off is better heard whole.
    source.start(
      context.currentTime + Math.max(0, wait),
      cue.loop ? (Math.max(0, -wait) * pitchOf(cue)) % buffer.duration : 0,
    );
  }

  private readonly follow = ({ source, gains, heard }: Voice, cue: Cue): void => {
    if (cue.isStopped) {
      this.silence(cue);
      return;
    }
    const { place } = this;
    if (Array.isArray(cue.source)) place.fromArray(cue.source);
    else if (cue.source) place.setFromMatrixPosition(cue.source.matrixWorld);
    else place.setScalar(0);
    if (place.equals(heard.place) && cue.volume === heard.volume && cue.pitch === heard.pitch) return;
    const isFirst = Number.isNaN(heard.volume);
    source.playbackRate.value = pitchOf(cue);
    speakerGains(this.speakers, cue.source && (place.toArray() as Vec3)).forEach((share, i) => {
      const level = share * clamp(cue.volume, 0, 4) || 0;
      if (isFirst) gains[i]?.gain.setValueAtTime(level, 0);
      else gains[i]?.gain.setTargetAtTime(level, this.context.currentTime, GLIDE_SECONDS);
    });
    heard.place.copy(place);
    heard.volume = cue.volume;
    heard.pitch = cue.pitch;
  };

  private silence(cue: Cue): void {
    const { currentTime } = this.context;
    const voice = this.voices.get(cue);
    for (const gain of voice?.gains ?? []) gain?.gain.setTargetAtTime(0, currentTime, GLIDE_SECONDS);
    voice?.source.stop(currentTime + 5 * GLIDE_SECONDS);
    this.voices.delete(cue);
  }
}

const pitchOf = ({ pitch }: Cue): number => clamp(pitch, 0.05, 16) || 1;

export async function decodeSound(bytes: Blob): Promise<AudioBuffer> {
  return new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await bytes.arrayBuffer());
}
