import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { durationOf, retime, trim } from '../../../../shared/motion/clip.js';
import { motionToJson, readClip } from '../../../../shared/motion/clip-json.js';
import { type BodyClip, mirror, poseAt } from '../../../../shared/motion/pose.js';
import { get, saveFile } from '../api.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Check, Slider } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { ClipName, clipNameIn } from './clip-name.js';
import { FigureView } from './figure-view.js';

const START = { time: 0, from: 0, to: 0, speed: 1, loops: false, isMirrored: false, isPlaying: false };
type Playback = typeof START;

function advanced(now: Playback, seconds: number): Playback {
  const { from, to, loops, speed } = now;
  if (!now.isPlaying) return now;
  const time = now.time + speed * seconds;
  const isPlaying = time < to || (loops && to > from);
  return { ...now, isPlaying, time: isPlaying ? from + ((time - from) % (to - from)) : to };
}

/** One clip on a figure, with what is needed to make an edited copy. */
export function ClipPlayer({ name, onSaved }: { name: string; onSaved(name: string): void }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const view = useRef<FigureView | null>(null);
  const [clip, setClip] = useState<BodyClip | null>(null);
  const [playback, setPlayback] = useState(START);
  const { time, from, to, speed, loops, isMirrored, isPlaying } = playback;
  const change = (to: Partial<Playback>): void => setPlayback((now) => ({ ...now, ...to }));
  const duration = clip ? durationOf(clip) : 0;

  useEffect(() => {
    void attempt(async () => {
      view.current = new FigureView(canvas.current as HTMLCanvasElement);
      const read = readClip(await get('clips/read', { method: 'POST', body: JSON.stringify({ name }) }));
      view.current.setSkeleton(read.header);
      setClip(read);
      change({ to: durationOf(read) });
    });
    return () => view.current?.dispose();
  }, []);
  useEffect(() => {
    if (clip) view.current?.show(poseAt(clip, time, { mirror: isMirrored }));
  }, [clip, time, isMirrored]);
  useEffect(() => {
    let [frame, last] = [0, performance.now()];
    const step = (): void => {
      const seconds = (performance.now() - last) / 1000;
      last += 1000 * seconds;
      setPlayback((now) => advanced(now, seconds));
      frame = requestAnimationFrame(step);
    };
    if (isPlaying) step();
    return () => cancelAnimationFrame(frame);
  }, [isPlaying]);

  const saveCopy = (): void =>
    ask({
      title: 'Save an edited copy',
      body: <ClipName label="Name of the copy" />,
      action: 'Save',
      async onConfirm(fields) {
        const saveAs = clipNameIn(fields);
        await post('clips/edit', { name, saveAs, from, to, speed, mirror: isMirrored });
        onSaved(saveAs);
      },
    });
  const download = (): void => {
    const edited = retime(trim(clip as BodyClip, from, to), speed);
    saveFile(`${name}.json`, new Blob([JSON.stringify(motionToJson(isMirrored ? mirror(edited) : edited))]));
  };
  const local = { needs: 'nothing', disabled: !clip } as const;
  return (
    <div class="clip-player">
      <div class="stage">
        <canvas ref={canvas} role="img" aria-label="The clip on a figure" />
      </div>
      <div class="card stack">
        <div class="row">
          <Button
            {...local}
            icon={isPlaying ? 'pause' : 'play'}
            label={isPlaying ? 'Pause' : 'Play'}
            onPress={() => change({ isPlaying: !isPlaying, time: time >= to || time < from ? from : time })}
          />
          <Button {...local} icon="stop" label="Stop" onPress={() => change({ isPlaying: false, time: from })} />
          <Slider
            label="Time"
            value={time}
            range={[0, duration || 1, 0.01]}
            format={(at) => `${at.toFixed(2)} s`}
            onChange={(at) => change({ isPlaying: false, time: at })}
          />
        </div>
        <div class="row">
          <Button {...local} onPress={() => change({ from: time, to: to > time ? to : duration })}>
            Start here
          </Button>
          <Button {...local} onPress={() => change({ to: time, from: from < time ? from : 0 })}>
            End here
          </Button>
          <span class="muted">
            Keeps {from.toFixed(2)} to {to.toFixed(2)} s
          </span>
          <Slider
            label="Speed"
            value={speed}
            range={[0.1, 4, 0.1]}
            format={(times) => `${times.toFixed(1)}×`}
            onChange={(times) => change({ speed: times })}
          />
        </div>
        <div class="row">
          <Check label="Loop" checked={loops} onChange={(on) => change({ loops: on })} />
          <Check label="Mirror" checked={isMirrored} onChange={(on) => change({ isMirrored: on })} />
          <div class="row push">
            <Button {...local} icon="download" onPress={download}>
              JSON
            </Button>
            <Button needs="master" disabled={!clip} icon="copy" onPress={saveCopy}>
              Save a copy
            </Button>
          </div>
        </div>
      </div>
    </div>
  );
}
