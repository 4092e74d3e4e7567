import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../shared/errors.js';
import type { PreviewStream } from '../../../../shared/protocol/overview.js';
import { request, withQuery } from '../api.js';
import { useRepeat } from '../hooks.js';
import { titleOf } from '../state.js';

const PAUSE_MS = 200;
const RETRY_MS = 1000;
/** A browser opens six connections to a host, and the rest of the console needs some. */
const LANES = 3;

const lanes = Array.from({ length: LANES }, () => Promise.resolve());
let turn = 0;

function inLane(work: () => Promise<void>): Promise<void> {
  const lane = turn++ % LANES;
  const done = lanes[lane].then(work);
  lanes[lane] = done.catch(() => {});
  return done;
}

function isOnScreen(element: Element | null): boolean {
  const box = element?.getBoundingClientRect();
  return box !== undefined && box.bottom > 0 && box.top < innerHeight;
}

/** Asks for one frame at a time, and only while it can be seen. */
export function LivePicture({ sensor, stream }: { sensor: string; stream: PreviewStream }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [note, setNote] = useState('Waiting for a picture');
  const show = async (): Promise<void> => {
    if (!isOnScreen(canvas.current)) return;
    const response = await request(withQuery('units/preview', { sensor, stream }));
    const picture = await createImageBitmap(await response.blob());
    if (canvas.current && canvas.current.width !== picture.width)
      Object.assign(canvas.current, { width: picture.width, height: picture.height });
    canvas.current?.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
    setNote('');
  };
  useRepeat(PAUSE_MS, () =>
    inLane(show).catch((error: unknown) => {
      setNote(messageOf(error));
      return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }),
  );
  return (
    <div class="picture">
      <canvas ref={canvas} role="img" aria-label={`What ${titleOf(sensor)} sees`} class={note ? 'stale' : 'live'} />
      {note && <p>{note}</p>}
    </div>
  );
}
