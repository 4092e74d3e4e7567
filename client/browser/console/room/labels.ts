import { type Camera, Vector3 } from 'three';
import type { Vec3 } from '../../../../shared/math/vec3.js';

export interface Label {
  text: string;
  at: Vec3;
  /** Its class, which also decides who gives way: see `RANKS`. */
  kind: (typeof RANKS)[number];
  /** It is hidden when seen from behind. */
  normal?: Vec3;
}

const RANKS = ['chosen', 'invalid', 'player', 'tag', 'device', 'surface'] as const;
const SIZE_PX = { letter: 7, padding: 18, height: 24 };

/** Puts words over the view, leaving out those that would cover a more important one. */
export function placeLabels(overlay: HTMLElement, labels: Label[], camera: Camera): void {
  const { clientWidth, clientHeight } = overlay;
  const placed: { x: number; y: number; width: number; element: HTMLElement }[] = [];
  for (const { text, at, kind, normal } of labels.toSorted((a, b) => RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind))) {
    const point = new Vector3(...at);
    if (
      normal &&
      camera.position
        .clone()
        .sub(point)
        .dot(new Vector3(...normal)) <= 0
    )
      continue;
    point.project(camera);
    const [x, y] = [(clientWidth * (1 + point.x)) / 2, (clientHeight * (1 - point.y)) / 2];
    const width = SIZE_PX.letter * text.length + SIZE_PX.padding;
    const covers = (other: (typeof placed)[number]): boolean =>
      Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < SIZE_PX.height;
    if (point.z > 1 || (kind !== 'invalid' && placed.some(covers))) continue;
    const element = Object.assign(document.createElement('span'), { textContent: text, className: `pin ${kind}` });
    Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
    placed.push({ x, y, width, element });
  }
  overlay.replaceChildren(...placed.map(({ element }) => element));
}
