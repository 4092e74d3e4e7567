import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { clamp } from '../../../../shared/math/scalar.js';
import type { Vec2 } from '../../../../shared/math/vec3.js';
import type { Canvas } from '../../../../shared/shows/canvas.js';
import { mediaKindOf } from '../../../../shared/shows/media.js';
import { MOST_MASK_CORNERS, pictureRectangle } from '../../../../shared/shows/placement.js';
import type { ShowLayer } from '../../../../shared/shows/show-file.js';
import { flatOutlineOf } from '../../../../shared/shows/unfold.js';
import { attempt } from '../ui/notices.js';
import { editLayer } from './draft.js';

const MARGIN_M = 0.3;
/** Of the view's longer side. */
const HANDLE_SHARE = 0.016;

type Drag = (from: Vec2, to: Vec2) => Partial<ShowLayer>;

const toMillimetre = (metres: number): number => Math.round(1000 * metres) / 1000;
const pathOf = (rings: readonly (readonly Vec2[])[]): string => rings.map((ring) => `M${ring.join('L')}z`).join('');

interface PlacerProps {
  canvas: Canvas;
  layer: ShowLayer;
  aspect: number | null;
  url: string;
}

/** A layer's surfaces laid flat, on which its picture and the corners of its mask are dragged. */
export function Placer({ canvas, layer, aspect, url }: PlacerProps): VNode {
  const plane = useRef<SVGGElement>(null);
  const dragging = useRef<{ from: Vec2; drag: Drag } | null>(null);
  const outlines = useMemo(() => pathOf(canvas.panels.flatMap(flatOutlineOf)), [canvas]);
  const { x = 0, y = 0, scale = 1, degrees = 0, mask = [] } = layer;
  const kind = mediaKindOf(layer.media);
  const [width, height] = pictureRectangle(canvas.size, kind === 'shader' ? null : aspect, layer).size;
  const view = canvas.size.map((side) => side + 2 * MARGIN_M);
  const handle = HANDLE_SHARE * Math.max(view[0], 2.5 * view[1]);

  const placeOf = ({ clientX, clientY }: PointerEvent): Vec2 => {
    const place = new DOMPoint(clientX, clientY).matrixTransform(plane.current?.getScreenCTM()?.inverse());
    return [toMillimetre(place.x), toMillimetre(place.y)];
  };
  const draggable = (drag: Drag): object => ({
    onPointerDown(event: PointerEvent) {
      plane.current?.ownerSVGElement?.setPointerCapture(event.pointerId);
      dragging.current = { from: placeOf(event), drag };
    },
  });
  const follow = (event: PointerEvent): void => {
    const { from, drag } = dragging.current ?? {};
    if (from && drag) void attempt(() => editLayer(drag(from, placeOf(event))));
  };
  const drop = (): void => {
    dragging.current = null;
  };
  const move: Drag = (from, to) => ({ x: toMillimetre(x + to[0] - from[0]), y: toMillimetre(y + to[1] - from[1]) });
  const reach = (place: Vec2): number => Math.hypot(place[0] - x, place[1] - y);
  const resize: Drag = (from, to) => ({ scale: clamp(toMillimetre((scale * reach(to)) / reach(from)), 0.01, 100) });
  const corners = [-1, 1].flatMap((right) => [-1, 1].map((up) => [(right * width) / 2, (up * height) / 2]));
  const box = { x: -width / 2, y: -height / 2, width, height };

  return (
    <svg
      class="placer"
      role="img"
      aria-label="The layer on its unfolded surfaces"
      viewBox={`${-view[0] / 2} ${-view[1] / 2} ${view[0]} ${view[1]}`}
      onPointerMove={follow}
      onPointerUp={drop}
      onPointerCancel={drop}
    >
      <g ref={plane} transform="scale(1 -1)">
        <path class="panels" d={outlines} />
        <g transform={`translate(${x} ${y}) rotate(${degrees})`}>
          {kind === 'image' && <image href={url} {...box} transform="scale(1 -1)" preserveAspectRatio="none" />}
          <rect class="extent" {...box} {...draggable(move)} />
          {corners.map(([cx, cy], i) => (
            <circle key={i} class="sizer" {...{ cx, cy }} r={handle} {...draggable(resize)} />
          ))}
        </g>
        {mask.length > 0 && <path class="mask" d={pathOf([mask])} />}
        {mask.map(([cx, cy], i) => {
          const [nextX, nextY] = mask[(i + 1) % mask.length];
          return (
            <g key={i}>
              {mask.length < MOST_MASK_CORNERS && (
                <circle
                  class="between"
                  cx={(cx + nextX) / 2}
                  cy={(cy + nextY) / 2}
                  r={0.7 * handle}
                  {...draggable((_, to) => ({ mask: mask.toSpliced(i + 1, 0, to) }))}
                />
              )}
              <circle
                class="corner"
                {...{ cx, cy }}
                r={handle}
                {...draggable((_, to) => ({ mask: mask.with(i, to) }))}
              />
            </g>
          );
        })}
      </g>
    </svg>
  );
}
